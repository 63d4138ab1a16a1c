"""A stamp in the gradebook, by which the journal tells whether a killed command had committed."""

import uuid
from pathlib import Path
from typing import Any

from loopgrader.nbgrader_setup import open_gradebook

_TABLE = "loopgrader_commit"


def new_stamp(gradebook: Any) -> str:
    """It is part of the open transaction."""
    from sqlalchemy import text

    stamp = uuid.uuid4().hex
    gradebook.db.execute(text(f"create table if not exists {_TABLE} (stamp varchar(32))"))
    gradebook.db.execute(text(f"delete from {_TABLE}"))
    gradebook.db.execute(text(f"insert into {_TABLE} values (:stamp)"), {"stamp": stamp})
    return stamp


def has_stamp(root: Path, stamp: str) -> bool:
    from sqlalchemy import inspect, text

    with open_gradebook(root) as gradebook:
        if not inspect(gradebook.engine).has_table(_TABLE):
            return False
        return bool(gradebook.db.scalar(text(f"select stamp from {_TABLE}")) == stamp)
