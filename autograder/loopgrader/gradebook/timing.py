"""When a student's work came in, and which earlier attempts may count in its place."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from loopgrader.coursedir import Course
from loopgrader.gradebook.lateness import LatePolicy
from loopgrader.submissions.history import counted
from loopgrader.submissions.receipt import Attempt, read_receipt
from loopgrader.submissions.record import Earlier, Record
from loopgrader.submissions.timestamps import submitted_at
from loopgrader.submissions.versions import Versions
from looplab.errors import UserError


@dataclass(frozen=True)
class Timing:
    status: str = ""
    """One that holds for every exercise, if there is one."""
    seconds_late: float = 0
    rivals: list[tuple[Earlier, float]] = field(default_factory=list)
    """Each with its own seconds late."""
    is_assumed: bool = False
    """No time is known, and being late would have cost points."""
    has_penalty: bool = False
    """The policy has one for late work."""


def timing_of(
    course: Course, policy: LatePolicy, submission: Any, assignment: str, record: Record | None
) -> Timing:
    timing = _timing(course, policy, submission, assignment, record)
    return replace(timing, has_penalty=policy.penalises)


def _timing(
    course: Course, policy: LatePolicy, submission: Any, assignment: str, record: Record | None
) -> Timing:
    folder = course.submitted(submission.student_id, assignment)
    attempt = None
    with suppress(UserError):  # A damaged receipt has a status of its own.
        receipt = read_receipt(folder)
        attempt = counted(receipt.attempts) if receipt and receipt.attempts else None
    if attempt and attempt.draft:
        return Timing("draft")
    try:
        handed_in = submitted_at(folder) if folder.is_dir() else submission.timestamp
    except ValueError:
        return Timing("bad_timestamp")
    if handed_in is None:
        if not (policy.penalises and folder.is_dir()):
            return Timing()
        return _untimed(attempt, policy)
    if not policy.seconds_late(handed_in, None):
        return Timing()
    graded = {earlier.key: earlier for earlier in record.earlier} if record else {}
    versions = [(earlier.key, earlier.handed_in) for earlier in (record.earlier if record else ())]
    if folder.is_dir():
        found = Versions(course, submission.student_id, assignment).earlier(policy.zone)
        versions = [(version.key, version.handed_in) for version in found]
    versions = _contenders(versions, policy)
    return Timing(
        "" if all(key in graded for key, _time in versions) else "not_graded",
        policy.seconds_late(handed_in, submission.extension),
        [
            (graded[key], policy.seconds_late(time, submission.extension))
            for key, time in versions
            if key in graded
        ],
    )


def _untimed(attempt: Attempt | None, policy: LatePolicy) -> Timing:
    """Under a late plugin, work with no time is on time, as nbgrader has it."""
    if attempt and attempt.platform == "canvas" and not attempt.late:
        return Timing()
    if policy.terms.per_day or (attempt and attempt.timed_by):
        return Timing("time_unknown")
    return Timing(is_assumed=True)


def _contenders(
    versions: list[tuple[str, datetime | None]], policy: LatePolicy
) -> list[tuple[str, datetime | None]]:
    """The last by the class's deadline, and all after it. So an extension never lowers a score."""
    punctual = [n for n, (_key, time) in enumerate(versions) if not policy.seconds_late(time, None)]
    return [version for n, version in enumerate(versions) if n not in punctual[:-1]]
