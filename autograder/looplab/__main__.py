"""The start page on a console: `python -m looplab [lab|check|pack]`."""

import argparse
import sys

from looplab.errors import UserError
from looplab.i18n import _
from looplab.imports import skip_iri_grammar
from looplab.views.present import present
from looplab.views.start import StartPage
from looplab.workspace.folder import Workspace
from looplab.workspace.lab import open_lab


def main(arguments: list[str] | None = None) -> int:
    # First, so that the help is in the workspace's language; outside one, the help still works.
    try:
        workspace: Workspace | UserError = Workspace.open()
    except UserError as error:
        workspace = error
    parser = argparse.ArgumentParser(
        "python -m looplab",
        description=_("With no command, show the course map and your progress."),
    )
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("lab", help=_("open the start page in JupyterLab, which gets any options"))
    commands.add_parser("check", help=_("check your saved notebooks afresh"))
    commands.add_parser("pack", help=_("pack one zip for each assignment, to upload"))
    parsed, options = parser.parse_known_args(arguments)
    if parsed.command != "lab":
        parser.parse_args(arguments)
    if isinstance(workspace, UserError):
        print(workspace, file=sys.stderr)
        return 2
    if parsed.command == "lab":
        skip_iri_grammar()
        open_lab(workspace, options)
        return 0
    page = StartPage(workspace)
    if parsed.command == "pack":
        page.pack()
        present({"text/plain": page.parcels_text() or page.text()})
        return int(not page.parcels or not all(parcel.notebooks for parcel in page.parcels))
    if parsed.command == "check":
        list(page.check())
    present({"text/plain": page.text()})
    return int(bool(page.faults))


if __name__ == "__main__":
    sys.exit(main())
