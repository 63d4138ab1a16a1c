"""What a check builds inside the student's process: stand-in tools, and calls of theirs."""

from itertools import count
from string import Template
from typing import Any

from langchain_core.tools import BaseTool, StructuredTool, tool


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
    return StructuredTool(name=name, description=description, args_schema=schema, func=respond)


def use_tool(candidate: Any, *values: Any) -> Any:
    """Call a tool as an agent would, and return the message that the model would be given."""
    # create_agent takes a plain function too, and wraps it in the same way.
    wrapped = candidate if isinstance(candidate, BaseTool) else tool(candidate)
    arguments = dict(zip(wrapped.args, values, strict=False))
    return wrapped.invoke({"type": "tool_call", "id": "1", "name": wrapped.name, "args": arguments})
