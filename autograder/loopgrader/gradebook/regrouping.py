"""Write a changed class list: names and aliases, and work that moves from one id to another."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from nbgrader import api
from sqlalchemy import delete, insert, or_, select, update

from loopgrader.coursedir import Course
from loopgrader.gradebook.backup import back_up
from loopgrader.gradebook.classlist import ClassList
from loopgrader.gradebook.tables import ALIASES, read_rows, replace_rows
from loopgrader.journal import Journal
from looplab.errors import UserError

_DETAILS = ("first_name", "last_name", "email")


class Move(NamedTuple):
    source: str
    target: str
    assignment: str = ""
    """If empty, everything moves and the source leaves the class."""


def save_class(
    course: Course, gradebook: Any, journal: Journal, known: ClassList, moves: list[Move]
) -> Path | None:
    """Only what differs, and it commits nothing. Returns the backup that any move calls for."""
    db, backup = gradebook.db, back_up(course.root, gradebook) if moves else None
    stored = {row.id: row for row in db.execute(select(api.Student.__table__))}
    rows = {move.target: {"id": move.target, **dict.fromkeys(_DETAILS)} for move in moves} | {
        student.id: {"id": student.id, **{key: getattr(student, key) or None for key in _DETAILS}}
        for student in known.students.values()
    }
    if new := [row for name, row in rows.items() if name not in stored]:
        db.execute(insert(api.Student.__table__), new)
    if changed := [
        row
        for name, row in rows.items()
        if name in stored and any(row[key] != (getattr(stored[name], key) or None) for key in row)
    ]:
        db.execute(update(api.Student), changed)
    mover = _Mover(course, db, journal)
    for source, target, assignment in moves:
        for unit in [assignment] if assignment else known.assignments:
            mover.move(source, target, unit)
        if not assignment:
            mover.remove(source, target, stored.get(source))
    aliases = {(s.id, *alias) for s in known.students.values() for alias in s.aliases}
    if aliases != set(map(tuple, read_rows(db, ALIASES))):
        columns = ALIASES.columns.keys()
        replace_rows(db, ALIASES, [dict(zip(columns, row, strict=True)) for row in sorted(aliases)])
    return backup


class _Mover:
    def __init__(self, course: Course, db: Any, journal: Journal) -> None:
        self._course, self._db, self._journal = course, db, journal
        self._table = api.SubmittedAssignment.__table__

    def move(self, source: str, target: str, unit: str) -> None:
        theirs, own = (self._submissions.pop((name, unit), None) for name in (source, target))
        gives, has = self._has_work(source, unit, theirs), self._has_work(target, unit, own)
        if gives and has:
            folders = (
                self._course.shown(self._course.submitted(s, unit)) for s in (source, target)
            )
            raise UserError(
                f"{source} and {target} cannot become one student, since both have work or manual "
                f"marks in {unit}. Move away the one of {' and '.join(folders)} that is not to "
                "count, and clear its manual marks. Nothing was changed."
            )
        kept, dropped = (own or theirs, own and theirs) if has else (theirs or own, theirs and own)
        if dropped:
            self._drop(dropped)
        if kept:
            lengths = (row["extension"] for row in (own, theirs) if row and row["extension"])
            extension = max(lengths, default=None)
            values = {"student_id": target, "extension": extension}
            self._db.execute(update(self._table).filter_by(id=kept["id"]).values(values))
            self._submissions[target, unit] = kept | values
        course = self._course
        for place in (course.submitted, course.attempts, course.autograded, course.feedback):
            is_stale = has and place in (course.autograded, course.feedback)
            self._move_files(place(source, unit), None if is_stale else place(target, unit))

    def remove(self, source: str, target: str, row: Any) -> None:
        students = api.Student.__table__
        if row and row.lms_user_id:
            unset = update(students).filter_by(id=target, lms_user_id=None)
            self._db.execute(unset.values(lms_user_id=row.lms_user_id))
        self._db.execute(delete(students).filter_by(id=source))

    def _has_work(self, student: str, unit: str, row: dict[str, Any] | None) -> bool:
        if self._course.submitted(student, unit).is_dir() or (row and row["id"] in self._marked):
            return True
        is_graded = self._course.autograded(student, unit).is_dir()
        return is_graded and unit in self._archived

    def _drop(self, row: dict[str, Any]) -> None:
        notebooks = select(api.SubmittedNotebook.id).filter_by(assignment_id=row["id"])
        for table in (api.Grade.__table__, api.Comment.__table__):
            self._db.execute(delete(table).where(table.c.notebook_id.in_(notebooks)))
        self._db.execute(delete(api.SubmittedNotebook.__table__).filter_by(assignment_id=row["id"]))
        self._db.execute(delete(self._table).filter_by(id=row["id"]))

    def _move_files(self, source: Path, target: Path | None) -> None:
        paths = sorted(source.rglob("*"), reverse=True)
        for path in paths:
            if path.is_symlink():  # A copy would hand its owner whatever it points at.
                raise UserError(f"{self._course.shown(path)} is a link. Remove it, and try again.")
            if path.is_file() and target:
                self._journal.move(path, target / path.relative_to(source))
            elif path.is_file():
                self._journal.delete(path)
        # Before the commit, since an empty folder would pass for a student.
        for folder in (*paths, source, source.parent):
            with suppress(OSError):
                folder.rmdir()

    @cached_property
    def _submissions(self) -> dict[tuple[str, str], dict[str, Any]]:
        query = select(self._table, api.Assignment.name).join(api.Assignment)
        return {(r["student_id"], r["name"]): dict(r) for r in self._db.execute(query).mappings()}

    @cached_property
    def _archived(self) -> set[str]:
        units = self._db.scalars(select(api.Assignment.name))
        return {unit for unit in units if not self._course.students_with_work(unit)}

    @cached_property
    def _marked(self) -> set[str]:
        """The submissions that have a manual score, extra credit or a comment."""
        marks = {
            api.Grade: or_(api.Grade.manual_score.is_not(None), api.Grade.extra_credit != 0),
            api.Comment: api.Comment.manual_comment != "",
        }
        ids = select(api.SubmittedNotebook.assignment_id)
        return {
            i
            for table, mark in marks.items()
            for i in self._db.scalars(ids.join(table).where(mark))
        }
