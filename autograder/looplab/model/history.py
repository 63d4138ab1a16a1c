"""The histories that a strict provider refuses. The model and the checks both ask here."""

from looplab.model.exchange.errors import ProviderError
from looplab.trace import Trace

_UNANSWERED = (
    "An assistant message with 'tool_calls' must be followed by tool messages responding to "
    "each 'tool_call_id'. The following tool_call_ids did not have response messages: {}"
)
_UNKNOWN = (
    "Invalid parameter: messages with role 'tool' must be a response to a preceding "
    "message with 'tool_calls'. The 'tool_call_id' '{}' was not found."
)
_DUPLICATE = "Invalid parameter: duplicate value for {}."


def validate(trace: Trace) -> None:
    if not trace:
        problem = "Invalid 'messages': empty array. Expected an array with minimum length 1."
        raise ProviderError(problem, "empty_messages")
    if fault := first_unpaired(trace):
        raise ProviderError(*fault[1:])


def first_unpaired(trace: Trace) -> tuple[int, str, str] | None:
    """Where calls and results stop pairing up, with a provider's message and code for it."""
    asked: list[str] = []
    waiting: list[str] = []
    for at, message in enumerate(trace):
        if message.role != "tool":
            if waiting:
                return at, _UNANSWERED.format(", ".join(waiting)), "unanswered_call"
            asked = [call.id for call in message.calls]
            waiting = asked.copy()
            if len(set(asked)) < len(asked):
                return at, _DUPLICATE.format("'id' in 'tool_calls'"), "duplicate_call"
        elif message.call_id in waiting:
            waiting.remove(message.call_id)
        elif message.call_id in asked:
            return at, _DUPLICATE.format(f"'tool_call_id' of '{message.call_id}'"), "duplicate_call"
        else:
            return at, _UNKNOWN.format(message.call_id), "unknown_call"
    if waiting:
        return len(trace), _UNANSWERED.format(", ".join(waiting)), "unanswered_call"
    return None
