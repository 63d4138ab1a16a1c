"""Remember which cells failed, so that a missing name can be traced to its cause."""

import re
from typing import Any

_failures: dict[str, tuple[str, BaseException]] = {}


def watch(shell: Any) -> None:
    """Follow an IPython shell's cells. Asking twice changes nothing."""
    shell.events.register("post_run_cell", _after_cell)


def _after_cell(result: Any) -> None:
    if result is not None and result.info is not None:
        error = result.error_before_exec or result.error_in_exec
        note_cell(result.info.cell_id or result.info.raw_cell, result.info.raw_cell, error)


def note_cell(cell_id: str, source: str, error: BaseException | None) -> None:
    _failures.pop(cell_id, None)
    if error is not None:
        _failures[cell_id] = (source, error)


def forget_failures() -> None:
    _failures.clear()


def failure_behind(name: str) -> BaseException | None:
    """The error of the latest failed cell that was meant to define `name`."""
    word = re.escape(name)
    definition = rf"\b(def|class|import)\b[^\n(#]*\b{word}\b|^{word}\s*[:=]"
    # An untouched starter holds no definition yet, only a comment that asks for one.
    request = rf"(?s)#[^\n]*\b{word}\b.*\nraise NotImplementedError"
    for source, error in reversed(_failures.values()):
        if re.search(definition, source, re.MULTILINE) or re.search(request, source):
            return error
    return None
