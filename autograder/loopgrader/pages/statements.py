"""What is said of work that has no score: to the student, and to the instructor."""

from typing import TYPE_CHECKING

from loopgrader.submissions.record import NotebookRecord
from looplab.i18n import N_, _

if TYPE_CHECKING:  # Gradescope has no gradebook.
    from loopgrader.gradebook.scores import StudentScore

_PENDING = N_("Your work has not been graded yet.")
_REGRADE = N_("Your work has to be graded again. There is nothing that you need to do.")
_WHEN = N_("Your instructor has to confirm when your work was handed in.")

STATEMENTS = {
    "missing": N_("No notebook was handed in for this exercise."),
    "no_submission": N_("Nothing was received from you. If you did hand in, tell your instructor."),
    "not_graded": _PENDING,
    "work_changed": N_("Your latest work has not been graded yet."),
    "checks_changed": _REGRADE,
    "missing_package": N_(
        "Your code imports something that the grading machine lacks. If it is a file of yours, "
        "hand it in too. Otherwise tell your instructor."
    ),
    "missing_file": N_(
        "Your code needs a file or an environment variable that the grading machine lacks. "
        "Hand in the file too, or tell your instructor."
    ),
    "disk_full": _REGRADE,
    "access_denied": N_(
        "Your code needs the network, another program or a file outside its folder, and grading "
        "allows none of these. Your instructor has to look at it."
    ),
    "manual_score_outdated": N_("Your instructor has yet to look at your latest work."),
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
    "bad_timestamp": _WHEN,
    "time_unknown": _WHEN,
    "draft": N_("Your work is still a draft. Submit it for grading, and tell your instructor."),
    "needs_manual_grade": N_("Your instructor has yet to grade a part of your work by hand."),
}


def problem_of(record: NotebookRecord) -> str:
    """Empty if the notebook was graded."""
    statement = _(STATEMENTS.get(record.status, ""))
    # The cause of a grader's fault may quote a hidden check, so it is for the instructor alone.
    if record.status in ("unreadable", "missing_package") and record.problem:
        return f"{statement}\n{record.problem.translated}"
    return statement


def causes_of(student: "StudentScore") -> list[str]:
    """For the instructor: why there is no score, with each cause once."""
    causes = []
    for name, exercise in student.exercises.items():
        record = exercise.record
        if exercise.status == "manual_score_outdated" and record:
            causes.append(f"{name}: {', '.join(record.unconfirmed)}.")
        elif record and record.problem and exercise.status == record.status != "missing":
            file = "" if "file" in record.problem.details else f"{record.file}: "
            causes.append(file + record.problem.english)
    if student.status == "no_notebook" and student.record:
        causes += student.record.ignored
    return list(dict.fromkeys(causes))
