"""What was seen during one call into the student's process, read from the observer's reply."""

from dataclasses import dataclass
from typing import Any

from looplab.checking import wire
from looplab.checking.diagnosis import diagnose
from looplab.checking.mistakes import Mistake
from looplab.checking.results import StudentError
from looplab.trace import Message, ToolCall, Trace
from looplab.typed_json import typed


@dataclass(frozen=True)
class Sent:
    """One request to the model."""

    messages: Trace
    tools: dict[str, dict[str, Any]]
    """By name, each with its `description` and `parameters`."""
    schema: dict[str, Any] | None


@dataclass(frozen=True)
class Run:
    asked: str = ""
    value: Any = None
    error: StudentError | None = None
    sent: tuple[Sent, ...] = ()
    path: tuple[str, ...] = ()
    """The graph nodes that ran, in order."""
    tool_runs: tuple[ToolCall, ...] = ()
    printed: str = ""
    recursion_limit: int | None = None
    """The limit of the graph's run in which the model was last called."""
    clues: tuple[str, ...] = ()
    """What was noticed along the way, such as `create_agent` if that is what called the model."""

    @property
    def trace(self) -> Trace:
        """The messages that came back or, failing that, the last ones that the model was sent."""
        messages = self.value.get("messages") if isinstance(self.value, dict) else self.value
        if isinstance(messages, list) and messages and all(type(m) is Message for m in messages):
            return tuple(messages)
        return self.sent[-1].messages if self.sent else ()

    @property
    def interrupts(self) -> list[Any]:
        """The values that a paused graph is asking about."""
        pauses = self.value.get("__interrupt__", ()) if isinstance(self.value, dict) else ()
        return [pause.fields["value"] for pause in pauses]

    @property
    def mistake(self) -> Mistake | None:
        return diagnose(self.error, [sent.messages for sent in self.sent]) if self.error else None


def read_reply(reply: Any, asked: str) -> Run:
    """Validated, since the student's process may send anything."""
    messages = [wire.decode(message) for message in reply["messages"]]
    sent = [{**one, "messages": [messages[at] for at in one["messages"]]} for one in reply["sent"]]
    tool_runs = [{**one, "args": wire.decode(one["args"])} for one in reply["tool_runs"]]
    decoded = {"value": wire.decode(reply["value"]), "sent": sent, "tool_runs": tool_runs}
    return typed(Run).validate_python({**reply, **decoded, "asked": asked})
