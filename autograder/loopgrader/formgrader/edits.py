"""A new score or due date in Formgrader changes the penalties that `nbgrader export` reads."""

from typing import Any

from nbgrader.server_extensions.formgrader.apihandlers import AssignmentHandler, GradeHandler

_SAVE_GRADE, _SAVE_ASSIGNMENT = GradeHandler.put, AssignmentHandler.put


def keep_penalties_in_step() -> None:
    GradeHandler.put, AssignmentHandler.put = _save_grade, _save_assignment


def _save_grade(handler: Any, grade_id: str) -> None:
    _SAVE_GRADE(handler, grade_id)
    if handler.get_status() == 200:
        submission = handler.gradebook.find_grade_by_id(grade_id).notebook.assignment
        if submission.total_seconds_late or submission.extension:
            handler.api.refresh_penalties(submission.name, [submission.student_id])


def _save_assignment(handler: Any, assignment_id: str) -> None:
    _SAVE_ASSIGNMENT(handler, assignment_id)
    if handler.get_status() == 200:
        handler.api.refresh_penalties(assignment_id.strip())
