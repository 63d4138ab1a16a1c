from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from looplab.errors import UserError

if TYPE_CHECKING:
    from loopgrader.coursedir import Course

_MARKER = ".demo"
_ASSIGNMENT = "unit1"
_OWN_PLACES = """
# The samples must not reach a real course through your own nbgrader settings.
c.CourseDirectory.db_url = "sqlite:///gradebook.db"
c.CourseDirectory.directory_structure = "{nbgrader_step}/{student_id}/{assignment_id}"
for step in ("source", "release", "submitted", "autograded", "feedback"):
    c.CourseDirectory[f"{step}_directory"] = step
"""


def demo(
    directory: Annotated[
        Path, typer.Argument(help="A new folder, or one from an earlier demo.", file_okay=False)
    ] = Path("demo"),
) -> None:
    """Make a course with a sample class in DIRECTORY, grade it, and write its pages."""
    from loopgrader.commands.grade_progress import grade_with_progress
    from loopgrader.grading.grader import Options
    from looplab.running.launchers import CannotConfine

    course = _sample_course(directory)
    try:
        scores, summary = grade_with_progress(course, _ASSIGNMENT, Options())
    except CannotConfine:
        if (directory / _MARKER).read_text(encoding="utf-8") != _digest(course):
            raise  # Someone's real work may have been added.
        typer.echo(
            "This system cannot confine. The samples are the course's own, so they run free."
        )
        scores, summary = grade_with_progress(course, _ASSIGNMENT, Options(confined=False))

    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from loopgrader.pages.feedback import write_feedback
    from loopgrader.pages.report import write_report

    exercises = course.assignment(_ASSIGNMENT).exercises
    table = Table("student", "status", *(name[:2] for name in exercises), "score", box=None)
    for student in scores.values():
        points = [*(exercise.score for exercise in student.exercises.values()), student.score]
        table.add_row(
            Text(student.id), student.status, *("" if p is None else f"{p:g}" for p in points)
        )
    Console().print(table)
    typer.echo(f"\n{summary}\n")
    pages = write_feedback(course, _ASSIGNMENT, scores)
    write_report(course, _ASSIGNMENT, scores, course.report(_ASSIGNMENT))
    weakest = min(pages, key=lambda student: scores[student].score or scores[student].max_score)
    typer.echo(f"The class report:      {course.report(_ASSIGNMENT).as_uri()}")
    typer.echo(f"A student's feedback:  {pages[weakest].as_uri()}")


def _sample_course(directory: Path) -> "Course":
    from loopgrader.building.init import init_course
    from loopgrader.samples import write_sample_class
    from looplab.running.launchers import CAN_FORK

    marker = directory / _MARKER
    if not marker.exists() and directory.exists() and any(directory.iterdir()):
        raise UserError(f"{directory} holds other files. Name a new or empty folder for the demo.")
    directory.mkdir(parents=True, exist_ok=True)
    marker.touch()
    course, _kept = init_course(directory, settings=_OWN_PLACES)
    if not course.students_with_work():
        # Without fork, each student pays for starting Python and LangChain.
        write_sample_class(course, _ASSIGNMENT, 20 if CAN_FORK else 8, mishaps=True)
        marker.write_text(_digest(course), encoding="utf-8")
    return course


def _digest(course: "Course") -> str:
    from loopgrader.submissions.work import work_digest

    return work_digest(course.root / "submitted")
