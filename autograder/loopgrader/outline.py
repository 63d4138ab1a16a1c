"""Each assignment's notebooks and cells as the gradebook has them, quickly and to compare."""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from loopgrader.nbgrader_setup import open_gradebook
from loopgrader.plain_settings import plain_settings
from looplab.disk import digest_of

_SQLITE = "sqlite:///"
_QUERY = """
select a.name, n.name, n.kernelspec, c.name, c.type, coalesce(g.max_score, t.max_score)
from assignment a join notebook n on n.assignment_id = a.id
left join base_cell c on c.notebook_id = n.id
left join grade_cells g on g.id = c.id left join task_cells t on t.id = c.id
union all
select a.name, n.name, s.checksum, s.name, null, null
from assignment a join notebook n on n.assignment_id = a.id
join source_cell s on s.notebook_id = n.id
union all
select name, null, null, null, null, null from assignment
"""


@dataclass(frozen=True)
class Outline:
    rows: dict[str, list[Sequence[Any]]] = field(default_factory=dict)

    def notebooks(self, assignment: str) -> set[str]:
        return {row[0] for row in self.rows.get(assignment, ()) if row[0]}

    def digest(self, assignment: str) -> str:
        return digest_of(sorted(ascii(row).encode() for row in self.rows.get(assignment, ())))


def outline_in(gradebook: Any) -> Outline:
    """With what its transaction has changed so far."""
    from sqlalchemy import text

    return _outline(lambda query: gradebook.db.execute(text(query)))


def read_outline(root: Path) -> Outline:
    """Anything but a sound SQLite file is left to nbgrader, to read or to say what is wrong."""
    if settings := plain_settings(root):
        url = settings["CourseDirectory"].get("db_url", f"{_SQLITE}gradebook.db")
        file = root / url.removeprefix(_SQLITE)
        if url.startswith(_SQLITE) and file.is_file():
            with suppress(sqlite3.Error), closing(sqlite3.connect(file, timeout=0)) as database:
                return _outline(database.execute)
    with open_gradebook(root) as gradebook:
        return outline_in(gradebook)


def _outline(execute: Callable[[str], Iterable[Sequence[Any]]]) -> Outline:
    outline = Outline()
    for assignment, *row in execute(_QUERY):
        outline.rows.setdefault(assignment, []).append(row)
    return outline
