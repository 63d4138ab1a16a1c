"""Refuse the histories that a strict provider refuses."""

from looplab.model import ProviderError
from looplab.trace import Trace


def validate(lines: Trace) -> None:
    if not lines:
        raise ProviderError(
            "Invalid 'messages': empty array. Expected an array with minimum length 1.",
            "empty_messages",
        )
    waiting: list[str] = []
    asked: list[str] = []
    for line in lines:
        if line.role != "tool":
            if waiting:
                raise _unanswered(waiting)
            asked = [call.id for call in line.calls]
            waiting = asked.copy()
            if len(asked) > 1 and len(set(asked)) < len(asked):
                raise ProviderError(
                    "Invalid parameter: duplicate value for 'id' in 'tool_calls'.", "duplicate_call"
                )
        elif line.call_id in waiting:
            waiting.remove(line.call_id)
        elif line.call_id in asked:
            raise ProviderError(
                f"Invalid parameter: duplicate value for 'tool_call_id' of '{line.call_id}'.",
                "duplicate_call",
            )
        else:
            raise ProviderError(
                "Invalid parameter: messages with role 'tool' must be a response to a preceding "
                f"message with 'tool_calls'. The 'tool_call_id' '{line.call_id}' was not found.",
                "unknown_call",
            )
    if waiting:
        raise _unanswered(waiting)


def _unanswered(ids: list[str]) -> ProviderError:
    return ProviderError(
        "An assistant message with 'tool_calls' must be followed by tool messages responding to "
        "each 'tool_call_id'. The following tool_call_ids did not have response messages: "
        + ", ".join(map(str, ids)),
        "unanswered_call",
    )
