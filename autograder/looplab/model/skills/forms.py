"""Structured output: fill the schema that was asked for with what a text says."""

import json
import re
from typing import Any

from looplab.model.exchange.chat import Chat, Json, Reply
from looplab.model.exchange.errors import ProviderError
from looplab.model.language import vocabulary as v
from looplab.model.language.fields import MAX_DEPTH, Field, assign, fields_of, lists_in, nested
from looplab.model.language.values import with_values, without_regions
from looplab.model.language.words import Word, attended, senses_of, sentences, words_in

# The one invention that stays, since a real model has no other way out of a required field.
_INVENTED = {"place": "Paris", "person": "Alex", "email": "alex@example.com", "date": "Saturday"}
_READABLE = {*v.ROLES, "name", "kind"} - {"prose"}
_MEASURES = {"money", "people", "age", "duration", "degrees", "population", "count", "like rating"}


def structured_reply(chat: Chat, prompt: str, question: str, answer: str) -> Reply | None:
    """The answer as data, or None when the request wants prose."""
    schema = chat.schema
    if schema is None:
        asks = re.search(r"(?i)\bjson\b", f"{prompt}\n{question}")
        if chat.wants_json and not asks:
            raise ProviderError(
                "'messages' must contain the word 'json' in some form, to use 'response_format' "
                "of type 'json_object'."
            )
        if not asks or (schema := _schema_in(f"{prompt}\n{question}")) is None:
            return chat.deliver({"answer": answer}) if chat.wants_json else None
        question = re.sub(r"(?s)The output should be formatted.*```", "", question)
        question = " ".join(
            one.partition(": ")[2] if "json" in one.lower() else one for one in sentences(question)
        )
    name = (chat.answer_tool or {}).get("name")
    rejected = [result.text for result in chat.results if result.tool == name]
    if rejected[1:] or (rejected and "error" not in rejected[0].lower()):
        return Reply(rejected[-1])
    found = attended(" ".join(result.text for result in chat.results if result.tool != name))
    return chat.deliver(fill(schema, question, found, in_range=bool(rejected)))


def fill(schema: Json, text: str, found: str = "", *, in_range: bool = False) -> Json:
    """`found` is what tools returned. `in_range` is the second try, after a validation error."""
    return _completed(list(fields_of(schema)), f"{text}\n{found}".strip(), found, in_range)


def _completed(
    fields: list[Field], text: str, found: str = "", in_range: bool = False, depth: int = 0
) -> Json:
    data = _read(fields, text, found)
    for field in fields:
        if field not in data and (field.required or field.nullable or "default" in field.shape):
            data[field] = (
                _invent(field, found or text) if field.required else field.shape.get("default")
            )
        elif in_range and type(data.get(field)) in (int, float):
            data[field] = _clamp(data[field], field.shape)
    return nested(fields, data, depth)


def _read(fields: list[Field], text: str, found: str = "") -> dict[Field, Any]:
    """Only what the text says."""
    priced = re.sub(r"(?i)(?<!-)\b(?:for free|free|gratis|gratuit\w+)\b", "$0", text)
    known = {one for field in fields for one in field.named.union(*field.options.values())}
    roles = [field.role for field in fields]
    words = with_values(priced, words_in(priced), known, roles)
    if roles.count("place") == 1 and not known & {"name", "person"}:
        words = without_regions(words)
    many = [field for field in fields if field.is_list]
    given = assign(many, [one for one in lists_in(words) if _is_telling(one[0], many)])[0]
    rest = [w for w in words if w.is_value and not any(w in one for one in given.values())]
    # After a tool has run, a text field of no known role is for its result.
    single = [f for f in fields if not (f.is_list or (found and not f.role and not f.numeric))]
    telling = [[value] for value in rest if _is_telling(value, single)]
    for numeric in (True, False):
        given |= assign([one for one in single if one.numeric == numeric], telling)[0]
    data: dict[Field, Any] = {}
    for field in fields:
        values = [*map(field.take, given.get(field, ())), *field.chosen(words_in(priced))]
        inner = field.item.shape.get("properties") or ()
        if inner and field.name not in inner and len(field.path) < MAX_DEPTH:
            values = _objects(field, text)
        elif not values and field.role == "title":
            values = [value.text for value in rest if value.kind == "name"]
        elif not values and field.required and "kind" in field.named and not field.options:
            values = [value.text for value in rest if value.kind in ("plain", "stray")]
        if values:
            data[field] = values if field.is_list else values[0]
    return data


def _is_telling(value: Word, fields: list[Field]) -> bool:
    """Most unknown words of a text are no value: one counts only where its position says so."""
    labelled = any(value.before & field.named for field in fields if not field.numeric)
    return value.kind != "plain" or "@in" in value.cue or labelled


def _objects(field: Field, text: str) -> list[Json]:
    """An object for each stretch of the text. In a list, one starts where a field comes again."""
    path = field.item.path
    fields = list(fields_of(field.item.shape, field.root, path))
    parts = re.split(r"[,;.]\s+|\n| (?:and|y) ", text.partition(":")[2] or text)
    stretches: list[tuple[str, set[Field]]] = []
    for part in [f"{one.strip()}," for one in parts[:50]] if field.is_list else [text]:
        told = set(_read(fields, part))
        if stretches and not told & stretches[-1][1]:
            before, seen = stretches.pop()
            stretches.append((f"{before} {part}", seen | told))
        elif told:
            stretches.append((part, told))
    return [_completed(fields, part, depth=len(path)) for part, _ in stretches]


def _invent(field: Field, text: str) -> Any:
    if field.type in ("boolean", "array", "object"):
        return {"boolean": False, "array": [], "object": {}}[field.type]
    if field.numeric or field.options:
        return next(iter(field.options), _clamp(50, field.shape))
    return _INVENTED.get(field.role, text if field.role in ("prose", "") else "unknown")


def _clamp(value: float, limits: Json) -> float:
    low = limits.get("minimum", limits.get("exclusiveMinimum", value - 1) + 1)
    high = limits.get("maximum", limits.get("exclusiveMaximum", max(value, low) + 1) - 1)
    return min(max(value, low), high)


def _schema_in(prompt: str) -> Json | None:
    """The schema that an output parser put in the prompt, or one for the keys that it lists."""
    for fenced in re.findall(r"(?s)```(?:json)?\s*(\{.*\})\s*```", prompt):
        try:
            if "properties" in (given := json.loads(fenced)):
                return dict(given)
        except ValueError:
            break
    asking = " ".join(one for one in sentences(prompt) if "json" in one.lower())
    listed = re.search(
        r"(?i)\b(?:keys?|fields?|claves?|campos?)\b:?([^.:\n]+)|json (?:with|con) ([^.:\n]+)",
        prompt,
    )
    items = (
        re.split(r",| and | y ", re.sub(r"\(.*?\)", "", listed[listed.lastindex or 0]))
        if listed
        else []
    )
    keys = re.findall(r'"(\w+)"\s*:', prompt) or re.findall(r"[`'\"](\w+)[`'\"]", asking)
    keys = keys or [name for item in items for name in re.findall(r"\w+", item)[-1:]]
    # Without a schema nothing is optional, but null is the honest value for a name or a number.
    kinds = {key: _type_of(key, prompt) for key in keys}
    written = [
        key for key, kind in kinds.items() if kind == "string" and not senses_of(key) & _READABLE
    ]
    properties = {
        key: {"type": [kind] if key in written else [kind, "null"]} for key, kind in kinds.items()
    }
    return {"properties": properties, "required": written} if keys else None


def _type_of(key: str, prompt: str) -> str:
    """As in "indoor (boolean)", or else as the key's name suggests."""
    if key.startswith(("is_", "has_")) or re.search(rf"(?i)\b{key}\W+(?:bool|true)", prompt):
        return "boolean"
    is_told = re.search(rf"(?i)\b{key}\W+(?:n[uú]mb?er|int\b|integer|float)", prompt)
    return "number" if is_told or senses_of(key) & _MEASURES else "string"
