from pathlib import Path
from typing import Annotated

import typer

from loopgrader.commands.listing import echo_lists
from loopgrader.commands.release import echo_release
from loopgrader.coursedir import Course


def site(
    directory: Annotated[Path, typer.Argument(help="Where the site goes.", file_okay=False)],
    assignment: Annotated[
        list[str] | None, typer.Option(help="Include only this assignment's exercises. Repeatable.")
    ] = None,
) -> None:
    """Release, then build the handout as a static website that runs in a student's browser."""
    from loopgrader.website.site import write_site

    course = Course.open()
    outcome, missing = write_site(
        course, directory, assignment or list(course.syllabus.assignments)
    )
    echo_release(outcome)
    echo_lists({"Left out, since they have no build for a browser": missing})
    typer.echo(f"Wrote the site to {directory}. Put that folder on any static host. To try it:")
    typer.echo(f'  python -m http.server --bind 127.0.0.1 --directory "{directory}"')
