"""Values as JSON, for the trip between a check and the student's process."""

import dataclasses
import enum
import sys
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from looplab.trace import Message, trace_of
from looplab.typed_json import typed

MAX_DEPTH = 24
MAX_ITEMS = 50_000

_SCALARS = {str, int, float, bool, type(None)}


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
    """Turn a value into JSON data. `keep` stores what cannot travel and gives it a number.

    A scalar or a list stays as it is, and anything else becomes `{kind: content}`.
    """
    items_left = MAX_ITEMS

    def each(items: Collection[Any], depth: int) -> list[Any]:
        nonlocal items_left
        items_left -= len(items)
        if depth > MAX_DEPTH or items_left < 0:
            raise ValueError("The value is too large or too deeply nested to check.")
        return [item if type(item) in _SCALARS else walk(item, depth + 1) for item in items]

    def walk(value: Any, depth: int) -> Any:
        kind = type(value)
        if kind is list:  # The usual cases come before the slower tests.
            return each(value, depth)
        if kind is tuple or kind is set:
            return {kind.__name__: each(value, depth)}
        if kind is dict:
            return {"dict": [each(value, depth), each(value.values(), depth)]}
        if kind is Remote:
            return {"remote": [value.id, value.type_name, {"dict": [[], []]}]}
        if kind is Message or _is_instance(value, "messages.base", "BaseMessage"):
            (message,) = trace_of([value])
            fields = {name: given for name, given in vars(message).items() if given}
            if message.calls:
                fields["calls"] = [{**vars(c), "args": walk(c.args, depth)} for c in message.calls]
            return {"message": fields}
        if isinstance(value, enum.Enum):
            return each([value.value], depth)[0]
        if isinstance(value, int | float):
            return value
        if isinstance(value, str):
            return "".join([value, ""])  # AIMessage.text is a subclass of str
        if isinstance(value, Mapping):
            return {"dict": [each(value, depth), each(value.values(), depth)]}
        for plain in (list, tuple, set):
            if isinstance(value, plain) and not hasattr(value, "_asdict"):
                return walk(plain(value), depth)
        if keep is None:
            raise TypeError(f"A check cannot send a {kind.__name__}; use student.make().")
        record = walk(_record_fields(value), depth + 1)
        return {"remote": [keep(value), kind.__name__, record]}

    return each([value], -1)[0]


def decode(data: Any, revive: Callable[[Remote | Message], Any] = lambda value: value) -> Any:
    """Undo `encode`. `revive` turns remotes and messages into what they stand for."""
    if type(data) in _SCALARS:
        return data
    if type(data) is list:
        return [item if type(item) in _SCALARS else decode(item, revive) for item in data]
    ((kind, content),) = data.items()
    if kind == "dict":
        return dict(zip(*decode(content, revive), strict=True))
    if kind == "message":
        if "calls" in content:
            calls = [{**call, "args": decode(call["args"])} for call in content["calls"]]
            content = {**content, "calls": calls}
        return revive(typed(Message).validate_python(content))
    match kind, content:
        case "tuple" | "set", list():
            return (tuple if kind == "tuple" else set)(decode(content, revive))
        case "remote", [int(number), str(type_name), fields]:
            return revive(Remote(number, type_name, dict(decode(fields))))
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
