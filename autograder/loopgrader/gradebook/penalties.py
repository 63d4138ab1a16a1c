"""Times and penalties for stock nbgrader to show. loopgrader derives its own when it reads."""

from collections.abc import Collection
from contextlib import suppress

from nbgrader import api
from sqlalchemy import select, update

from loopgrader.coursedir import Course
from loopgrader.gradebook.lateness import LatePolicy
from loopgrader.gradebook.ledger import Ledger
from loopgrader.gradebook.timing import timing_of
from loopgrader.gradebook.weighing import Scales
from loopgrader.submissions.record import read_record
from loopgrader.submissions.timestamps import submitted_at


def store_penalties(
    course: Course, ledger: Ledger, policy: LatePolicy, students: Collection[str] | None = None
) -> None:
    """Only what differs, and it commits nothing.

    nbgrader holds the latest notebook's scores alone. Where an earlier attempt counts, the penalty
    is whatever makes its total come out the same, and may be negative.
    """
    unit, submissions = ledger.assignment.name, ledger.submissions(students)
    for student, submission in submissions.items():
        if (folder := course.submitted(student, unit)).is_dir():
            with suppress(ValueError):  # `load_scores` reports it
                submission.timestamp = submitted_at(folder)
    has_penalty = api.SubmittedNotebook.late_submission_penalty.is_not(None)
    penalised = set(
        ledger.db.scalars(select(api.SubmittedNotebook.assignment_id).where(has_penalty))
    )
    concerned = {
        student: submission
        for student, submission in submissions.items()
        if submission.id in penalised or policy.seconds_late(submission.timestamp, None)
    }
    entries, scales, changes = ledger.entries(concerned), Scales(ledger, policy), []
    for student, submission in concerned.items():
        record = read_record(course.autograded(student, unit))
        timing = timing_of(course, policy, submission, unit, record)
        for name, rows in entries[submission.id].items():
            latest = record.notebooks.get(name) if record else None
            if earlier := scales.best_earlier(student, timing, rows, latest):
                penalty = round(rows.score - earlier.score, 6) or None
            else:
                penalty = policy.penalty(student, rows.score, timing.seconds_late)
            if penalty != rows.row.late_submission_penalty:
                changes.append({"id": rows.row.id, "late_submission_penalty": penalty})
    if changes:
        ledger.db.execute(update(api.SubmittedNotebook), changes)


def refresh_penalties(course: Course, assignment: str, students: Collection[str] | None) -> None:
    """After a change that nbgrader itself made."""
    with course.gradebook() as gradebook:
        ledger = Ledger(gradebook, assignment)
        store_penalties(course, ledger, LatePolicy(course, ledger), students)
        ledger.db.commit()
