from pathlib import Path
from typing import Annotated

import typer

from loopgrader.commands.release import echo_release
from loopgrader.coursedir import Course
from looplab.errors import UserError


def handout(
    out: Annotated[Path | None, typer.Argument(help="The zip to write.", dir_okay=False)] = None,
    assignment: Annotated[
        list[str] | None,
        typer.Option(help="Only this assignment's exercises, and the lessons so far. Repeatable."),
    ] = None,
    exchange: Annotated[
        bool, typer.Option("--exchange", help="Put it in release/, for nbgrader's exchange.")
    ] = False,
) -> None:
    """Release, then pack what students get: lessons, exercises, visible checks and the kit."""
    from loopgrader.building.handout import write_for_the_exchange, write_handout

    if (out is None) != exchange:
        raise typer.BadParameter("Name the zip to write, such as handout.zip, or add --exchange.")
    course = Course.open()
    units = assignment or list(course.syllabus.assignments)
    if out is None:
        name, outcome = write_for_the_exchange(course, units)
        echo_release(outcome)
        typer.echo(f"Wrote {course.shown(course.release(name))}. Next:")
        typer.echo("\n".join(f"  nbgrader release_assignment {one}" for one in (name, *units)))
        return
    if out.suffix.lower() != ".zip":
        raise UserError(f"The handout is a zip file, so its name must end in .zip, unlike {out}.")
    echo_release(write_handout(course, out, units))
    typer.echo(f"Wrote {out}. Its README.md tells students how to start.")
