"""Run a notebook's cells as Jupyter would, without the cost of a kernel."""

import ast
import contextlib
import re
from types import CodeType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import looplab
from looplab.checking import cells
from looplab.checking.observer import Observer, Printed
from looplab.checking.results import MAX_TEXT
from looplab.running.protocol import CellOutput

_TIMED = re.compile(r"\A(\s*)%%time[ \t]*$", re.MULTILINE)
_READS_THE_ENVIRONMENT = {"environ", "getenv", "dotenv_values"}


class CellRunner:
    """One notebook's namespace. IPython allows one shell a process, so use a process for each."""

    def __init__(self) -> None:
        config = Config({"HistoryManager": {"enabled": False}})
        config.DisplayFormatter.active_types = ["text/plain"]
        self._shell: Any = _Shell.instance(config=config, cache_size=0, colors="nocolor")
        self._own_names = set(self._shell.user_ns)
        cells.watch(self._shell)
        # Whoever runs the cells also runs the checks, and their files are out of reach here.
        vars(looplab).update(check=_no_check, check_hidden=_no_check, hint=lambda *names: None)
        self.observe_afresh()

    def observe_afresh(self) -> None:
        """Let go of the objects that earlier checks made."""
        self.observer = Observer(self._shell.user_ns)

    def run(self, source: str) -> CellOutput:
        """Run one cell. An error in it is remembered for the checks, and not raised."""
        printed = Printed()
        self._shell.forgiving = False
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            result = self._shell.run_cell(source)
        error = result.error_before_exec or result.error_in_exec
        if error is None:
            return CellOutput(printed.text)
        return CellOutput(printed.text, type(error).__name__, _message_of(error))

    def reset(self) -> None:
        """Forget what cells have defined."""
        for name in self._shell.user_ns.keys() - self._own_names:
            del self._shell.user_ns[name]
        cells.forget_failures()
        self.observe_afresh()


class _Shell(InteractiveShell):
    forgiving = False
    """Set once a statement has met something that is otherwise on the student's machine."""

    def transform_cell(self, raw_cell: str) -> str:
        raw_cell = _TIMED.sub(r"\1", raw_cell)  # the magic would run the cell as one statement
        try:
            ast.parse(raw_cell)
        except (SyntaxError, ValueError):
            return str(super().transform_cell(raw_cell))  # type: ignore[no-untyped-call]
        return raw_cell  # plain Python needs none of IPython's slow tokenizing

    async def run_code(
        self, code_obj: CodeType, result: Any = None, *, async_: bool = False
    ) -> bool:
        """Run one top-level statement, and say whether the cell stops here."""
        failed = await super().run_code(code_obj, result, async_=async_)  # type: ignore[no-untyped-call]
        self.forgiving |= not _READS_THE_ENVIRONMENT.isdisjoint(code_obj.co_names)
        if failed and result is not None:
            is_magic = "get_ipython" in code_obj.co_names
            self.forgiving |= is_magic or _is_about_the_machine(result.error_in_exec)
        return bool(failed) and not self.forgiving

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


def _is_about_the_machine(error: BaseException | None) -> bool:
    """No keyboard, no network, none of the student's other files or extra packages."""
    if isinstance(error, ModuleNotFoundError):
        # A module that our LangChain lacks is an outdated import, and fails for the student too.
        return not re.match(r"lang\w+\.", error.name or "")
    if isinstance(error, ImportError):  # as LangChain reports a provider's missing package
        return isinstance(error.__context__, ModuleNotFoundError)
    return isinstance(error, OSError | EOFError) or "ConnectionError" in type(error).__name__


def _message_of(error: BaseException) -> str:
    try:
        return str(error)[:MAX_TEXT]
    except Exception:
        return ""


def _no_check(*names: str) -> float:
    return 0.0
