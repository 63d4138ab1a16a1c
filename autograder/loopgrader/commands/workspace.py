from pathlib import Path
from typing import Annotated

import typer

from loopgrader.commands.options import Edition


def workspace(
    directory: Annotated[Path, typer.Argument(help="Where the workspace goes.", file_okay=False)],
    edition: Annotated[Edition, typer.Option(help="The student's language.")] = Edition["en"],
) -> None:
    """Lay a student's workspace, to take the course yourself. It never overwrites a file."""
    from loopgrader.building.handout import lay_workspace

    lay_workspace(directory, edition.value)
    typer.echo(f"The workspace is ready in {directory}.")
