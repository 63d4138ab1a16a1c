"""Spare the libraries work whose result is known, in a process that only runs notebooks.

Nothing here changes what a student's code sees, or the thread that it runs in. A shortcut whose
private name is gone from a later release is left out.
"""

import dis
import importlib
import inspect
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextvars import copy_context
from functools import lru_cache
from types import MethodType, SimpleNamespace
from typing import Any

from langchain_core.runnables.config import ContextThreadPoolExecutor
from langgraph.checkpoint.memory import InMemorySaver

from looplab.checking.props import StandInTool

# They read a function's signature on every call of a tool or a model.
_INSPECTIONS = {
    "_signature_parameters": ("tools.base", "tools.structured", "language_models.chat_models"),
    "_get_runnable_config_param": ("tools.base", "tools.structured"),
}
_REMEMBERED = 512


def take_shortcuts() -> None:
    for name, users in _INSPECTIONS.items():
        modules = [_library(f"langchain_core.{user}") for user in users]
        for module in (module for module in modules if hasattr(module, name)):
            setattr(module, name, _by_function(getattr(module, name)))
    # Compiling a graph disassembles each node, to look for subgraphs.
    graph_tools = _library("langgraph.pregel._utils")
    if getattr(graph_tools, "dis", None) is dis:
        listing = lru_cache(_REMEMBERED)(lambda code: tuple(dis.get_instructions(code)))
        graph_tools.dis = SimpleNamespace(**{**vars(dis), "get_instructions": listing})
    _skip_needless_threads(ContextThreadPoolExecutor)


def _library(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        return None


def _by_function(inspection: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Every object has its own bound method, and they all have one signature."""
    plain = lru_cache(_REMEMBERED)(inspection)
    bound = lru_cache(_REMEMBERED)(lambda function: inspection(MethodType(function, object())))

    def remembered(target: Any) -> Any:
        if inspect.ismethod(target) and inspect.isfunction(target.__func__):
            return bound(target.__func__)
        return plain(target) if inspect.isfunction(target) else inspection(target)

    return remembered


class _AtOnce(Executor):
    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.set_result(copy_context().run(function, *args, **kwargs))
        except BaseException as error:
            future.set_exception(error)
        return future


def _skip_needless_threads(pool: Any) -> None:
    """A checkpoint in memory and a stand-in tool wait for nothing, and threads are dear."""
    submit, map_, at_once = pool.submit, pool.map, _AtOnce()

    def submitting(self: Any, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        if args and _saves_to_memory(args[0]):
            return at_once.submit(function, *args, **kwargs)
        return submit(self, function, *args, **kwargs)

    def mapping(self: Any, function: Any, /, *items: Any, **options: Any) -> Iterator[Any]:
        if _runs_only_stand_ins(function):
            return at_once.map(function, *items, **options)
        return map_(self, function, *items, **options)  # type: ignore[no-any-return]

    pool.submit, pool.map = submitting, mapping


def _saves_to_memory(task: Any) -> bool:
    if not inspect.ismethod(task):
        return False
    is_of_the_loop = task == getattr(task.__self__, "_checkpointer_put_after_previous", None)
    saver = getattr(task.__self__, "checkpointer", None) if is_of_the_loop else task.__self__
    return type(saver) is InMemorySaver


def _runs_only_stand_ins(task: Any) -> bool:
    """A tool node with no middleware, which would be the student's code."""
    node = getattr(task, "__self__", None)
    tools = getattr(node, "tools_by_name", None)
    is_bare = getattr(node, "_wrap_tool_call", True) is None
    return bool(is_bare and tools and all(type(tool) is StandInTool for tool in tools.values()))
