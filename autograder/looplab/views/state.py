"""A graph's state, frozen at one moment in a form that is the same on every run."""

import re
from collections.abc import Mapping
from typing import Any

from langchain_core.messages import BaseMessage, RemoveMessage, convert_to_messages
from pydantic import BaseModel

from looplab.trace import Trace, trace_of
from looplab.views.markup import clip

LONGEST_VALUE = 400
WHOLE = "(value)"
"""Stands in for a key where there is only a value, as with LangGraph's functional API."""

State = dict[str, str | list[BaseMessage]]
"""Each key's value as text, except a conversation, which is drawn as one."""

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


def snapshot(state: Any) -> State:
    """Values become text at once, since a later node may change them in place."""
    if isinstance(state, BaseModel):
        state = dict(state)
    if not isinstance(state, Mapping):
        state = {WHOLE: state}
    elif state.keys() & {"__end__", "__return__"}:
        state = {WHOLE: next(iter(state.values()))}
    return {
        str(key): _conversation(key, value) or describe(value)
        for key, value in state.items()
        if key != "__interrupt__"
    }


def messages_in(state: State) -> Trace:
    lists = (value for value in state.values() if isinstance(value, list))
    return trace_of([message for messages in lists for message in messages])


def values_in(state: State) -> dict[str, str]:
    return {key: value for key, value in state.items() if isinstance(value, str)}


def describe(value: Any, longest: int = LONGEST_VALUE) -> str:
    """Like `repr`, without message ids, addresses or the changing order of a set."""
    return clip(_ADDRESS.sub("", _plain_repr(value, depth=6)), longest)


def _plain_repr(value: Any, depth: int) -> str:
    if depth == 0:
        return "…"
    if isinstance(value, RemoveMessage):
        return "RemoveMessage(…)"
    if isinstance(value, BaseMessage):
        return f"<{trace_of(value)[0]}>"
    if isinstance(value, dict):
        pairs = (f"{key!r}: {_plain_repr(item, depth - 1)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(_plain_repr(item, depth - 1) for item in value)}]"
    if isinstance(value, set) and value:
        return f"{{{', '.join(sorted(map(repr, value)))}}}"
    return repr(value)


def _conversation(key: Any, value: Any) -> list[BaseMessage]:
    items = value if isinstance(value, list) else [value]
    kinds = set(map(type, items))
    if RemoveMessage in kinds:
        return []
    if all(issubclass(kind, BaseMessage) for kind in kinds):
        return list(items)
    try:
        # A node may write ("ai", "Hello") or a dict, which add_messages converts.
        return convert_to_messages(items) if key == "messages" and str not in kinds else []
    except (NotImplementedError, ValueError):
        return []
