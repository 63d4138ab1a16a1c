"""Dated copies of the gradebook, which alone holds manual scores, comments and due dates."""

import sqlite3
from contextlib import closing
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from sqlalchemy import URL, MetaData, create_engine, insert, select

from looplab.errors import UserError

BACKUPS = "backups"
_ROWS_AT_ONCE = 10_000
_OTHER_TABLES = ("alembic_version", "loopgrader_")


def back_up(root: Path, gradebook: Any) -> Path:
    """Copy what is committed to an SQLite file, whatever database `db_url` names.

    Call it before the first write of a transaction, which may lock readers out.
    """
    folder = root / BACKUPS
    folder.mkdir(mode=0o700, exist_ok=True)
    partial = folder / ".partial"
    partial.unlink(missing_ok=True)
    copy = _copy_file if gradebook.engine.dialect.name == "sqlite" else _copy_tables
    try:
        copy(gradebook.engine, partial)
        names = (f"gradebook-{datetime.now():%Y-%m-%d_%H%M%S}_{number}.db" for number in count(1))
        return partial.replace(next(folder / n for n in names if not (folder / n).exists()))
    except sqlite3.Error as error:
        message = f"The gradebook cannot be copied to {BACKUPS}/: {error}. Nothing was changed."
        raise UserError(message) from error
    finally:
        partial.unlink(missing_ok=True)


def _copy_file(engine: Any, target: Path) -> None:
    with closing(engine.raw_connection()) as source, closing(sqlite3.connect(target)) as copy:
        source.execute("select count(*) from sqlite_master")  # `backup` waits for a lock forever
        source.driver_connection.backup(copy)


def _copy_tables(engine: Any, target: Path) -> None:
    from nbgrader.api import Base

    copy, tables = create_engine(URL.create("sqlite", database=str(target))), MetaData()
    for table in Base.metadata.sorted_tables:
        table.to_metadata(tables)
    snapshot = engine.connect().execution_options(isolation_level="REPEATABLE READ")
    with snapshot, copy.begin() as written:
        tables.reflect(snapshot, only=lambda name, _tables: name.startswith(_OTHER_TABLES))
        tables.create_all(written)
        for table in tables.sorted_tables:
            for rows in snapshot.execute(select(table)).mappings().partitions(_ROWS_AT_ONCE):
                written.execute(insert(table), list(rows))
    copy.dispose()
