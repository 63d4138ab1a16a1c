"""A run's messages as plain data, which checks judge and views draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

Role = Literal["system", "human", "ai", "tool"]

_ROLE_OF_CLASS: dict[str, Role] = {
    "SystemMessage": "system",
    "HumanMessage": "human",
    "AIMessage": "ai",
    "ToolMessage": "tool",
}
_CLASS_OF_ROLE = {role: name for name, role in _ROLE_OF_CLASS.items()}
API_ROLES: dict[str, Role] = {
    "system": "system",
    "developer": "system",
    "user": "human",
    "assistant": "ai",
    "tool": "tool",
}


@dataclass(frozen=True)
class ToolCall:
    name: str
    args: dict[str, Any] = field(default_factory=dict)
    id: str = ""

    def __str__(self) -> str:
        arguments = ", ".join(f"{key}={value!r}" for key, value in self.args.items())
        return f"{self.name}({arguments})"


@dataclass(frozen=True)
class Message:
    role: Role
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    call_id: str = ""
    """On a tool result: the call that it answers."""
    name: str = ""
    """On a tool result: the tool's name."""
    failed: bool = False
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def class_name(self) -> str:
        return _CLASS_OF_ROLE[self.role]

    def __str__(self) -> str:
        body = " + ".join(map(str, self.calls)) or self.text
        return f"{self.class_name}: {body}"

    def __repr__(self) -> str:
        """As the LangChain message that it stands for, since students see it in a failed check."""
        calls = f", tool_calls=[{', '.join(map(str, self.calls))}]" if self.calls else ""
        return f"{self.class_name}(content={self.text!r}{calls})"


Trace = tuple[Message, ...]


def trace_of(source: Any) -> Trace:
    """Read an agent's result, a list of messages in any form LangChain takes, or one message."""
    items = items_of(source)
    return tuple(item if isinstance(item, Message) else _from_langchain(item) for item in items)


def items_of(source: Any) -> Sequence[Any]:
    if isinstance(source, Mapping) and "messages" in source:
        source = source["messages"]
    return source if isinstance(source, list | tuple) else [source]


def _from_langchain(item: Any) -> Message:
    # Imported late: the grader's judge reads traces without loading LangChain.
    from langchain_core.messages import BaseMessage, convert_to_messages

    message = item if isinstance(item, BaseMessage) else convert_to_messages([item])[0]
    fields = vars(message)  # a missing attribute is slow on a Pydantic model
    roles = (_ROLE_OF_CLASS.get(kind.__name__) for kind in type(message).__mro__)
    role: Role = next(filter(None, roles), API_ROLES.get(fields.get("role", ""), "human"))
    if role != "ai" and role != "tool":
        return Message(role, str(message.text))
    usage = fields.get("usage_metadata") or {}
    return Message(
        role=role,
        text=str(message.text),
        calls=tuple(
            ToolCall(call["name"], call["args"], call["id"] or "")
            for call in fields.get("tool_calls", ())
        ),
        call_id=fields.get("tool_call_id", ""),
        name=message.name or "",
        failed=fields.get("status") == "error",
        input_tokens=usage.get("input_tokens", 0),
        output_tokens=usage.get("output_tokens", 0),
    )


def to_langchain(message: Message) -> Any:
    from langchain_core import messages

    if message.role == "ai":
        calls = [{"name": call.name, "args": call.args, "id": call.id} for call in message.calls]
        return messages.AIMessage(message.text, tool_calls=calls)
    if message.role == "tool":
        return messages.ToolMessage(
            message.text,
            tool_call_id=message.call_id,
            name=message.name or None,
            status="error" if message.failed else "success",
        )
    return getattr(messages, message.class_name)(message.text)


def calls_in(trace: Trace) -> list[ToolCall]:
    return [call for message in trace for call in message.calls]
