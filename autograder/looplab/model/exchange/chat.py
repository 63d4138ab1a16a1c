"""A request and its reply as plain data, the same for `FakeModel` and for the endpoint."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple
from uuid import uuid4

from looplab.trace import Trace

Json = dict[str, Any]


class Result(NamedTuple):
    tool: str
    args: Json
    text: str


@dataclass
class Reply:
    text: str = ""
    calls: list[Json] = field(default_factory=list)
    finish_reason: str = "stop"
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def pieces(self) -> list[str]:
        """The chunks of its text in a stream: a word each, with the space before it."""
        return re.findall(r"\s*\S+|\s+", self.text)


@dataclass
class Chat:
    messages: Trace
    tools: list[Json] = field(default_factory=list)
    tool_choice: str = "auto"  # or "none", "required", or a tool's name
    response_format: Json | None = None
    model: str = ""
    max_tokens: int | None = None
    stop: Sequence[str] = ()
    parallel: bool = True

    @classmethod
    def from_options(cls, messages: Trace, options: Mapping[str, Any]) -> "Chat":
        """Read the options of a Chat Completions request."""
        choice = options.get("tool_choice") or "auto"
        stop = options.get("stop") or ()
        return cls(
            messages,
            tools=[tool["function"] for tool in options.get("tools") or ()],
            tool_choice=choice if isinstance(choice, str) else choice["function"]["name"],
            response_format=options.get("response_format"),
            model=options.get("model") or "",
            max_tokens=options.get("max_completion_tokens") or options.get("max_tokens"),
            stop=[stop] if isinstance(stop, str) else stop,
            parallel=options.get("parallel_tool_calls") is not False,
        )

    @cached_property
    def asked_at(self) -> int:
        """The position of the latest human message, or -1."""
        positions = reversed(range(len(self.messages)))
        return next((at for at in positions if self.messages[at].role == "human"), -1)

    @property
    def question(self) -> str:
        return self.messages[self.asked_at].text if self.asked_at >= 0 else ""

    @property
    def since_question(self) -> Trace:
        return self.messages[self.asked_at + 1 :]

    @cached_property
    def results(self) -> list[Result]:
        """What the tools gave since the question, in the order of their calls."""
        return _results(self.since_question)

    @property
    def previous_results(self) -> list[Result]:
        """What they gave for the question before."""
        before = self.messages[: max(self.asked_at, 0)]
        asked = max((at for at, one in enumerate(before) if one.role == "human"), default=0)
        return _results(before[asked:])

    @cached_property
    def id(self) -> str:
        # LangGraph replaces a message whose id it has seen, so each reply needs one of its own.
        return uuid4().hex

    def may_call(self, tool: Json) -> bool:
        return self.tool_choice in ("auto", "required", tool["name"])

    def tool(self, name: str) -> Json | None:
        return next((tool for tool in self.tools if tool["name"] == name), None)

    @cached_property
    def answer_tool(self) -> Json | None:
        """The tool that stands for a schema: the one forced by name, or one named like a class."""
        if self.tool_choice != "required":
            return self.tool(self.tool_choice)
        schemas = [
            tool
            for tool in self.tools
            if tool["name"][:1].isupper() or tool["name"].startswith("response_format")
        ]
        return schemas[-1] if schemas else self.tools[0] if len(self.tools) == 1 else None

    @property
    def wants_json(self) -> bool:
        return (self.response_format or {}).get("type") in ("json_schema", "json_object")

    @property
    def schema(self) -> Json | None:
        """The JSON schema that structured output asks for."""
        holder = (self.response_format or {}).get("json_schema") or self.answer_tool or {}
        return holder.get("schema", holder.get("parameters"))

    def deliver(self, data: Any) -> Reply:
        """Data the way the caller asked for it: as a tool call, or as JSON text."""
        if self.answer_tool and not self.wants_json:
            return Reply(calls=[{"name": self.answer_tool["name"], "args": data}])
        return Reply(json.dumps(data, ensure_ascii=False))


def _results(messages: Trace) -> list[Result]:
    results: list[Result] = []
    texts: dict[str, str] = {}
    for message in reversed(messages):
        if message.role == "tool":
            texts[message.call_id] = message.text
        for call in reversed(message.calls):
            results.append(Result(call.name, call.args, texts[call.id]))
    return results[::-1]


def parameters(tool: Json) -> dict[str, Json]:
    return tool.get("parameters", {}).get("properties") or {}
