"""What a check builds inside the student's process: stand-ins, and calls of theirs."""

import builtins
from itertools import count
from string import Template
from typing import Any

from langchain_core.tools import BaseTool, StructuredTool, tool
from langgraph.types import Command
from pydantic import RootModel, create_model

_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool}
_MOST_REMEMBERED = 32
_tools: dict[int, tuple[BaseTool, list[str], Any]] = {}


class StandInTool(StructuredTool):
    def get_input_schema(self, config: Any = None) -> Any:
        """For a JSON schema, LangChain would build a model that says nothing, for each name."""
        return RootModel if isinstance(self.args_schema, dict) else super().get_input_schema(config)

    def run(self, tool_input: Any, *args: Any, **kwargs: Any) -> Any:
        """Take a bare string as `@tool` would; a JSON schema alone refuses it."""
        if isinstance(tool_input, str):
            tool_input = dict(zip(self.args, [tool_input], strict=False))
        return super().run(tool_input, *args, **kwargs)


def stand_in_tool(
    name: str, description: str, parameters: dict[str, str], results: list[Any], typed: bool = False
) -> BaseTool:
    """A tool that gives `results` in turn and then repeats the last one."""
    call_numbers = count()

    def respond(**arguments: Any) -> Any:
        result = results[min(next(call_numbers), len(results) - 1)]
        if isinstance(result, dict):
            raise getattr(builtins, result.get("kind", "RuntimeError"))(result["error"])
        return Template(result).safe_substitute(arguments) if isinstance(result, str) else result

    # A JSON schema costs far less to build than a Pydantic model.
    schema: Any = {
        "type": "object",
        "properties": {key: {"type": kind} for key, kind in parameters.items()},
        "required": list(parameters),
    }
    if typed:
        fields: dict[str, Any] = {key: _TYPES[kind] for key, kind in parameters.items()}
        schema = create_model(name, **fields)
    return StandInTool(name=name, description=description, args_schema=schema, func=respond)


def stand_in_tools(names: list[str], parameters: dict[str, str], result: str) -> list[BaseTool]:
    return [stand_in_tool(name, name, parameters, [result]) for name in names]


def attribute_of_each(objects: list[Any], attribute: str) -> list[Any]:
    return [getattr(one, attribute) for one in objects]


def resume(graph: Any, value: Any, config: dict[str, Any], **options: Any) -> Any:
    return graph.invoke(Command(resume=value), config, **options)


def defined(source: str, name: str) -> Any:
    """What this source defines, apart from the notebook's names."""
    namespace = {"__name__": __name__}
    exec(f"from __future__ import annotations\n{source}", namespace)
    return namespace[name]


def use_tool(candidate: Any, *values: Any) -> Any:
    """Call a tool as an agent would, and return the message that the model would be given."""
    if candidate is None:
        return None
    wrapped, parameters = _as_tool(candidate)
    arguments = dict(zip(parameters, values, strict=False))
    return wrapped.invoke({"type": "tool_call", "id": "1", "name": wrapped.name, "args": arguments})


def _as_tool(candidate: Any) -> tuple[BaseTool, list[str]]:
    """Remembered, because building a tool's schema costs ten times as much as calling it."""
    if id(candidate) not in _tools:
        # create_agent takes a plain function too, and wraps it in the same way.
        wrapped = candidate if isinstance(candidate, BaseTool) else tool(candidate)
        if len(_tools) >= _MOST_REMEMBERED:
            _tools.clear()
        # The candidate is kept too, so that nothing else can take its id.
        _tools[id(candidate)] = wrapped, list(wrapped.args), candidate
    return _tools[id(candidate)][:2]
