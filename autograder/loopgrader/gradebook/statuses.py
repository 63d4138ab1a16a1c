"""Whether an exercise's stored results still describe the work and the checks."""

from collections.abc import Collection
from pathlib import Path

from loopgrader.coursedir import Course
from loopgrader.exercises import checks_digest, whole_digest
from loopgrader.gradebook.ledger import NotebookRows
from loopgrader.submissions.recogniser import Recogniser
from loopgrader.submissions.record import NotebookRecord, Record
from loopgrader.submissions.timestamps import EXAMPLE
from loopgrader.submissions.work import Found, find_work, work_digest
from looplab.notebooks.companions import CHECKS
from looplab.notebooks.reader import Notebook, UnreadableNotebook, read_notebook

_BY_HAND = "give each of its test cells a manual score in Formgrader"
STATUSES = {
    "graded": "The score can be trusted.",
    "no_submission": "Nothing was handed in.",
    "not_graded": "Not graded yet, or its loopgrader.json is damaged. Run `loopgrader grade`.",
    "work_changed": "The work has changed since it was graded. Run `loopgrader grade`.",
    "checks_changed": "The checks have changed since it was graded. Run `loopgrader grade`.",
    "no_notebook": (
        "No file is an exercise of this assignment. Ask for the right files, or give every test "
        "cell of an exercise a manual score in Formgrader."
    ),
    "unreadable": (
        f"A file cannot be read. Ask for it again, or {_BY_HAND}. If you asked for such files, "
        "name them under `also_handed_in` in course.toml."
    ),
    "timed_out": f"A notebook ran out of time. Raise --time-limit, or {_BY_HAND}.",
    "missing_package": (
        "An answer imports what is not here. Install the package or ask for the student's file, "
        f"and grade again; or {_BY_HAND}."
    ),
    "missing_file": (
        "An answer needs a file or an environment variable that is not here. Ask for it and grade "
        f"again, or {_BY_HAND}."
    ),
    "disk_full": "The disk that holds temporary files was full. Make room, and grade again.",
    "access_denied": (
        "An answer needs the network, another program or a file outside its folder. Read it, and "
        f"{_BY_HAND}."
    ),
    "grader_error": f"A check or the grader failed. Mend it and grade again, or {_BY_HAND}.",
    "bad_timestamp": f"timestamp.txt is unclear. Write it like {EXAMPLE}.",
    "time_unknown": (
        "Late work has a penalty, and nothing says when this came. Import the download again with "
        f"--sheet and --timezone, or put a timestamp.txt like {EXAMPLE} beside the work."
    ),
    "draft": (
        "Moodle has it as a draft that was not submitted. Import again once it is, or with "
        "--accept-drafts."
    ),
    "needs_manual_grade": "A manually graded cell has no score yet. Give it one in Formgrader.",
    "manual_score_outdated": (
        "A manual score was given to an earlier file. In Formgrader, clear it, change it, or "
        "press Resolve to keep it."
    ),
}
STALE = ("not_graded", "work_changed", "checks_changed")
"""Grading again ends these."""


def unconfirmed(record: NotebookRecord | None, rows: NotebookRows | None) -> dict[str, float]:
    """The manual scores for an earlier file that the instructor has not come back to."""
    return {
        part: score
        for part, score in (record.unconfirmed if record else {}).items()
        if rows and (grade := rows.grades.get(part))
        if grade.manual_score == score and grade.needs_manual_grade
    }


class Freshness:
    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment
        self._checks = {
            exercise: (checks_digest(course, exercise), whole_digest(course, exercise))
            for exercise in course.assignment(assignment).exercises
        }
        self._recogniser = Recogniser(course)

    def states(
        self, student: str, entries: dict[str, NotebookRows], record: Record | None
    ) -> dict[str, str]:
        """Each exercise's status, before the instructor's manual scores are considered."""
        folder = self._course.submitted(student, self._assignment)
        if record and not record.work_digest:
            return dict.fromkeys(self._checks, "not_graded")
        # With no folder, the work was archived after grading, or scores were entered by hand.
        is_same = not folder.is_dir() or (record and record.work_digest == work_digest(folder))
        found = None if is_same else find_work(folder, self._checks, self._recogniser).found
        if record is None:
            autograded = self._course.autograded(student, self._assignment)
            return {
                name: "graded"
                if found is None
                else self._stock_state(name, found.get(name), autograded, entries.get(name))
                for name in self._checks
            }
        states = {}
        for name in self._checks:
            notebook = record.notebooks.get(name)
            if notebook and found is not None and not _is_of(notebook, found.get(name)):
                states[name] = "work_changed"
            else:
                states[name] = self._recorded_state(notebook, entries.get(name))
        return states

    def _recorded_state(self, record: NotebookRecord | None, rows: NotebookRows | None) -> str:
        if record is None or rows is None:
            return "not_graded"
        is_scored = record.score is not None and record.checks_digest
        if is_scored and record.checks_digest not in self._checks[record.exercise]:
            return "checks_changed"
        # A run that was killed may have written the record and not the gradebook.
        for part in {result.part for result in record.results} or rows.grades:
            grade = rows.grades.get(part)
            allowed = (0, None) if record.status == "missing" else (record.part_score(part),)
            if grade is None or grade.auto_score not in allowed:
                return "not_graded"
        return record.status

    def _stock_state(
        self, name: str, found: Found | None, autograded: Path, rows: NotebookRows | None
    ) -> str:
        """Stock nbgrader keeps no record, so compare its copies with the originals."""
        if found is None:
            grades = rows.grades.values() if rows else ()
            if any(grade.auto_score and grade.manual_score is None for grade in grades):
                return "work_changed"
            return "graded" if rows and rows.score else "missing"
        if found.notebook is None:
            return "unreadable"
        try:
            graded = read_notebook(autograded / f"{name}.ipynb")
        except (OSError, UnreadableNotebook):
            # It gives 0 to a file that it did not recognise. Other scores may be of earlier work.
            grades = rows.grades.values() if rows else ()
            by_hand = any(grade.manual_score is not None for grade in grades)
            unchecked = any(grade.auto_score and grade.manual_score is None for grade in grades)
            return "graded" if by_hand and not unchecked else "not_graded"
        answers = rows.comments if rows else {}
        if _answers(graded, answers) != _answers(found.notebook, answers):
            return "work_changed"
        used = autograded / CHECKS / f"{name}.py"
        if not used.is_file():  # These are loopgrader's results, and their record is gone.
            return "not_graded"
        is_same = used.read_bytes() == self._course.visible_checks(name).read_bytes()
        return "graded" if is_same else "checks_changed"


def _is_of(record: NotebookRecord, found: Found | None) -> bool:
    if found is None:
        return record.status == "missing"
    if found.notebook is None:
        return record.status == "unreadable"
    return record.file_digest == found.digest


def _answers(notebook: Notebook, grade_ids: Collection[str]) -> list[str]:
    return [cell.source for cell in notebook.cells if cell.grade_id in grade_ids]
