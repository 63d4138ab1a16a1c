"""One assignment's rows in nbgrader's gradebook, read in bulk."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from nbgrader import api
from sqlalchemy import select

from looplab.errors import UserError


@dataclass
class NotebookRows:
    """A submitted notebook's row, with the rows of its grades and comments by grade id."""

    row: Any
    grades: dict[str, Any] = field(default_factory=dict)
    comments: dict[str, Any] = field(default_factory=dict)

    @property
    def score(self) -> float:
        return sum(map(score_of, self.grades.values()))

    @property
    def is_blank(self) -> bool:
        """As the rows that hold an extension are, until the work comes."""
        return all(grade.auto_score is grade.manual_score is None for grade in self.grades.values())


def score_of(grade: Any) -> float:
    """nbgrader's `Grade.score`, which it only works out in SQL."""
    base = grade.auto_score if grade.manual_score is None else grade.manual_score
    return 0.0 if base is None else float(base + (grade.extra_credit or 0))


class Ledger:
    def __init__(self, gradebook: Any, assignment: str) -> None:
        self.db = gradebook.db()
        self.db.expire_on_commit = False
        try:
            self.assignment = gradebook.find_assignment(assignment)
        except api.MissingEntry:
            raise UserError(
                f"The gradebook {gradebook.engine.url.database} has no {assignment}. If it was "
                "lost, restore a copy: only it holds manual scores, comments and due dates. "
                "Otherwise run `loopgrader release`, then grade."
            ) from None
        self.notebooks = {notebook.name: notebook for notebook in self.assignment.notebooks}
        self.points: dict[str, dict[str, float]] = {
            name: {cell.name: cell.max_score for cell in notebook.grade_cells + notebook.task_cells}
            for name, notebook in self.notebooks.items()
        }
        self.answers: dict[str, list[str]] = {
            name: [cell.name for cell in notebook.solution_cells + notebook.task_cells]
            for name, notebook in self.notebooks.items()
        }

    def students(self) -> dict[str, Any]:
        return {student.id: student for student in self.db.scalars(select(api.Student))}

    def add_submission(self, student: str) -> Any:
        """With the empty rows that stock nbgrader expects of one. It commits nothing."""
        submission = api.SubmittedAssignment(assignment_id=self.assignment.id, student_id=student)
        self.db.add(submission)
        self.db.flush()
        for notebook in self.notebooks.values():
            own = {"notebook_id": api.new_uuid()}
            self.db.add(
                api.SubmittedNotebook(
                    id=own["notebook_id"], assignment_id=submission.id, notebook_id=notebook.id
                )
            )
            for model, cells in (
                (api.Grade, notebook.grade_cells),
                (api.Comment, notebook.solution_cells),
            ):
                self.db.add_all(model(cell_id=c.id, **own) for c in cells + notebook.task_cells)
        self.db.flush()
        return submission

    def submissions(self, students: Collection[str] | None = None) -> dict[str, Any]:
        rows = self.db.scalars(select(api.SubmittedAssignment).where(*self._of(students)))
        return {row.student_id: row for row in rows}

    def entries(
        self, students: Collection[str] | None = None
    ) -> dict[str, dict[str, NotebookRows]]:
        """By submission id, then by exercise. The rows are read-only copies."""
        notebook_names = {notebook.id: name for name, notebook in self.notebooks.items()}
        cell_names = dict(self.db.execute(select(api.BaseCell.id, api.BaseCell.name)).all())
        notebooks = api.SubmittedNotebook.__table__
        joined = notebooks.join(api.SubmittedAssignment.__table__)
        entries: dict[str, dict[str, NotebookRows]] = defaultdict(dict)
        by_id = {}
        for row in self.db.execute(
            select(notebooks).select_from(joined).where(*self._of(students))
        ):
            if name := notebook_names.get(row.notebook_id):
                by_id[row.id] = entries[row.assignment_id][name] = NotebookRows(row)
        for table, kind in ((api.Grade.__table__, "grades"), (api.Comment.__table__, "comments")):
            query = select(table).select_from(joined.join(table)).where(*self._of(students))
            for row in self.db.execute(query):
                if row.notebook_id in by_id and row.cell_id in cell_names:
                    getattr(by_id[row.notebook_id], kind)[cell_names[row.cell_id]] = row
        return entries

    def _of(self, students: Collection[str] | None) -> list[Any]:
        conditions = [api.SubmittedAssignment.assignment_id == self.assignment.id]
        if students is not None:
            conditions.append(api.SubmittedAssignment.student_id.in_(students))
        return conditions
