"""Structured output: fill the schema that was asked for with what a text says."""

import json
import re
from contextlib import suppress
from typing import Any

from looplab.model.exchange.chat import Chat, Json, Reply
from looplab.model.language.fields import MAX_DEPTH, MEASURES, Field, assign, fields_of, nested
from looplab.model.language.lexicon import TABLES
from looplab.model.language.values import with_values
from looplab.model.language.words import attended, senses_of, sentences, words_in

# The one invention that stays, since a real model has no other way out of a required field.
_INVENTED = {"place": "Paris", "person": "Alex", "email": "alex@example.com", "date": "Saturday"}
_READABLE = {*TABLES["role"], "name", "kind"} - {"prose"}
_COUNTED = {*MEASURES, *senses_of("population count rating")}
_LISTED = r"(?i)\b(?:(?:keys?|fields?|claves?|campos?)\b:?|json (?:with|con) )([^.:\n]+)"


def structured_reply(chat: Chat, prompt: str, question: str, answer: str) -> Reply | None:
    """The answer as data, or None when the request wants prose."""
    schema = chat.schema
    if schema is None:
        if (schema := _schema_in(f"{prompt}\n{question}")) is None:
            return chat.deliver({"answer": answer}) if chat.wants_json else None
        parts = sentences(re.sub(r"(?s)The output should be formatted.*```", "", question))
        question = " ".join(x.partition(": ")[2] if "json" in x.lower() else x for x in parts)
    name = (chat.answer_tool or {}).get("name")
    rejected = [result.text for result in chat.results if result.tool == name]
    if rejected[1:] or (rejected and "error" not in rejected[0].lower()):
        return Reply(rejected[-1])
    found = attended(" ".join(result.text for result in chat.results if result.tool != name))
    return chat.deliver(fill(schema, question, found, in_range=bool(rejected)))


def fill(schema: Json, text: str, found: str = "", *, in_range: bool = False) -> Json:
    """`found` is what tools returned. `in_range` is the second try, after a validation error."""
    fields = list(fields_of(schema))
    data = _read(fields, f"{text}\n{found}".strip(), found)
    data |= {f: [_clamp(x, f.shape) for x in data[f]] for f in data if in_range and f.numeric}
    return _completed(fields, data, found or text)


def _completed(fields: list[Field], data: dict[Field, Any], text: str, depth: int = 0) -> Json:
    for field in fields:
        if field not in data and (field.required or field.nullable or "default" in field.shape):
            value = _invent(field, text) if field.required else field.shape.get("default")
            data[field] = value if field.is_list else [value]
    return nested(fields, data, depth)


def _read(fields: list[Field], text: str, found: str = "") -> dict[Field, list[Any]]:
    """Only what the text says."""
    text = re.sub(r"(?i)(?<!-)\b(?:for free|free|gratis|gratuit\w+)\b", "$0", text)
    known = {one for field in fields for one in field.named.union(*field.options.values())}
    roles = [one.role for one in fields if one.role != "place" or not known & {"name", "person"}]
    words = with_values(text, words_in(text), known, roles)
    # After a tool has run, a text field of no known role is for its result.
    usable = [one for one in fields if one.is_list or one.role or one.numeric or not found]
    # Most unknown words of a text are no value: one counts only where its position says so.
    labels = {"@in"}.union(*(one.named for one in usable if not one.numeric))
    values = [w for w in words if w.is_value and (w.kind != "plain" or w.before & labels)]
    given = assign(usable, values)[0]
    data: dict[Field, list[Any]] = {}
    for field in fields:
        own = given.get(field, [])
        for before, joint, value in zip(words, words[1:], words[2:], strict=False):
            is_next = before in own and joint.has("@joint") and value.kind == before.kind
            own += [value] * (field.is_list and is_next and value not in own)  # "chess and golf"
        items = [*map(field.take, own), *field.chosen(words_in(text))]
        inner = field.item.shape.get("properties") or ()
        if inner and field.name not in inner and len(field.path) < MAX_DEPTH:
            items = _objects(field, text)
        elif not items and field.required and "kind" in field.named and not field.options:
            items = [word.text for word in words if word.kind == "plain"]
        data |= {field: items} if items else {}
    return data


def _objects(field: Field, text: str) -> list[Json]:
    """An object for each stretch of the text. In a list, one starts where a field comes again."""
    fields = list(fields_of(field.item.shape, field.item))
    parts = re.split(r"[,;.]\s+|\n| (?:and|y) ", text.partition(":")[2] or text)
    objects: list[dict[Field, list[Any]]] = []
    for part in [f"{one.strip()}," for one in parts[:50]] if field.is_list else [text]:
        told = _read(fields, part)
        if objects and not told.keys() & objects[-1].keys():
            told |= objects.pop()
        objects += [told] if told else []
    return [_completed(fields, one, text, len(field.item.path)) for one in objects]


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
    asking = " ".join(one for one in sentences(prompt) if re.search(r"(?i)\bjson\b", one))
    if not asking:
        return None
    for fenced in re.findall(r"(?s)```(?:json)?\s*(\{.*\"properties\".*\})\s*```", prompt):
        with suppress(ValueError):
            return dict(json.loads(fenced))
    listed = re.sub(r"\(.*?\)", "", "".join(re.findall(_LISTED, prompt)[:1]))
    keys = re.findall(r'"(\w+)"\s*:', prompt) or re.findall(r"[`'\"](\w+)[`'\"]", asking)
    keys = keys or re.findall(r"(\w+)\W*?(?:,| and | y |$)", listed)
    kinds = {key: _type_of(key, prompt) for key in keys}
    return {"properties": kinds, "required": keys} if keys else None


def _type_of(key: str, prompt: str) -> Json:
    """As in "indoor (boolean)", or as its name suggests. Null is honest for a value not given."""
    if key.startswith(("is_", "has_")) or re.search(rf"(?i)\b{key}\W+(?:bool|true)", prompt):
        return {"type": ["boolean", "null"]}
    if senses_of(key) & _COUNTED or re.search(rf"(?i)\b{key}\W+(?:n[uú]m|int|float)", prompt):
        return {"type": ["number", "null"]}
    return {"type": ["string", "null"] if senses_of(key) & _READABLE else "string"}
