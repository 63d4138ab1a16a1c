"""The start page on a console: `python -m looplab [lab|check|pack]`."""

import argparse
import sys
from collections.abc import Callable

from looplab.i18n import _
from looplab.views.present import present
from looplab.views.start import StartPage
from looplab.workspace.folder import Workspace, WorkspaceError


def main(arguments: list[str] | None = None) -> int:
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
    try:
        workspace = Workspace.open()
    except WorkspaceError as error:
        print(error, file=sys.stderr)
        return 2
    if parsed.command == "lab":
        return _open_lab(workspace, options)
    page = StartPage(workspace)
    if parsed.command == "pack":
        page.pack()
        present({"text/plain": page.parcels_text() or page.text()})
        return int(not page.parcels or not all(parcel.notebooks for parcel in page.parcels))
    if parsed.command == "check":
        list(page.check())
    present({"text/plain": page.text()})
    return int(bool(page.faults))


def _open_lab(workspace: Workspace, options: list[str]) -> int:
    from jupyterlab.labapp import LabApp

    opening = "--LabApp.default_url=/lab/tree/start.ipynb"
    launch: Callable[[list[str]], None] = LabApp.launch_instance
    launch([f"--ServerApp.root_dir={workspace.root}", opening, *options])
    return 0


if __name__ == "__main__":
    sys.exit(main())
