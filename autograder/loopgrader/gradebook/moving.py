"""Move notebooks from one assignment to another in the gradebook, with their scores."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import delete, insert, select, update

from loopgrader.gradebook.registering import assignment_row, drop_notebook, marked_by_hand
from looplab.errors import UserError

_AT_ONCE = 500


class Transfer:
    """It commits nothing."""

    def __init__(self, gradebook: Any, old: str, new: str) -> None:
        self._db = gradebook.db
        self._old, self._new = (assignment_row(gradebook, name) for name in (old, new))
        self._submissions = self._submissions_of(self._old)

    @property
    def deadlines(self) -> tuple[datetime | None, datetime | None]:
        return self._old.duedate, self._new.duedate

    def take_the_deadline(self) -> None:
        self._new.duedate = self._old.duedate

    def time_of(self, student: str) -> datetime | None:
        row = self._submissions.get(student)
        return row.timestamp if row else None

    def graded(self) -> set[str]:
        query = select(api.SubmittedAssignment.student_id).filter_by(assignment_id=self._old.id)
        return set(self._db.scalars(query.join(api.SubmittedNotebook)))

    def marked(self, exercises: Collection[str]) -> set[str]:
        rows = filter(None, (self._notebook(self._old, name) for name in exercises))
        return {student for row in rows for student in marked_by_hand(self._db, row)}

    def move(self, exercises: Collection[str], students: Collection[str]) -> None:
        """The rows of any other student are dropped: they say only that nothing was handed in."""
        db, there = self._db, self._submissions_of(self._new)
        olds = [self._submissions[name] for name in students if name in self._submissions]
        ids = {
            o.id: there[o.student_id].id if o.student_id in there else api.new_uuid() for o in olds
        }
        if added := [
            {**old._asdict(), "id": ids[old.id], "assignment_id": self._new.id}
            for old in olds
            if old.student_id not in there
        ]:
            db.execute(insert(api.SubmittedAssignment.__table__), added)
        for notebook in filter(None, (self._notebook(self._old, name) for name in exercises)):
            if self._make_room(notebook):
                self._move(notebook, ids)
        db.flush()
        db.expire_all()

    def _make_room(self, notebook: Any) -> bool:
        """An earlier version may have left it in both assignments. The marked one stays."""
        if (other := self._notebook(self._new, notebook.name)) is None:
            return True
        if not marked_by_hand(self._db, other):
            drop_notebook(self._db, other)
            return True
        if marked_by_hand(self._db, notebook):
            raise UserError(
                f"{notebook.name} has manual marks under both {self._old.name} and "
                f"{self._new.name}. Clear one set in Formgrader. Nothing was changed."
            )
        return False

    def _move(self, notebook: Any, ids: dict[str, str]) -> None:
        db, model = self._db, api.SubmittedNotebook
        rows = db.execute(select(model.id, model.assignment_id).filter_by(notebook_id=notebook.id))
        owners = dict(rows.all())
        if moved := [{"id": id, "assignment_id": ids[o]} for id, o in owners.items() if o in ids]:
            db.execute(update(model), moved)
        left = [id for id, owner in owners.items() if owner not in ids]
        for start in range(0, len(left), _AT_ONCE):
            for column in (api.Grade.notebook_id, api.Comment.notebook_id, model.id):
                db.execute(delete(column.table).where(column.in_(left[start : start + _AT_ONCE])))
        notebook.assignment_id = self._new.id

    def _notebook(self, assignment: Any, name: str) -> Any:
        query = select(api.Notebook).filter_by(assignment_id=assignment.id, name=name)
        return self._db.scalar(query)

    def _submissions_of(self, assignment: Any) -> dict[str, Any]:
        query = select(api.SubmittedAssignment.__table__).filter_by(assignment_id=assignment.id)
        return {row.student_id: row for row in self._db.execute(query)}


def drop_if_empty(gradebook: Any, name: str) -> None:
    """An assignment that `course.toml` no longer names, unless it has notebooks or a deadline."""
    db, row = gradebook.db, assignment_row(gradebook, name)
    if not (row.duedate or db.scalar(select(api.Notebook.id).filter_by(assignment_id=row.id))):
        db.execute(delete(api.SubmittedAssignment.__table__).filter_by(assignment_id=row.id))
        db.execute(delete(api.Assignment.__table__).filter_by(id=row.id))
