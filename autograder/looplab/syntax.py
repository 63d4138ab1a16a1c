"""Look at a cell's code without running it."""

import ast
import re
import symtable
import threading
import warnings
from collections.abc import Iterator
from functools import lru_cache

MAX_PARSED = 100_000
# Before Python 3.11.8, two threads that parse at once can raise SystemError.
_ONE_PARSER = threading.Lock()
_FILE = "<submitted cell>"
_DEFINITION = re.compile(r"(?m)^(?:(?:async )?def +(\w+)|class +(\w+)|(\w+) *(?::[^=\n]+)?=(?!=))")


def parsed(source: str) -> ast.Module | None:
    """None for anything but plain Python of a usual size."""
    _silence_warnings()
    try:
        with _ONE_PARSER:
            return ast.parse(source, _FILE) if len(source) <= MAX_PARSED else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def line_span(statement: ast.stmt) -> slice:
    """The statement's place in a list of lines, with its decorators."""
    first = [*getattr(statement, "decorator_list", ()), statement][0]
    return slice(first.lineno - 1, statement.end_lineno)


def defined_names(source: str) -> set[str]:
    """What the cell defines or assigns at its top level, even if it has a syntax error."""
    return {"".join(groups) for groups in _DEFINITION.findall(source)}


def bound_names(source: str) -> set[str]:
    """Every global name that the cell may set, by importing too."""
    table = _table(source)
    if table is None:
        return _words(source)
    return {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}


@lru_cache(maxsize=256)  # A class has the same given cells over and over.
def needed_names(source: str) -> frozenset[str]:
    """The global names that the cell reads and does not import itself."""
    table = _table(source)
    if table is None:
        return frozenset(_words(source))
    read = {s.get_name() for s in _symbols(table) if s.is_referenced() and s.is_global()}
    return frozenset(read - {s.get_name() for s in table.get_symbols() if s.is_imported()})


def _table(source: str) -> symtable.SymbolTable | None:
    _silence_warnings()
    try:
        return symtable.symtable(source, _FILE, "exec") if len(source) <= MAX_PARSED else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    tables = [table]
    for each in tables:
        tables += each.get_children()
        yield from each.get_symbols()


def _words(source: str) -> set[str]:
    return set(re.findall(r"\w+", source))


def _silence_warnings() -> None:
    # A student's invalid escape is not for the instructor's terminal.
    warnings.filterwarnings("ignore", module=re.escape(_FILE))
