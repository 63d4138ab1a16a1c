"""Values as JSON, for the trip between a check and the student's process."""

import dataclasses
import enum
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from looplab.trace import Message, trace_of
from looplab.typed_json import typed

MAX_DEPTH = 24
MAX_ITEMS = 50_000

_SCALARS = {str, int, float, bool, type(None)}
_SEQUENCES = (list, tuple, set)


@dataclass(frozen=True)
class Remote:
    """An object that stays in the student's process, such as an agent or a model."""

    id: int
    type_name: str
    fields: dict[str, Any] = field(default_factory=dict)
    """The contents of a record: a Pydantic model, a dataclass or a named tuple."""

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self.fields.items())
        return f"{self.type_name}({fields})"


def encode(value: Any, keep: Callable[[Any], int] | None = None) -> Any:
    """Turn a value into JSON data. `keep` stores what cannot travel and gives it a number."""
    items_left = MAX_ITEMS

    def walk(value: Any, depth: int) -> Any:
        nonlocal items_left
        items_left -= 1
        if depth > MAX_DEPTH or items_left < 0:
            raise ValueError("The value is too large or too deeply nested to check.")
        if type(value) in _SCALARS:
            return value
        if type(value) in _SEQUENCES:  # The usual cases come before the slower tests.
            return {type(value).__name__: [walk(item, depth + 1) for item in value]}
        if type(value) is dict:
            return {"dict": [[walk(k, depth + 1), walk(v, depth + 1)] for k, v in value.items()]}
        if isinstance(value, enum.Enum):
            return walk(value.value, depth + 1)
        if isinstance(value, int | float):
            return value
        if isinstance(value, str):
            return "".join([value, ""])  # AIMessage.text is a subclass of str
        if isinstance(value, Remote):
            return {"remote": value.id, "type": value.type_name, "fields": {"dict": []}}
        if isinstance(value, Message) or _is_instance(value, "messages.base", "BaseMessage"):
            (message,) = trace_of([value])
            calls = [{**vars(call), "args": walk(call.args, depth + 1)} for call in message.calls]
            return {"message": {**vars(message), "calls": calls}}
        if isinstance(value, Mapping):
            pairs = value.items()
            return {"dict": [[walk(key, depth + 1), walk(item, depth + 1)] for key, item in pairs]}
        for kind in _SEQUENCES:
            if isinstance(value, kind) and not hasattr(value, "_asdict"):
                return {kind.__name__: [walk(item, depth + 1) for item in value]}
        if keep is None:
            raise TypeError(f"A check cannot send a {type(value).__name__}; use student.make().")
        fields = walk(_record_fields(value), depth + 1)
        return {"remote": keep(value), "type": type(value).__name__, "fields": fields}

    return walk(value, 0)


def decode(data: Any, revive: Callable[[Remote | Message], Any] = lambda value: value) -> Any:
    """Undo `encode`. `revive` turns remotes and messages into what they stand for."""
    if type(data) in _SCALARS:
        return data
    # A match on the dictionary itself would cost several times as much.
    match next(iter(data.items()), None) if isinstance(data, dict) else None:
        case "message", dict(fields):
            calls = [{**call, "args": decode(call["args"])} for call in fields["calls"]]
            return revive(typed(Message).validate_python({**fields, "calls": calls}))
        case "dict", list(pairs):
            return {decode(key, revive): decode(item, revive) for key, item in pairs}
        case "list", list(items):
            return [decode(item, revive) for item in items]
        case "tuple", list(items):
            return tuple(decode(item, revive) for item in items)
        case "set", list(items):
            return {decode(item, revive) for item in items}
        case "remote", int(number) if isinstance(data["type"], str):
            return revive(Remote(number, data["type"], dict(decode(data["fields"]))))
    raise ValueError("Not an encoded value.")


def _is_instance(value: Any, module: str, class_name: str) -> bool:
    """`isinstance` for a class of langchain_core, which the judge never loads."""
    loaded = sys.modules.get(f"langchain_core.{module}")
    return loaded is not None and isinstance(value, getattr(loaded, class_name))


def _record_fields(value: Any) -> dict[str, Any]:
    if isinstance(value, type) or _is_instance(value, "runnables.base", "Runnable"):
        return {}
    if dataclasses.is_dataclass(value):
        return {item.name: getattr(value, item.name) for item in dataclasses.fields(value)}
    names = getattr(type(value), "model_fields", None) or getattr(type(value), "_fields", ())
    return {name: getattr(value, name) for name in names}
