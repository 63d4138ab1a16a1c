"""Where the kernel lags behind the notebook that the student sees."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from looplab.checking import cells
from looplab.checking.mistakes import Mistake
from looplab.errors import UserError
from looplab.host import ipython_shell
from looplab.i18n import N_, _
from looplab.notebooks.reader import Cell
from looplab.notebooks.repair import part_checked_by
from looplab.syntax import defined_names
from looplab.workspace.folder import Workspace, read_saved

NOT_RUN = Mistake(
    "not_run",
    N_("Some cells above have not been run since the kernel started."),
    N_("Run the notebook from the top: choose Run → Run All Cells."),
)


def follow_kernel() -> None:
    if shell := ipython_shell():
        cells.watch(shell)
        with suppress(UserError, ValueError, LookupError):  # The start page tells of those.
            Workspace.open()


class CellsAbove:
    """The saved given and answer cells above one part's check."""

    def __init__(self, notebook: Path, part: str) -> None:
        self._cells: list[Cell] = []
        with suppress(UserError):
            above = takewhile(lambda c: part_checked_by(c) != part, read_saved(notebook).cells)
            self._cells = [cell for cell in above if cell.kind == "code" and cell.grade_id]
            self._saved_at = notebook.stat().st_mtime

    def need_running(self, defined: Collection[str]) -> bool:
        return any(
            not cells.last_run(cell.id, cell.source)
            and not defined_names(cell.source).issubset(defined)
            for cell in self._cells
        )

    def warnings(self) -> Iterator[str]:
        for cell in (cell for cell in self._cells if cell.marks.get("solution")):
            if (run := cells.last_run(cell.id, cell.source)) is None:
                continue
            if run.when < self._saved_at and run.source.strip() != cell.source.strip():
                yield _("An answer cell above has changed since it last ran. Run it again.")
            elif run.error and not isinstance(run.error, NotImplementedError):
                message = _("An answer cell above failed with `{error}` when it last ran.")
                yield message.format(error=type(run.error).__name__)
