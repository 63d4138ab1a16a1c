"""What a check builds inside the student's process: stand-in tools, and calls of theirs."""

from itertools import count
from string import Template
from typing import Any

from langchain_core.tools import BaseTool, StructuredTool, tool

_MOST_REMEMBERED = 32
_tools: dict[int, tuple[BaseTool, list[str], Any]] = {}


class StandInTool(StructuredTool):
    def run(self, tool_input: Any, *args: Any, **kwargs: Any) -> Any:
        """Take a bare string as `@tool` would; a JSON schema alone refuses it."""
        if isinstance(tool_input, str):
            tool_input = dict(zip(self.args, [tool_input], strict=False))
        return super().run(tool_input, *args, **kwargs)


def stand_in_tool(
    name: str, description: str, parameters: dict[str, str], results: list[Any]
) -> BaseTool:
    """A tool that gives `results` in turn and then repeats the last one."""
    call_numbers = count()

    def respond(**arguments: Any) -> str:
        result = results[min(next(call_numbers), len(results) - 1)]
        if isinstance(result, dict):
            raise RuntimeError(result["error"])
        return Template(result).safe_substitute(arguments)

    # A JSON schema costs far less to build than a Pydantic model.
    schema = {
        "type": "object",
        "properties": {key: {"type": kind} for key, kind in parameters.items()},
        "required": list(parameters),
    }
    return StandInTool(name=name, description=description, args_schema=schema, func=respond)


def use_tool(candidate: Any, *values: Any) -> Any:
    """Call a tool as an agent would, and return the message that the model would be given."""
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
