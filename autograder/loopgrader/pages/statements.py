"""What a student is told when work has no score, on a feedback page and on Gradescope."""

from loopgrader.submissions.record import NotebookRecord
from looplab.i18n import N_, _

_PENDING = N_("Your work has not been graded yet.")
_REGRADE = N_("Your work has to be graded again. There is nothing that you need to do.")

STATEMENTS = {
    "missing": N_("No notebook was handed in for this exercise."),
    "no_submission": N_("Nothing was received from you. If you did hand in, tell your instructor."),
    "not_graded": _PENDING,
    "work_changed": N_("Your latest work has not been graded yet."),
    "checks_changed": _REGRADE,
    "due_date_changed": _REGRADE,
    "no_notebook": N_(
        "None of your files is an exercise of this assignment. Hand in the exercises' notebooks."
    ),
    "unreadable": N_("A file could not be read. Save the notebook again, and hand it in again."),
    "timed_out": N_(
        "A notebook ran out of time. Look for cells that never end, and tell your instructor."
    ),
    "grader_error": N_(
        "The grader failed while checking your work. This is not your mistake: "
        "tell your instructor."
    ),
    "bad_timestamp": N_("Your instructor has to confirm when your work was handed in."),
    "needs_manual_grade": N_("Your instructor has yet to grade a part of your work by hand."),
}


def problem_of(record: NotebookRecord) -> str:
    """Empty if the notebook was graded."""
    statement = _(STATEMENTS.get(record.status, ""))
    # The cause of a grader's fault may quote a hidden check, so it is for the instructor alone.
    if record.status == "unreadable" and record.problem:
        return f"{statement}\n{record.problem.translated}"
    return statement
