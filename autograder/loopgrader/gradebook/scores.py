"""Every student's score for an assignment, with a status that says whether to trust it."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from loopgrader.coursedir import Course
from loopgrader.exercises import checks_digest
from loopgrader.gradebook.ledger import Ledger, NotebookRows, score_of
from loopgrader.submissions.recogniser import Recogniser
from loopgrader.submissions.record import NotebookRecord, Record, read_record
from loopgrader.submissions.timestamps import EXAMPLE, submitted_at
from loopgrader.submissions.work import Found, find_work, work_digest
from looplab.notebooks.reader import Notebook, UnreadableNotebook, read_notebook

_BY_HAND = "give each of its test cells a manual score in Formgrader"
STATUSES = {
    "graded": "The score can be trusted.",
    "no_submission": "Nothing was handed in.",
    "not_graded": "Not graded yet. Run `loopgrader grade`.",
    "work_changed": "The work has changed since it was graded. Run `loopgrader grade`.",
    "checks_changed": "The checks have changed since it was graded. Run `loopgrader grade`.",
    "due_date_changed": "The late penalty no longer fits the due date. Run `loopgrader grade`.",
    "no_notebook": "No file is an exercise of this assignment. Ask for the right files.",
    "unreadable": f"A file cannot be read. Ask for it again, or {_BY_HAND}.",
    "timed_out": f"A notebook ran out of time. Raise --time-limit, or {_BY_HAND}.",
    "grader_error": f"A check or the grader failed. Mend it and grade again, or {_BY_HAND}.",
    "bad_timestamp": f"timestamp.txt is unclear. Write it like {EXAMPLE}, and grade again.",
    "needs_manual_grade": "A manually graded cell has no score yet. Give it one in Formgrader.",
}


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

    @property
    def late_penalty(self) -> float:
        return sum(exercise.late_penalty for exercise in self.exercises.values())


def load_scores(
    course: Course, assignment: str, students: Collection[str] | None = None
) -> dict[str, StudentScore]:
    """By id, in order: everyone who is in the gradebook or has a folder in `submitted/`."""
    course.assignment(assignment)
    with course.gradebook() as gradebook:
        reader = _Reader(course, assignment, Ledger(course, gradebook, assignment))
        everyone = {*reader.roster, *course.students_with_work()}
        wanted = everyone if students is None else everyone & set(students)
        return {student: reader.score(student) for student in sorted(wanted)}


class _Reader:
    def __init__(self, course: Course, assignment: str, ledger: Ledger) -> None:
        self._course, self._assignment, self._ledger = course, assignment, ledger
        self._checks = {
            exercise: checks_digest(course, exercise)
            for exercise in course.assignment(assignment).exercises
        }
        self._recogniser = Recogniser(course)
        self._submissions = ledger.submissions()
        self._entries = ledger.entries()
        self.roster = ledger.students()

    def score(self, student: str) -> StudentScore:
        submission = self._submissions.get(student)
        entries = self._entries[submission.id] if submission else {}
        record = read_record(self._course.autograded(student, self._assignment))
        states = self._states(student, submission, entries, record)
        recorded = record.notebooks if record else {}
        exercises = {
            name: self._exercise(name, state, submission, entries.get(name), recorded.get(name))
            for name, state in states.items()
        }
        statuses = [exercise.status for exercise in exercises.values()]
        problems = [status for status in statuses if status not in ("graded", "missing")]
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
            seconds_late=self._ledger.seconds_late(submission) if submission else 0,
            **details,
        )

    def _states(
        self, student: str, submission: Any, entries: dict[str, NotebookRows], record: Record | None
    ) -> dict[str, str]:
        """Each exercise's status, before the instructor's manual scores are considered."""
        folder = self._course.submitted(student, self._assignment)
        if whole := self._state_of_whole(folder, submission, record):
            return dict.fromkeys(self._checks, whole)
        if record:
            return {
                name: self._recorded_state(record.notebooks.get(name), entries.get(name))
                for name in self._checks
            }
        found = find_work(folder, self._checks, self._recogniser).found if folder.is_dir() else None
        autograded = self._course.autograded(student, self._assignment)
        return {
            name: _stock_state(found.get(name), autograded / f"{name}.ipynb", entries.get(name))
            if found is not None
            else "graded"
            for name in self._checks
        }

    def _state_of_whole(self, folder: Path, submission: Any, record: Record | None) -> str:
        if submission is None:
            return "not_graded" if folder.is_dir() else "no_submission"
        if record and not record.work_digest:
            return "not_graded"
        if not folder.is_dir():
            return ""  # The work was archived after grading, or the scores were entered by hand.
        if record and record.work_digest != work_digest(folder):
            return "work_changed"
        try:
            timestamp = submitted_at(folder)
        except ValueError:
            return "bad_timestamp"
        return "work_changed" if timestamp and timestamp != submission.timestamp else ""

    def _recorded_state(self, record: NotebookRecord | None, entry: NotebookRows | None) -> str:
        if record is None or entry is None:
            return "not_graded"
        if record.status == "graded" and record.checks_digest != self._checks[record.exercise]:
            return "checks_changed"
        # A run that was killed may have written the record and not the gradebook.
        for part in {result.part for result in record.results} or entry.grades:
            grade = entry.grades.get(part)
            if grade is None or grade.auto_score != record.part_score(part):
                return "not_graded"
        return record.status

    def _exercise(
        self,
        name: str,
        status: str,
        submission: Any,
        entry: NotebookRows | None,
        record: NotebookRecord | None,
    ) -> ExerciseScore:
        points = self._ledger.points.get(name, {})
        max_score = sum(points.values()) or self._course.syllabus.points
        if entry is None:
            status = "not_graded" if status in ("graded", "missing") else status
            return ExerciseScore(status, None, max_score)
        grades = entry.grades.values()
        by_hand = bool(grades) and all(grade.manual_score is not None for grade in grades)
        if by_hand and status in ("missing", "unreadable", "timed_out", "grader_error"):
            status = "graded"
        if status == "graded" and any(g.auto_score is g.manual_score is None for g in grades):
            status = "needs_manual_grade" if record else "not_graded"
        penalty = entry.row.late_submission_penalty or 0
        if status == "graded" and self._is_outdated(submission, penalty, entry.score):
            status = "due_date_changed"
        trusted = status in ("graded", "missing")
        parts = {
            part: PartScore(
                score_of(grade) if trusted else None,
                points[part],
                grade.auto_score,
                grade.manual_score,
                grade.extra_credit or 0,
            )
            for part in points
            if (grade := entry.grades.get(part))
        }
        score = round(max(0, entry.score - penalty), 6) if trusted else None
        comments = {
            key: row.manual_comment for key, row in entry.comments.items() if row.manual_comment
        }
        return ExerciseScore(status, score, max_score, penalty, parts, comments, record)

    def _is_outdated(self, submission: Any, penalty: float, score: float) -> bool:
        if not (submission.timestamp and self._ledger.assignment.duedate):
            return False
        if not self._ledger.seconds_late(submission):
            return bool(penalty)
        due = self._ledger.penalty(submission, score)
        return due is not None and bool(due) != bool(penalty)


def _stock_state(found: Found | None, autograded: Path, entry: NotebookRows | None) -> str:
    """Stock nbgrader keeps no record, so compare its copy of the answers with the submitted."""
    if found is None:
        return "graded" if entry and entry.score else "missing"
    if found.notebook is None:
        return "unreadable"
    try:
        graded = read_notebook(autograded)
    except (OSError, UnreadableNotebook):
        # It gives 0 to a file that it did not recognise, and other scores may be of earlier work.
        grades = entry.grades.values() if entry else ()
        by_hand = any(grade.manual_score is not None for grade in grades)
        unchecked = any(grade.auto_score and grade.manual_score is None for grade in grades)
        return "graded" if by_hand and not unchecked else "not_graded"
    answers = entry.comments if entry else {}
    unchanged = _answers(graded, answers) == _answers(found.notebook, answers)
    return "graded" if unchanged else "work_changed"


def _answers(notebook: Notebook, grade_ids: Collection[str]) -> list[str]:
    return [cell.source for cell in notebook.cells if cell.grade_id in grade_ids]
