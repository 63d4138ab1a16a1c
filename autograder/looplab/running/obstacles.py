"""Tell when the machine, and not the student, keeps an answer from working."""

import ast
import builtins
import errno
import socket
import sys
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from looplab.running.faults import TOO_SLOW
from looplab.running.protocol import Obstacle
from looplab.syntax import bound_names, needed_names

_FILLING = {"add", "append", "extend", "insert", "setdefault", "update"}


class Skipped(Exception):
    """Stands for a statement that hung or crashed. It carries that mistake's code."""


def obstacle_in(error: BaseException | None) -> Obstacle | None:
    for cause in _causes(error):
        match cause:
            case ModuleNotFoundError(name=str(name)) if _is_own_package(name):
                return Obstacle("missing_package", name)
            case OSError(errno=errno.ENOSPC | errno.EDQUOT):
                return Obstacle("disk_full")
            case Exception(sqlite_errorname="SQLITE_FULL"):  # type: ignore[misc]
                return Obstacle("disk_full")
            case FileNotFoundError():
                return Obstacle("missing_file")
            case KeyError() if _was_raised_in(cause, "os"):  # by `os.environ`
                return Obstacle("missing_file")
            case PermissionError() | OSError(errno=errno.ENETUNREACH) | socket.gaierror():
                return Obstacle("access_denied")
            case Skipped(args=(TOO_SLOW.code,)):
                return Obstacle("time")
    return None


def obstacle_in_call(error: BaseException | None) -> Obstacle | None:
    """To build a real model during a check is a mistake, whether or not its package is here."""
    obstacle = obstacle_in(error)
    return None if obstacle and obstacle.package.startswith("langchain_") else obstacle


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """Libraries wrap what went wrong in errors of their own."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _was_raised_in(error: BaseException, module: str) -> bool:
    frames = [frame for frame, _line in traceback.walk_tb(error.__traceback__)]
    return bool(frames) and frames[-1].f_globals.get("__name__") == module


def _is_own_package(module: str) -> bool:
    """A module that an installed package lacks is an outdated import, and fails everywhere."""
    parent = sys.modules.get(module.rpartition(".")[0])
    return getattr(parent, "__file__", None) is None


class FailedImports:
    """The last of the import system's finders, so it sees even what an `except` swallows."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.folder: tuple[str, ...] = ()
        """Where the student's own modules are, once that is known."""
        self._namespace = namespace
        self._latest: Obstacle | None = None

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        frame = sys._getframe(1)
        while frame.f_back and "importlib" in frame.f_code.co_filename:
            frame = frame.f_back
        # Libraries try optional imports all the time.
        is_students = frame.f_globals is self._namespace or frame.f_code.co_filename.startswith(
            self.folder
        )
        if is_students and _is_own_package(name):
            self._latest = Obstacle("missing_package", name)

    def take(self) -> Obstacle | None:
        latest, self._latest = self._latest, None
        return latest


@dataclass
class _Statement:
    node: ast.stmt
    obstacle: Obstacle | None

    @cached_property
    def needs(self) -> frozenset[str]:
        return needed_names(ast.unparse(self.node))

    @cached_property
    def sets(self) -> set[str]:
        """With the name whose object it may fill, as in `table.update(...)` or `table[k] = v`."""
        match self.node:
            case ast.ImportFrom(names=[ast.alias(name="*")]):
                return {"*"}
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                return {self.node.name}
        filled = (
            part.value.id
            for part in ast.walk(self.node)
            if isinstance(part, ast.Attribute | ast.Subscript) and isinstance(part.value, ast.Name)
            if isinstance(part.ctx, ast.Store) or getattr(part, "attr", "") in _FILLING
        )
        return bound_names(ast.unparse(self.node)).union(filled)


class Dependencies:
    """Every statement that has run. It costs nothing until one of them meets an obstacle."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self._statements: list[_Statement] = []
        self._any_obstacle = False

    def add(self, node: ast.stmt, obstacle: Obstacle | None) -> None:
        self._statements.append(_Statement(node, obstacle))
        self._any_obstacle |= obstacle is not None

    def obstacle_behind(self, name: str) -> Obstacle | None:
        """What held up the latest statement that sets this name, or any that this one needs."""
        names = [name] if self._any_obstacle else []
        for wanted in names:
            setters = [one for one in self._statements if wanted in one.sets]
            if not setters and wanted not in self._namespace and not hasattr(builtins, wanted):
                setters = [one for one in self._statements if "*" in one.sets and one.obstacle]
            if setters and setters[-1].obstacle:
                return setters[-1].obstacle
            names += sorted(setters[-1].needs.difference(names)) if setters else ()
        return None
