from typing import Annotated

import typer

from loopgrader.commands.listing import echo_lists
from loopgrader.commands.release import echo_release
from loopgrader.coursedir import Course

_JOBS = (
    "the statement and the solution",
    "visible checks and hints",
    "hidden checks",
    "known answers",
)


def new(
    exercise: Annotated[str, typer.Argument(metavar="ID", help="Such as 15_my_exercise.")],
    assignment: Annotated[str, typer.Option(metavar="NAME", help="One that course.toml has.")],
    lesson: Annotated[
        str | None, typer.Option(help="The lesson that prepares it. Default: the latest so far.")
    ] = None,
) -> None:
    """Add a small working exercise to the course, for you to edit."""
    from loopgrader.building.authoring import new_exercise

    course = Course.open()
    files, outcome = new_exercise(course, exercise, assignment, lesson)
    echo_release(outcome)
    listed = [f"{course.shown(file)}: {job}" for file, job in zip(files, _JOBS, strict=True)]
    echo_lists({f"Added {exercise} to {assignment}. Make it yours in": listed})
    typer.echo(f"Next, after each edit: loopgrader release, then loopgrader verify {exercise}")
