"""Errors in the student's cells: which line raised one, and which names it left undefined."""

import linecache
import re
import traceback
from typing import Any

from looplab.checking.results import MAX_TEXT, StudentError
from looplab.syntax import bound_names, parsed

_failures: dict[str, tuple[str, BaseException]] = {}


def watch(shell: Any) -> None:
    """Follow an IPython shell's cells. Asking twice changes nothing."""
    shell.events.register("post_run_cell", _after_cell)


def _after_cell(result: Any) -> None:
    if result is not None and result.info is not None:
        error = result.error_before_exec or result.error_in_exec
        note_failure(result.info.raw_cell, error, result.info.cell_id)


def note_failure(source: str, error: BaseException | None, cell_id: str | None = None) -> None:
    """How a cell or a statement ended, in place of how it ended before."""
    _failures.pop(cell_id or source, None)
    if error is not None:
        _failures[cell_id or source] = (source, error)


def forget_failures() -> None:
    _failures.clear()


def failure_behind(name: str) -> BaseException | None:
    """The error of the latest failed cell or statement that was meant to define `name`."""
    word = re.escape(name)
    definition = rf"\b(def|class|import)\b[^\n(#]*\b{word}\b|^{word}\s*[:=]"
    # An untouched starter holds no definition yet, only a comment that asks for one.
    signature = rf"{word}\b" if name[0].isupper() else rf"{word}\("
    request = rf"(?s)#[^\n]*\b{signature}.*\nraise NotImplementedError"
    for source, error in reversed(_failures.values()):
        if re.search(definition, source, re.MULTILINE) or re.search(request, source):
            return error
        if name in source and parsed(source) and name in bound_names(source):
            return error
    return None


def locate(error: BaseException, module: str, in_tool: bool = False) -> StudentError:
    """Describe an error at the last line that ran in this module, without library frames."""
    kind, message = type(error).__name__, str(error)[:MAX_TEXT]
    if isinstance(error, SyntaxError) and not in_tool and error.filename != "<string>":
        return StudentError(kind, error.msg, (error.text or "").strip(), error.lineno or 0)
    own_frames = [
        (frame.f_code, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") == module and frame.f_code.co_filename != "<string>"
    ]
    if not own_frames:
        return StudentError(kind, message, in_tool=in_tool)
    code, number = own_frames[-1]
    line = linecache.getline(code.co_filename, number).strip()[:MAX_TEXT]
    function = "" if code.co_name == "<module>" else code.co_name
    return StudentError(kind, message, line, number, function, in_tool)
