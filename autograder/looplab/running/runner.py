"""Run a notebook's cells without the cost of a kernel.

One rule differs from Jupyter's: a statement that fails does not end its cell, so it costs only
what depends on it.
"""

import ast
import contextlib
import os
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import looplab
from looplab.checking import cells
from looplab.checking.observer import Observer, Printed
from looplab.checking.results import MAX_TEXT
from looplab.running.obstacles import Dependencies, FailedImports, Skipped, obstacle_in
from looplab.running.protocol import CellOutput

# These magics would run the whole cell as one statement.
_MEASURED = re.compile(r"\A(\s*)%%(?:time|prun)\b.*")
_UNSET = object()


@dataclass
class _Cell:
    """The cell that is running. Its statements are numbered from 0 as they start."""

    skip: Mapping[int, str]
    stop_at_errors: bool
    announce: Callable[[], None]
    started: int = 0
    failures: list[tuple[ast.stmt, BaseException]] = field(default_factory=list)
    went_on: bool = False


class CellRunner:
    """One notebook's namespace. IPython allows one shell a process, so use a process for each."""

    def __init__(self) -> None:
        config = Config({"HistoryManager": {"enabled": False}})
        config.DisplayFormatter.active_types = ["text/plain"]
        self._shell: Any = _Shell.instance(config=config, cache_size=0, colors="nocolor")
        self._own_names = set(self._shell.user_ns)
        self._shell.failed_imports = FailedImports(self._shell.user_ns)
        sys.meta_path.append(self._shell.failed_imports)
        # Whoever runs the cells also runs the checks, and their files are out of reach here.
        vars(looplab).update(check=_no_check, check_hidden=_no_check, hint=lambda *names: None)
        self.reset()

    def work_in(self, folder: str) -> None:
        """As in a kernel, its modules come after Python's own and before installed ones."""
        os.chdir(folder)
        self._shell.folder, self._shell.failed_imports.folder = folder, (folder,)
        installed = (n for n, entry in enumerate(sys.path) if entry.endswith("-packages"))
        sys.path.insert(next(installed, 0), folder)

    def observe_afresh(self) -> None:
        """Let go of the objects that earlier checks made."""
        self._observer = Observer(self._shell.user_ns)

    def observe(self, request: dict[str, Any]) -> dict[str, Any]:
        """The observer's reply to a check, with any obstacle that stood in the answer's way."""
        reply = self._observer(request)
        obstacle = self._shell.failed_imports.take() or obstacle_in(self._observer.raised)
        behind = self._shell.dependencies.obstacle_behind(request["target"].get("name", ""))
        return {**reply, "obstacle": obstacle or behind}

    def run(
        self,
        source: str,
        skip: Mapping[int, str] | None = None,
        stop_at_errors: bool = False,
        announce: Callable[[], None] = lambda: None,
    ) -> CellOutput:
        """Run one cell. An error in it is remembered for the checks, and not raised.

        `skip` gives statements by number, each with the code of its fault. `announce` is called
        before each statement but the first.
        """
        printed, before = Printed(), dict(self._shell.user_ns)
        cell = self._shell.cell = _Cell(skip or {}, stop_at_errors, announce)
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            result = self._shell.run_cell(source)
        errors = [error for _node, error in cell.failures]
        if not errors and result.error_before_exec:
            errors = [result.error_before_exec]
            cells.note_failure(source, errors[0])
        _note_failures(source, cell.failures)
        after = self._shell.user_ns
        names = (before.keys() | after.keys()) - self._own_names
        changed = tuple(n for n in names if before.get(n, _UNSET) is not after.get(n, _UNSET))
        if not errors:
            return CellOutput(printed.text, changed=changed)
        shown = errors[-1 if isinstance(errors[-1], MemoryError) else 0]
        return CellOutput(
            printed.text, type(shown).__name__, _message_of(shown), cell.went_on, changed
        )

    def reset(self) -> None:
        """Forget what cells have defined."""
        for name in self._shell.user_ns.keys() - self._own_names:
            del self._shell.user_ns[name]
        self._shell.dependencies = Dependencies(self._shell.user_ns)
        cells.forget_failures()
        self.observe_afresh()


class _Shell(InteractiveShell):
    folder = ""
    cell: _Cell
    dependencies: Dependencies
    failed_imports: FailedImports

    def transform_cell(self, raw_cell: str) -> str:
        raw_cell = _MEASURED.sub(r"\1", raw_cell)
        try:
            ast.parse(raw_cell)
        except (SyntaxError, ValueError):
            return str(super().transform_cell(raw_cell))  # type: ignore[no-untyped-call]
        return raw_cell  # plain Python needs none of IPython's slow tokenizing

    async def run_ast_nodes(
        self,
        nodelist: list[ast.stmt],
        cell_name: str,
        interactivity: str = "last_expr",
        compiler: Any = compile,
        result: Any = None,
    ) -> bool:
        """Also reached from a magic that runs its body as a cell, such as `%%capture`."""
        cell = self.cell
        for node in nodelist:
            number, cell.started = cell.started, cell.started + 1
            if number:
                cell.announce()
            error: BaseException | None
            if number in cell.skip:
                error = Skipped(cell.skip[number])
            else:
                # Its listing of this folder may be older than a module that a cell just wrote.
                sys.path_importer_cache.pop(self.folder, None)
                shows = interactivity if node is nodelist[-1] else "none"
                result.error_before_exec = result.error_in_exec = None
                await super().run_ast_nodes([node], cell_name, shows, compiler, result)
                error = result.error_before_exec or result.error_in_exec
                cell.went_on |= bool(cell.failures) and error is None
            self.dependencies.add(node, self.failed_imports.take() or obstacle_in(error))
            if error is not None:
                cell.failures.append((node, error))
                if cell.stop_at_errors or isinstance(error, MemoryError):
                    break
        return bool(cell.failures)

    def system(self, cmd: str) -> None:
        """`!ls` and `%pip install` do nothing."""

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> list[str] | str:
        return [] if split else ""

    def reset(self, new_session: bool = True, aggressive: bool = False) -> None:
        """`%reset` does nothing: the student ran their cells again after it."""

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Formatting one takes longer than most notebooks do."""

    showsyntaxerror = showindentationerror = showtraceback

    def init_virtualenv(self) -> None:
        """The libraries are those of this process, whatever environment is active."""


def _note_failures(source: str, failures: list[tuple[ast.stmt, BaseException]]) -> None:
    """A starter's `raise` answers for its whole cell, unless a statement has its own failure."""
    for node, error in failures:
        if isinstance(node, ast.Raise) and isinstance(error, NotImplementedError):
            cells.note_failure(source, error)
    for node, error in failures:
        with contextlib.suppress(RecursionError):
            cells.note_failure(ast.unparse(node), error)


def _message_of(error: BaseException) -> str:
    try:
        return str(error)[:MAX_TEXT]
    except Exception:
        return ""


def _no_check(*names: str) -> float:
    return 0.0
