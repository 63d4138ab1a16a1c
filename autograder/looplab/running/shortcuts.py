"""Spare the libraries work whose result is known, in a process that only runs notebooks.

Nothing here changes what a student's code sees, or the thread that it runs in. A shortcut whose
private name is gone from a later release is left out.
"""

import importlib
import inspect
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import suppress
from contextvars import copy_context
from functools import cache, lru_cache
from types import MethodType, ModuleType, SimpleNamespace
from typing import Any

from langchain_core.runnables.config import ContextThreadPoolExecutor
from langgraph.checkpoint.memory import InMemorySaver

from looplab.checking.props import StandInTool

# They read a function's signature on every call of a tool or a model, or for every graph.
_INSPECTIONS = {
    "langchain_core.tools.base": ("_signature_parameters", "_get_runnable_config_param"),
    "langchain_core.tools.structured": ("_signature_parameters", "_get_runnable_config_param"),
    "langchain_core.language_models.chat_models": ("_signature_parameters",),
    "langgraph.graph.state": ("signature",),
    "langgraph.pregel._checkpoint": ("signature",),
}
_LIBRARIES = ("langchain.", "langgraph.")
_REMEMBERED = 512


@cache
def take_shortcuts() -> None:
    for module, names in _INSPECTIONS.items():
        for name in names:
            _replace(module, name, _by_function)
    _replace("langgraph._internal._runnable", "inspect", _with(signature=_by_function))
    # Compiling a graph disassembles each node, to look for subgraphs.
    _replace("langgraph.pregel._utils", "dis", _with(get_instructions=_by_items))
    _replace("langchain.agents.factory", "_resolve_schemas", _by_schemas)
    for module in ("langgraph.graph.state", "langgraph.graph._branch"):
        _replace(module, "get_type_hints", _for_library_classes)
    # `@tool` builds a whole model only to copy its fields into another.
    _replace("langchain_core.tools.base", "_SchemaConfig", _deferring)
    # Metadata is merged some ten times a step, and each time tested against the abstract class.
    _replace("langchain_core.runnables.config", "_merge_metadata_dicts", _plainly_if_unversioned)
    _skip_needless_threads(ContextThreadPoolExecutor)


def _replace(module: str, name: str, quicker: Callable[[Any], Any]) -> None:
    with suppress(ImportError, AttributeError):
        library = importlib.import_module(module)
        setattr(library, name, quicker(getattr(library, name)))


def _with(**quicker: Callable[[Any], Any]) -> Callable[[ModuleType], Any]:
    """A copy of a standard module, so that only the library that is given it sees the change."""
    return lambda module: SimpleNamespace(
        **vars(module) | {name: make(getattr(module, name)) for name, make in quicker.items()}
    )


def _by_items(listing: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lru_cache(_REMEMBERED)(lambda code: tuple(listing(code)))


def _by_schemas(merge: Callable[[Any], Any]) -> Callable[[Any], Any]:
    merged = lru_cache(_REMEMBERED)(lambda *schemas: merge(list(schemas)))
    return lambda schemas: merged(*schemas)


def _for_library_classes(hints: Callable[..., Any]) -> Callable[..., Any]:
    """A student's own class may name a type that a later cell defines anew."""
    known = lru_cache(_REMEMBERED)(hints)

    def remembered(target: Any, **options: Any) -> Any:
        is_fixed = isinstance(target, type) and target.__module__.startswith(_LIBRARIES)
        return dict(known(target, **options)) if is_fixed else hints(target, **options)

    return remembered


def _plainly_if_unversioned(merge: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def merged(base: Any, incoming: Any) -> Any:
        both = {**base, **incoming}
        return merge(base, incoming) if "lc_versions" in both else both

    return merged


def _deferring(config: type) -> type:
    return type(config.__name__, (config,), {"defer_build": True})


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
