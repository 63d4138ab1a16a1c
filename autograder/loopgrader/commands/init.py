from pathlib import Path
from typing import Annotated

import typer

from loopgrader.commands.options import Edition


def init(
    directory: Annotated[Path, typer.Argument(help="Where the course goes.", file_okay=False)],
    edition: Annotated[
        Edition | None, typer.Option(help="The students' language. A new course defaults to en.")
    ] = None,
) -> None:
    """Make DIRECTORY an ordinary nbgrader course.

    Run again, it only adds what is missing: grades, submissions and your edits stay.
    """
    from loopgrader.building.init import init_course

    course, kept = init_course(directory, edition and edition.value)
    for name in kept:
        typer.echo(f"Kept your version of {name}")
    typer.echo(f"The course is ready in {directory}: {', '.join(course.syllabus.assignments)}.")
    typer.echo("Next, inside it: loopgrader handout handout.zip")
