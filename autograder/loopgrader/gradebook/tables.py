"""Our own tables in nbgrader's gradebook, for what its tables have no place for.

Each is made when it first gets a row, so reading a gradebook never changes it.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    Float,
    Integer,
    MetaData,
    String,
    Table,
    delete,
    insert,
    inspect,
    select,
)

_OURS = MetaData()

DEADLINES = Table(
    "loopgrader_deadline",
    _OURS,
    Column("assignment_id", String(32), primary_key=True),
    Column("zone", String(64), nullable=False),
    Column("grace", Integer, nullable=False),
    Column("per_day", Float),
    Column("overtaken", JSON, nullable=False),
)
EARLIER_MARKS = Table(
    "loopgrader_earlier_mark",
    _OURS,
    Column("grade_id", String(32), primary_key=True),
    Column("file_digest", String(64), primary_key=True),
    Column("manual_score", Float, nullable=False),
    Column("out_of", Float, nullable=False),
)
ALIASES = Table(
    "loopgrader_alias",
    _OURS,
    Column("student_id", String(128), nullable=False, index=True),
    Column("kind", String(160), nullable=False),
    Column("value", String(256), nullable=False),
)


def read_rows(db: Any, table: Table, *conditions: Any) -> list[Any]:
    return list(db.execute(select(table).where(*conditions))) if _exists(db, table) else []


def replace_rows(
    db: Any, table: Table, rows: Sequence[Mapping[str, Any]], *conditions: Any
) -> None:
    """Those that meet the conditions give way to `rows`. It commits nothing."""
    if _exists(db, table):
        db.execute(delete(table).where(*conditions))
    elif rows:
        table.create(db.connection())
    if rows:
        db.execute(insert(table), rows)


def _exists(db: Any, table: Table) -> bool:
    return bool(inspect(db.connection()).has_table(table.name))
