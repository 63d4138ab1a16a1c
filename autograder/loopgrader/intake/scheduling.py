"""`loopgrader due`: change a deadline, and all that is stored or written from it."""

from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from typing import Any

from loopgrader.coursedir import Course
from loopgrader.gradebook.classlist import TEAM, ClassList
from loopgrader.gradebook.deadlines import own_deadlines, set_deadline, set_extension
from loopgrader.gradebook.editing import editing
from loopgrader.gradebook.lateness import LatePolicy, Terms
from loopgrader.gradebook.ledger import Ledger
from loopgrader.gradebook.penalties import store_penalties
from loopgrader.gradebook.scores import StudentScore, label_of, read_scores
from loopgrader.gradebook.stock import add_to_settings
from loopgrader.intake.times import follow_the_zone
from loopgrader.journal import Journal
from loopgrader.pages.refreshing import refresh_pages
from loopgrader.submissions.dates import UnclearTime, exact_moment, in_utc, read_written
from looplab.errors import UserError

_NONE = "none"


@dataclass(frozen=True)
class Request:
    """Whatever is None stays as it is."""

    when: str | None = None
    per_day: float | None = None
    grace: int | None = None
    student: str | None = None


@dataclass
class Schedule:
    policy: LatePolicy
    extensions: list[tuple[str, datetime]] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    retimed: int = 0
    untimed: int = 0
    rewritten: list[str] = field(default_factory=list)


def schedule(course: Course, assignment: str, request: Request) -> Schedule:
    course.assignment(assignment)
    with course.alone():
        with editing(course) as (gradebook, journal):
            outcome = _apply(course, gradebook, journal, assignment, request)
        outcome.rewritten = refresh_pages(course, assignment) if outcome.changed else []
    return outcome


def _apply(
    course: Course, gradebook: Any, journal: Journal, assignment: str, request: Request
) -> Schedule:
    ledger = Ledger(gradebook, assignment)
    old, student, retimed = LatePolicy(course, ledger), None, 0
    if request.student is not None:
        known = ClassList(course, gradebook).find(request.student, assignment)
        student = known.by_assignment(TEAM).get(assignment, known.id)
    students = [student] if student else None
    before = {s.label: _shown(s) for s in read_scores(course, ledger, students)}
    if student:
        set_extension(ledger, student, _extension(request.when or _NONE, old))
    elif request != Request():
        set_deadline(ledger, *_deadline(request, old))
    policy = LatePolicy(course, ledger)
    if policy.zone and policy.terms.zone != old.terms.zone:
        retimed = follow_the_zone(course, journal, assignment, policy.zone)
    if policy.terms.grace or policy.terms.per_day is not None:
        add_to_settings(course, journal)
    store_penalties(course, ledger, policy, students)
    after = {s.label: _shown(s) for s in read_scores(course, ledger, students)}
    roster = ledger.students()
    return Schedule(
        policy,
        [(label_of(roster[name]), until) for name, until in own_deadlines(ledger).items()],
        [f"{who}: from {before[who]} to {now}" for who, now in after.items() if before[who] != now],
        retimed,
        list(after.values()).count("time_unknown"),
    )


def _shown(student: StudentScore) -> str:
    return student.status if student.score is None else f"{student.score:g}"


def _deadline(request: Request, old: LatePolicy) -> tuple[datetime | None, Terms]:
    terms = replace(
        old.terms,
        per_day=old.terms.per_day if request.per_day is None else request.per_day,
        grace=old.terms.grace if request.grace is None else request.grace,
    )
    if request.when is not None and request.when.casefold() != _NONE:
        moment = _moment(request.when, None)
        return in_utc(moment), replace(terms, zone=str(moment.tzinfo))
    if request.when is None and old.due:
        return old.due, terms
    if request.per_day is not None or request.grace is not None:
        raise UserError("--per-day and --grace need a deadline. Give its date too.")
    return None, Terms(old.terms.zone, overtaken=old.terms.overtaken)


def _extension(when: str, policy: LatePolicy) -> datetime | None:
    if policy.due is None:
        raise UserError("Set the class's deadline first, without --student.")
    until = None if when.casefold() == _NONE else in_utc(_moment(when, policy.zone))
    if until and until < policy.due:
        raise UserError(
            f"{policy.shown(until)} is before the class's deadline, {policy.shown(policy.due)}, "
            "so it is no extension."
        )
    return until


def _moment(text: str, otherwise: tzinfo | None) -> datetime:
    try:
        written = read_written(text)
        if not written.has_time_of_day:
            raise UnclearTime("has no time of day")
        if str(written.clock.year) not in text or not 1970 < written.clock.year < 3000:
            raise UnclearTime("needs its year, in four digits")
        return exact_moment(written, otherwise)
    except UnclearTime as error:
        raise UserError(
            f'{text!r} {error}. A clear one is "2030-03-01 23:59 America/Lima".'
        ) from None
