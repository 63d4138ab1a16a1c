from pathlib import Path
from typing import Annotated

import typer

from loopgrader.commands.options import Edition
from looplab.i18n import _, in_edition


def workspace(
    directory: Annotated[Path, typer.Argument(help="Where the workspace goes.", file_okay=False)],
    edition: Annotated[Edition, typer.Option(help="The student's language.")] = Edition["en"],
) -> None:
    """Lay a student's workspace, to take the course yourself, or update it and keep your work."""
    from loopgrader.building.handout import lay_workspace
    from looplab.views.notices import laid_notices, notices_text

    with in_edition(edition.value):
        news = laid_notices(lay_workspace(directory, edition.value))
        ready = _("The workspace is ready in {folder}.").format(folder=directory)
        typer.echo(notices_text([*news, ("good", ready)]))
