from pathlib import Path
from typing import Annotated

import typer

from loopgrader.commands.release import echo_release
from loopgrader.coursedir import Course
from looplab.errors import UserError


def handout(
    out: Annotated[Path, typer.Argument(help="The zip to write.", dir_okay=False)],
    assignment: Annotated[
        list[str] | None, typer.Option(help="Include only this assignment's exercises. Repeatable.")
    ] = None,
) -> None:
    """Release, then pack what students get: lessons, exercises, visible checks and the kit."""
    from loopgrader.building.handout import write_handout

    course = Course.open()
    if out.suffix.lower() != ".zip":
        raise UserError(f"The handout is a zip file, so its name must end in .zip, unlike {out}.")
    echo_release(write_handout(course, out, assignment or list(course.syllabus.assignments)))
    typer.echo(f"Wrote {out}. Its README.md tells students how to start.")
