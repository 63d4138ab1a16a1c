"""Every student's score for an assignment, with a status that says whether to trust it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, get_args

from loopgrader.coursedir import Course
from loopgrader.gradebook.lateness import LatePolicy
from loopgrader.gradebook.ledger import Ledger, NotebookRows, score_of
from loopgrader.gradebook.statuses import STALE, Freshness, unconfirmed
from loopgrader.gradebook.timing import Timing, timing_of
from loopgrader.gradebook.weighing import Scales
from loopgrader.submissions.record import (
    TRUSTED,
    NotebookRecord,
    NotebookStatus,
    Record,
    read_record,
)


@dataclass(frozen=True)
class PartScore:
    """One test cell."""

    score: float | None
    max_score: float
    auto_score: float | None = None
    manual_score: float | None = None
    extra_credit: float = 0


@dataclass(frozen=True)
class ExerciseScore:
    status: str
    """A key of `STATUSES`, or `missing`: not handed in, which counts 0."""
    score: float | None
    """After the late penalty."""
    max_score: float
    late_penalty: float = 0
    parts: dict[str, PartScore] = field(default_factory=dict)
    """By the test cell's grade id."""
    comments: dict[str, str] = field(default_factory=dict)
    """The instructor's own comments, by the answer cell's grade id."""
    record: NotebookRecord | None = None
    is_earlier: bool = False
    """All but the comments is of an earlier notebook, which is worth more than the late one."""


@dataclass(frozen=True)
class StudentScore:
    id: str
    name: str
    status: str
    """A key of `STATUSES`."""
    score: float | None
    """With manual scores, extra credit and late penalties. None unless the status is `graded`."""
    max_score: float
    exercises: dict[str, ExerciseScore]
    """Every exercise of the assignment, in order."""
    record: Record | None = None
    """None if the work is not graded, or was graded by stock nbgrader."""
    seconds_late: float = 0
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    timing: Timing = field(default_factory=Timing)

    @property
    def label(self) -> str:
        return label(self.id, self.name)

    @property
    def late_penalty(self) -> float:
        return sum(exercise.late_penalty for exercise in self.exercises.values())


def label(student: str, name: str) -> str:
    return f"{student} ({name})" if name and name != student else student


def label_of(row: Any) -> str:
    """Of a student's row in the gradebook."""
    return label(row.id, f"{row.first_name or ''} {row.last_name or ''}".strip())


def load_scores(
    course: Course, assignment: str, students: Collection[str] | None = None
) -> dict[str, StudentScore]:
    """By id, in order: everyone who is in the gradebook or has a folder in `submitted/`.

    Penalties and statuses are worked out here, from how things stand now. Nothing is written.
    """
    course.assignment(assignment)
    with course.gradebook() as gradebook:
        return {s.id: s for s in read_scores(course, Ledger(gradebook, assignment), students)}


def read_scores(
    course: Course, ledger: Ledger, students: Collection[str] | None = None
) -> Iterator[StudentScore]:
    """One at a time: a class's records, all held at once, keep the garbage collector busy."""
    reader = _Reader(course, ledger, students)
    everyone = {*reader.roster, *course.students_with_work()}
    wanted = everyone if students is None else everyone & set(students)
    return map(reader.score, sorted(wanted))


class _Reader:
    def __init__(self, course: Course, ledger: Ledger, students: Collection[str] | None) -> None:
        assignment = ledger.assignment.name
        self._course, self._assignment, self._ledger = course, assignment, ledger
        self._exercises = course.assignment(assignment).exercises
        self._is_archived = not course.students_with_work(assignment)
        """The whole class's work was put away after grading, so its scores stand."""
        self._freshness = Freshness(course, assignment)
        self._policy = LatePolicy(course, ledger)
        self._scales = Scales(ledger, self._policy)
        self._submissions = ledger.submissions(students)
        self._entries = ledger.entries(students)
        self.roster = ledger.students()

    def score(self, student: str) -> StudentScore:
        submission = self._submissions.get(student)
        entries = self._entries[submission.id] if submission else {}
        record = read_record(self._course.autograded(student, self._assignment))
        timing = self._timing(student, submission, record)
        states = (
            dict.fromkeys(self._exercises, timing.status)
            if timing.status
            else self._freshness.states(student, entries, record)
        )
        recorded = record.notebooks if record else {}
        exercises = {
            name: self._exercise(
                student, timing, name, state, entries.get(name), recorded.get(name)
            )
            for name, state in states.items()
        }
        statuses = [exercise.status for exercise in exercises.values()]
        problems = [status for status in statuses if status not in TRUSTED]
        status = problems[0] if problems else "graded" if "graded" in statuses else "no_notebook"
        total = round(sum(exercise.score or 0 for exercise in exercises.values()), 6)
        details = {
            key: getattr(self.roster.get(student), key, None) or ""
            for key in ("first_name", "last_name", "email")
        }
        return StudentScore(
            id=student,
            name=f"{details['first_name']} {details['last_name']}".strip(),
            status=status,
            score=total if status == "graded" else None,
            max_score=sum(exercise.max_score for exercise in exercises.values()),
            exercises=exercises,
            record=record if record and record.work_digest else None,
            seconds_late=timing.seconds_late,
            timing=timing,
            **details,
        )

    def _timing(self, student: str, submission: Any, record: Record | None) -> Timing:
        has_folder = self._course.submitted(student, self._assignment).is_dir()
        if submission is None:
            return Timing("not_graded" if has_folder else "no_submission")
        if not (has_folder or record) and all(
            e.is_blank for e in self._entries[submission.id].values()
        ):
            return Timing("no_submission")
        if record and not has_folder and not self._is_archived:
            return Timing("no_submission")
        return timing_of(self._course, self._policy, submission, self._assignment, record)

    def _exercise(
        self,
        student: str,
        timing: Timing,
        name: str,
        status: str,
        entry: NotebookRows | None,
        record: NotebookRecord | None,
    ) -> ExerciseScore:
        points = self._ledger.points.get(name, {})
        max_score = sum(points.values()) or self._course.syllabus.points
        if entry is None:
            status = "not_graded" if status in TRUSTED else status
            return ExerciseScore(status, None, max_score)
        grades = entry.grades.values()
        by_hand = bool(grades) and all(grade.manual_score is not None for grade in grades)
        if by_hand and status in get_args(NotebookStatus):
            status = "graded"
        if status == "graded" and any(g.auto_score is g.manual_score is None for g in grades):
            status = "needs_manual_grade" if record else "not_graded"
        if status in TRUSTED and unconfirmed(record, entry):
            status = "manual_score_outdated"
        is_current = status not in STALE and not timing.status
        earlier = self._scales.best_earlier(student, timing, entry, record) if is_current else None
        trusted, marks, penalty, is_earlier = status in TRUSTED, entry.grades, 0.0, False
        if earlier and record:
            is_earlier = earlier.record.file_digest != record.file_digest
            status, trusted, marks, penalty = "graded", True, earlier.marks, earlier.penalty
            record = earlier.record
        elif trusted:
            penalty = self._policy.penalty(student, entry.score, timing.seconds_late) or 0
        parts = {
            part: PartScore(
                score_of(grade) if trusted else None,
                points[part],
                grade.auto_score,
                grade.manual_score,
                grade.extra_credit or 0,
            )
            for part in points
            if (grade := marks.get(part))
        }
        score = round(max(0, sum(map(score_of, marks.values())) - penalty), 6) if trusted else None
        comments = {
            key: row.manual_comment
            for key in self._ledger.answers[name]
            if (row := entry.comments.get(key)) and row.manual_comment
        }
        return ExerciseScore(status, score, max_score, penalty, parts, comments, record, is_earlier)
