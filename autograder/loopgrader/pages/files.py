"""Where the pages are kept, and where the instructor's own files must not go."""

from pathlib import Path

from loopgrader.coursedir import Course
from loopgrader.errors import UserError

PAGE = "feedback.html"

_STUDENT_FOLDERS = {"feedback", "release", "source", "lessons", "submitted"}


def page_path(course: Course, assignment: str, student: str) -> Path:
    return course.feedback(student, assignment) / PAGE


def moodle_zip_path(course: Course, assignment: str) -> Path:
    return course.root / f"{assignment}-moodle-feedback.zip"


def report_path(course: Course, assignment: str) -> Path:
    return course.root / "reports" / f"{assignment}.html"


def discard_feedback(course: Course, assignment: str, student: str) -> None:
    """Remove this student's page, and the zip that holds a copy of it."""
    page_path(course, assignment, student).unlink(missing_ok=True)
    moodle_zip_path(course, assignment).unlink(missing_ok=True)


def check_private_output(course: Course, output: Path, suffix: str) -> None:
    """For a file that holds the whole class's grades, or the hidden checks."""
    if output.suffix.lower() != suffix:
        raise UserError(f"The name of this file must end in {suffix}, unlike {output}.")
    for folder in _STUDENT_FOLDERS:
        if output.resolve().is_relative_to((course.root / folder).resolve()):
            raise UserError(
                f"Files under {folder}/ can reach students, and this one is for you alone. "
                "Write it somewhere else."
            )
