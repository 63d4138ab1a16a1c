"""Run a notebook's cells as Jupyter would, without the cost of a kernel."""

from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from looplab.checking import cells
from looplab.checking.observer import Observer


class CellRunner:
    """One notebook's namespace. IPython allows one shell a process, so use a process for each."""

    def __init__(self) -> None:
        config = Config({"HistoryManager": {"enabled": False}})
        self._shell: Any = InteractiveShell.instance(config=config)
        cells.watch(self._shell)
        self.observer = Observer(self._shell.user_ns)

    def run(self, source: str) -> None:
        """Run one cell. An error in it is remembered for the checks, and not raised."""
        self._shell.run_cell(source)
