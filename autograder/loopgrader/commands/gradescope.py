from pathlib import Path
from typing import Annotated

import typer

from loopgrader.commands.release import echo_release
from loopgrader.coursedir import Course


def gradescope(
    assignment: Annotated[str, typer.Argument(help="Such as unit1.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The zip to write.", dir_okay=False)
    ],
) -> None:
    """Pack an autograder for Gradescope, with this course's checks, secret and edition."""
    from loopgrader.building.release import release
    from loopgrader.gradescope.bundle import write_bundle

    course = Course.open()
    course.check_private_output(output, ".zip")
    echo_release(release(course, [assignment]))
    points = write_bundle(course, assignment, output)
    typer.echo(
        f"Wrote {output}. Upload it as the autograder of a programming assignment with {points:g} "
        "autograder points.\nIt holds the solutions and the hidden checks: keep it from students."
    )
