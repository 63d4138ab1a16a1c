"""What a directory was given, by which `upgrade` tells the instructor's edits from ours."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from importlib import metadata
from pathlib import Path

from loopgrader.building.weights import with_weight
from loopgrader.content import CONTENT
from loopgrader.coursedir import Course
from loopgrader.journal import Journal
from looplab.errors import UserError
from looplab.notebooks.reader import Cell, UnreadableNotebook, parse_notebook
from looplab.notebooks.template import role_of
from looplab.text import decoded
from looplab.workspace.received import cell_mark, file_mark

STATE = ".loopgrader"
# Directories of versions 0.1 and 0.2 hold no record. This is what each of them would have had.
_UNRECORDED = Path(__file__).with_name("given_unrecorded.json")

Marks = dict[str, str]
"""A notebook's digests by cell id, in order. Any other file has one."""


def key_of(installed: Path) -> str:
    """A file's name in the course's source, which holds wherever `course.toml` moves it."""
    return installed.relative_to(CONTENT).as_posix()


def marks_in(key: str, data: bytes) -> Marks:
    """Outputs, empty cells, line ends, the encoding and an exercise's weight make no edit."""
    if key.endswith(".ipynb"):
        with suppress(UnreadableNotebook):
            cells = enumerate(parse_notebook(data).cells)
            return {c.id or f"#{n}": mark_of(c) for n, c in cells if c.source.strip() or c.grade_id}
    text = "\n".join(decoded(with_weight(data, 1)).strip().splitlines())
    return {"": file_mark("", text.encode())}


def mark_of(cell: Cell) -> str:
    role = cell.kind, role_of(cell), cell.grade_id, float(cell.marks.get("points") or 0)
    return cell_mark("", replace(cell, id=ascii(role)))


def is_same(one: Marks, other: Marks) -> bool:
    """Some tools number a notebook's cells afresh."""
    return list(one.values()) == list(other.values())


class Given:
    def __init__(self, course: Course) -> None:
        self._course, self._file = course, course.root / STATE / "given.json"
        self.version = "0"
        """The latest that gave anything."""
        self.files: dict[str, Marks] = {}
        if self._file.is_file():
            try:
                record = json.loads(self._file.read_bytes())
                self.version, self.files = str(record["version"]), dict(record["files"])
            except (ValueError, KeyError, TypeError) as error:
                raise UserError(
                    f"{course.shown(self._file)} is damaged. Restore it, or delete it: "
                    "`loopgrader upgrade` may then take some of our files for your edits."
                ) from error

    def bases(self, group: Mapping[str, Marks], whole: Mapping[str, Marks]) -> dict[str, Marks]:
        """What files that came together were at first. The arguments tell what they are now."""
        best = max(self._unrecorded, key=lambda one: (_alike(one, group), _alike(one, whole)))
        return {key: self.files.get(key) or best.get(key, {}) for key in group}

    def add(self, journal: Journal, files: Mapping[str, Marks]) -> None:
        if any(self.files.get(key) != marks for key, marks in files.items()):
            self.files |= files
            record = {"version": metadata.version("looplab"), "files": self.files}
            journal.write(self._file, json.dumps(record).encode())

    @cached_property
    def _unrecorded(self) -> list[dict[str, Marks]]:
        return list(json.loads(_UNRECORDED.read_bytes())[self._course.edition].values())


def _alike(release: Mapping[str, Marks], now: Mapping[str, Marks]) -> int:
    return sum(len({*marks.values()} & {*release.get(k, {}).values()}) for k, marks in now.items())
