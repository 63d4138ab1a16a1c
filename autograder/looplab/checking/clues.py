"""Evidence that only the student's process has: the frames and objects behind an exception."""

import importlib
import inspect
import linecache
import re
import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from types import FrameType
from typing import Any

from looplab.checking.results import MAX_TEXT, StudentError

# Where LangChain and LangGraph keep their public names, from the most usual import to the least.
_HOMES = (
    *(f"langchain.{name}" for name in ("agents", "messages", "tools", "chat_models")),
    *(f"langchain.agents.{name}" for name in ("middleware", "structured_output")),
    *(f"langgraph.{name}" for name in ("graph", "types", "errors", "prebuilt", "runtime")),
    *(f"langgraph.{name}.memory" for name in ("checkpoint", "store")),
    *(f"langchain_core.{name}" for name in ("messages", "tools", "prompts", "output_parsers")),
    *(f"langchain_core.{name}" for name in ("runnables", "documents", "exceptions", "callbacks")),
    "pydantic",
    "langchain_openai",
)


def with_clues(
    located: StudentError, error: BaseException, called: Any, module: str
) -> StudentError:
    """Add the cause, where frames prove one, and a line of the student's where none was running."""
    frames = [frame for frame, _line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, ImportError) and (imports := _imports_now(error, module)):
        return replace(located, clue="moved_import", advice=imports)
    graph, node = _graph_in(frames), _failed_node(error)
    router = next(_locals_of(frames, "langgraph.graph._branch", "self"), None)
    suspects = [
        getattr(router, "path", None),
        node in _nodes(graph) and _nodes(graph)[node].runnable,
    ]
    if not located.line:
        located = _at_definition(located, [*suspects, called], module)
    return replace(located, clue=_clue(error, frames[-1], graph, node) if frames else "")


def _clue(error: BaseException, last: FrameType, graph: Any, node: str) -> str:
    raised_in = last.f_globals.get("__name__", "")
    if raised_in == "langgraph.graph._branch":
        routers = graph.builder.branches[node].values() if graph else ()
        is_ready_made = any(one.path.name == "tools_condition" for one in routers)
        return "tool_node_name" if is_ready_made and error.args == ("tools",) else "bad_route"
    if raised_in.endswith(".human_in_the_loop") and isinstance(error, TypeError | KeyError):
        return "not_decisions"
    if raised_in.endswith(".tool_node") and isinstance(last.f_locals.get("tool"), str):
        return "tool_as_text"
    if (returned := re.match(r"Expected dict, got (.*)", str(error))) and node in _nodes(graph):
        is_label = returned[1] in (*_nodes(graph), "__end__")
        return "node_returns_label" if is_label else "node_returns_no_patch"
    if (
        isinstance(error, KeyError)
        and node in _nodes(graph)
        and _is_hidden(error, last, graph, node)
    ):
        return "hidden_by_annotation"
    return ""


def _is_hidden(error: KeyError, last: FrameType, graph: Any, node: str) -> bool:
    """The graph has the key, and the schema that the failing function asked for has not."""
    readers = [(_nodes(graph)[node].runnable, _nodes(graph)[node].input_schema)]
    readers += [(one.path, one.input_schema) for one in graph.builder.branches[node].values()]
    key = error.args[0] if error.args and isinstance(error.args[0], str) else ""
    return key in graph.builder.channels and any(
        getattr(_function_of(reader), "__code__", None) is last.f_code
        and key not in graph.builder.schemas.get(schema, [key])
        for reader, schema in readers
    )


def _locals_of(frames: list[FrameType], module: str, name: str) -> Iterator[Any]:
    """From the innermost frame outwards."""
    for frame in reversed(frames):
        if frame.f_globals.get("__name__") == module and name in frame.f_locals:
            yield frame.f_locals[name]


def _graph_in(frames: list[FrameType]) -> Any:
    found = _locals_of(frames, "langgraph.pregel.main", "self")
    return next((graph for graph in found if hasattr(graph, "builder")), None)


def _nodes(graph: Any) -> dict[str, Any]:
    return graph.builder.nodes if graph else {}


def _failed_node(error: BaseException) -> str:
    task = re.search(r"During task with name '(.*?)'", str(getattr(error, "__notes__", "")))
    return task[1] if task else ""


def _function_of(candidate: Any) -> Callable[..., Any] | None:
    """A tool and a node keep theirs as `func`."""
    function = candidate if inspect.isfunction(candidate) else getattr(candidate, "func", None)
    return function if inspect.isfunction(function) else None


def _at_definition(located: StudentError, suspects: list[Any], module: str) -> StudentError:
    for function in filter(None, map(_function_of, suspects)):
        if function.__module__ == module:
            code = function.__code__
            line = linecache.getline(code.co_filename, code.co_firstlineno).strip()[:MAX_TEXT]
            return replace(located, line=line, line_number=code.co_firstlineno)
    return located


def _imports_now(error: ImportError, module: str) -> str:
    """The import that works today, if the installed libraries have every name that was wanted."""
    if not (error.name or "").startswith(("langchain", "langgraph")):
        return ""
    lines = []
    for name in _wanted_names(error, module):
        homes = (home for home in _HOMES if name in _public_names(home))
        if (home := next(homes, None)) is None:
            return ""
        lines.append(f"from {home} import {name}")
    return "\n".join(lines)


def _wanted_names(error: ImportError, module: str) -> list[str]:
    if missing := re.match(r"cannot import name '(\w+)'", str(error)):
        return [missing[1]]
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals.get("__name__") == module:
            source = "".join(linecache.getlines(frame.f_code.co_filename)[number - 1 :])
            names = re.match(r"\s*from \S+ import (\([^)]*\)|[^\n#;]*)", source)
            return re.findall(r"(?:^|[(,])\s*(\w+)", names[1]) if names else []
    return []


def _public_names(home: str) -> Any:
    module = importlib.import_module(home)
    return getattr(module, "__all__", None) or dir(module)
