"""Bring the gradebook into line with the records. Manual scores and comments are never touched."""

from collections.abc import Collection, Mapping
from typing import Any

from nbgrader import api
from sqlalchemy import insert, update

from loopgrader.coursedir import Course
from loopgrader.exercises import RELEASE_AGAIN, Released
from loopgrader.gradebook.lateness import LatePolicy
from loopgrader.gradebook.ledger import Ledger, NotebookRows
from loopgrader.gradebook.penalties import store_penalties
from loopgrader.submissions.record import NotebookRecord, Record
from looplab.errors import UserError

NO_RESPONSE = "No response."  # nbgrader's own comment on an untouched answer


def check_points(ledger: Ledger, exercises: Mapping[str, Released]) -> None:
    for name, released in exercises.items():
        known = ledger.points.get(name, {})
        by_hand = {slot.cell.grade_id for slot in released.template if slot.role != "test"}
        worth = released.exercise.parts
        if {part: known[part] for part in known.keys() - by_hand} != worth:
            raise UserError(
                f"The test cells of {name} are worth {worth}, but the gradebook has "
                f"{known}. {RELEASE_AGAIN}"
            )


def flag_for_review(ledger: Ledger, grades: Collection[Any]) -> None:
    """Formgrader then shows a Resolve button beside each of these manual scores."""
    if grades:
        rows = [{"id": grade.id, "needs_manual_grade": True} for grade in grades]
        ledger.db.execute(update(api.Grade), rows)
        ledger.db.commit()


def save(course: Course, ledger: Ledger, policy: LatePolicy, records: Mapping[str, Record]) -> None:
    """In one transaction, and only what differs, so that doing it again changes nothing."""
    submissions = _ensure_submissions(ledger, records)
    entries = ledger.entries(list(records))
    changes = _Rows(ledger)
    for student, record in records.items():
        submission = submissions[student]
        has_work = any(notebook.status != "missing" for notebook in record.notebooks.values())
        for name, notebook in record.notebooks.items():
            changes.add(submission, entries[submission.id].get(name), notebook, has_work)
    changes.apply()
    store_penalties(course, ledger, policy, list(records))
    ledger.db.commit()


def _ensure_submissions(ledger: Ledger, records: Mapping[str, Record]) -> dict[str, Any]:
    submissions = ledger.submissions(list(records))
    new = [student for student in records if student not in submissions]
    enrolled = ledger.students() if new else {}
    ledger.db.add_all(api.Student(id=student) for student in new if student not in enrolled)
    for student in new:
        submissions[student] = api.SubmittedAssignment(
            assignment_id=ledger.assignment.id, student_id=student
        )
        ledger.db.add(submissions[student])
    ledger.db.flush()
    return submissions


class _Rows:
    """What `Gradebook.add_submission` and `nbgrader autograde` write, a table at a time."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        models = (api.SubmittedNotebook, api.Grade, api.Comment)
        self._inserts: dict[Any, list[dict[str, Any]]] = {model: [] for model in models}
        self._updates: dict[Any, list[dict[str, Any]]] = {model: [] for model in models}
        self._cells = {
            name: (
                {cell.name: cell.id for cell in notebook.grade_cells + notebook.task_cells},
                {cell.name: cell.id for cell in notebook.solution_cells + notebook.task_cells},
            )
            for name, notebook in ledger.notebooks.items()
        }

    def add(
        self, submission: Any, entry: NotebookRows | None, record: NotebookRecord, has_work: bool
    ) -> None:
        """An exercise that is missing counts 0 only beside one that is not."""
        grades, comments = (entry.grades, entry.comments) if entry else ({}, {})
        notebook_id = entry.row.id if entry else api.new_uuid()
        graded_cells, commented_cells = self._cells[record.exercise]
        tested = {result.part for result in record.results}
        values: dict[str, Any]
        for part, cell_id in graded_cells.items():
            row = grades.get(part)
            auto = record.part_score(part) if has_work and (part in tested or not tested) else None
            manual = row.manual_score if row else None
            if row is None or row.auto_score != auto:
                # As in nbgrader, a manual score is flagged for another look when the work changes.
                values = {
                    "auto_score": auto,
                    "needs_manual_grade": auto is None or manual is not None,
                }
                self._set(api.Grade, row, values, notebook_id=notebook_id, cell_id=cell_id)
        for name, cell_id in commented_cells.items():
            values = {"auto_comment": NO_RESPONSE if name in record.unanswered else None}
            self._set(
                api.Comment, comments.get(name), values, notebook_id=notebook_id, cell_id=cell_id
            )
        self._set(
            api.SubmittedNotebook,
            entry and entry.row,
            {},
            id=notebook_id,
            assignment_id=submission.id,
            notebook_id=self._ledger.notebooks[record.exercise].id,
        )

    def apply(self) -> None:
        for statement, changes in ((insert, self._inserts), (update, self._updates)):
            for model, rows in changes.items():
                if rows:
                    options = {"render_nulls": True} if statement is insert else {}
                    self._ledger.db.execute(statement(model), rows, execution_options=options)

    def _set(self, model: Any, row: Any, values: dict[str, Any], **keys: str) -> None:
        if row is None:
            self._inserts[model].append({**keys, **values})
        elif any(getattr(row, column) != value for column, value in values.items()):
            self._updates[model].append({"id": row.id, **values})
