"""The start page on a console: `python -m looplab [lab|check|pack|update]`."""

import argparse
import sys
from pathlib import Path

from looplab.errors import UserError
from looplab.host import print_safely
from looplab.i18n import _
from looplab.imports import skip_iri_grammar
from looplab.views.notices import notices_text
from looplab.views.start import StartPage, fault_notices
from looplab.workspace.environment import faults_of
from looplab.workspace.folder import Workspace
from looplab.workspace.lab import open_lab


def main(arguments: list[str] | None = None) -> int:
    # First, so that the help is in the workspace's language; outside one, the help still works.
    try:
        workspace: Workspace | UserError = Workspace.open()
    except UserError as error:
        workspace = error
    parser = _parser()
    parsed, options = parser.parse_known_args(arguments)
    if parsed.command != "lab":
        parser.parse_args(arguments)
    if isinstance(workspace, UserError):
        print(workspace, file=sys.stderr)
        return 2
    page = StartPage(workspace)
    if parsed.command == "update":
        return _update(page, parsed.handout)
    page.lay_out(restore=parsed.command == "lab")
    if parsed.command in ("lab", "pack") and page.news:
        print_safely(notices_text(page.news))
    if parsed.command == "lab":
        skip_iri_grammar()
        open_lab(page.workspace, options)
        return 0
    if parsed.command == "pack":
        page.pack()
        print_safely(page.parcels_text() or page.text())
        begun = [parcel for parcel in page.parcels if not parcel.is_untouched]
        return int(not begun or not all(parcel.exercises for parcel in begun))
    page.refresh(afresh=parsed.command == "check")
    print_safely(page.text())
    is_failing = parsed.command == "check" and any(p.is_failing for p in page.progress.values())
    return int(bool(page.faults) or is_failing)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m looplab",
        description=_("With no command, show the course map and your progress."),
    )
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("lab", help=_("open the start page in JupyterLab, which gets any options"))
    commands.add_parser("check", help=_("check your saved notebooks afresh"))
    commands.add_parser("pack", help=_("pack one zip for each assignment, to upload"))
    update = commands.add_parser("update", help=_("take in a newer handout, and keep your work"))
    update.add_argument("handout", type=Path, metavar="HANDOUT.zip")
    return parser


def _update(page: StartPage, handout: Path) -> int:
    try:
        page.update(handout, str(handout))
    except (UserError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    print_safely(notices_text([*page.news, *fault_notices(faults_of(page.workspace))]))
    return int(any(tone == "bad" for tone, _sentence in page.news))


if __name__ == "__main__":
    sys.exit(main())
