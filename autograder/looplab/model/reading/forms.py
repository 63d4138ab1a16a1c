"""Filling a flat JSON schema from a text, by the names and descriptions of its fields."""

import re
from dataclasses import dataclass
from typing import Any

from looplab.model.chat import Json
from looplab.model.reading import vocabulary as v
from looplab.model.reading.words import (
    capitalised_names,
    concepts,
    excerpt,
    find,
    fold,
    names,
    with_digits,
)

_UNITS = {"money", "people", "age", "rating", "duration", "weather", "population"}
_KINDS = ("food", "culture", "music", "sport", "nature")
_PATTERNS = {"email": v.EMAIL, "date": v.DATE, "time": v.TIME, "currency": v.CURRENCY}
_TEXT_ROLES = (*_PATTERNS, "id", "place", "person", "kind", "query", "prose")
_INVENTED = {"place": "Paris", "person": "Alex", "email": "alex@example.com", "date": "Saturday"}
_AT_PLACE = ("in", "en", "at", "near", "around", "of", "de")


@dataclass
class Field:
    name: str
    shape: Json
    optional: bool

    @property
    def named(self) -> set[str]:
        return concepts(self.name)

    @property
    def described(self) -> set[str]:
        return concepts(self.shape.get("description", ""))

    @property
    def role(self) -> str | None:
        """What a text field holds. Its name decides, and failing that its description."""
        for clues in (self.named, self.described):
            if role := next((role for role in _TEXT_ROLES if role in clues), None):
                return role
        return "person" if self.name == "to" else None


def shape(field: Json, root: Json) -> Json:
    """A field's schema with references followed and `| None` turned into a `nullable` flag."""
    options = field.get("anyOf") or field.get("allOf") or [{}]
    merged = next((one for one in options if one.get("type") != "null"), {}) | field
    if "$ref" in merged:
        merged = root.get("$defs", {}).get(merged["$ref"].rpartition("/")[2], {}) | merged
    types = merged["type"] if isinstance(merged.get("type"), list) else [merged.get("type")]
    merged["nullable"] = "null" in [*types, *(one.get("type") for one in options)]
    merged["type"] = next((one for one in types if one != "null"), None)
    if "const" in merged:
        merged["enum"] = [merged["const"]]
    return merged


def fill(schema: Json, text: str, *, found: str = "", omit_unknown: bool = False) -> Json:
    """Fill a schema from `text` and from what tools `found`, inventing what it cannot leave out."""
    fields = []
    for name, raw in (schema.get("properties") or {}).items():
        one = shape(raw, schema)
        if "items" in one:
            one["items"] = shape(one["items"], schema)
        optional = one["nullable"] or "default" in one or name not in schema.get("required", ())
        fields.append(Field(name, one, optional))
    whole = f"{text}\n{found}".strip()
    numbers = _assign_numbers(fields, whole)
    data: Json = {}
    for field in fields:
        value = numbers.get(field.name, _read(field, whole, found, taken=list(data.values())))
        if value is not None:
            data[field.name] = value
        elif not field.optional:
            data[field.name] = _invent(field, found)
        elif field.name in schema.get("required", ()) or (
            field.shape["nullable"] and not omit_unknown
        ):
            data[field.name] = field.shape.get("default")
    return data


def within_bounds(schema: Json, data: Json) -> Json:
    """The same data with its numbers moved into range: the second try after a validation error."""
    shapes = {name: shape(raw, schema) for name, raw in schema.get("properties", {}).items()}
    return {
        name: _clamp(value, shapes[name]) if type(value) in (int, float) else value
        for name, value in data.items()
    }


def guess_schema(keys: list[str]) -> Json:
    """A schema for JSON mode, where the prompt gives only the keys."""

    def kind(key: str) -> str:
        if concepts(key) & v.OPPOSITES.keys() or key.startswith(("is_", "has_")):
            return "boolean"
        return "number" if concepts(key) & _UNITS else "string"

    return {"properties": {key: {"type": [kind(key), "null"]} for key in keys}}


def _clamp(value: float, limits: Json) -> float:
    low = limits.get("minimum", limits.get("exclusiveMinimum", value - 1) + 1)
    high = limits.get("maximum", limits.get("exclusiveMaximum", max(value, low) + 1) - 1)
    return min(max(value, low), high)


def _invent(field: Field, found: str) -> Any:
    if "enum" in field.shape:
        return field.shape["enum"][0]
    if field.shape["type"] in ("integer", "number"):
        return _clamp(50, field.shape)
    others = {"boolean": False, "array": [], "object": {}}
    return others.get(field.shape["type"], _INVENTED.get(field.role or "", found or "general"))


def _numbers_in(text: str) -> list[tuple[float, set[str]]]:
    """Each number, with the concepts around it."""
    for pattern in (v.EMAIL, r"\d{4}-\d\d-\d\d", v.TIME):
        text = re.sub(pattern, " ", text)
    text = re.sub(r"[$€£] ?([\d.]*\d)", r"\1 usd", with_digits(text))
    text = text.replace("°", " degrees ").replace("€", " eur").replace("$", " usd")
    text = re.sub(r"\b(?:no more than|no mas de)\b", "max", text)
    parts = re.split(r"((?<![\w.])-?\d+(?:\.\d+)?)", text)
    numbers = []
    for before, number, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        leading = concepts(" ".join(re.split(r"[,.;\n]", before)[-1].split()[-3:]))
        unit = concepts(" ".join(re.split(r"[,.;\n]", after)[0].split()[:2])) - {"most", "least"}
        around = unit | (leading - _UNITS if unit & _UNITS else leading)
        numbers.append((float(number) if "." in number else int(number), around))
    if find(v.FREE, text):
        numbers.append((0, {"money", "most"}))
    return numbers


def _assign_numbers(fields: list[Field], text: str) -> Json:
    """Give each number to the field that it fits best, and the rest in order."""
    wanting = [f for f in fields if f.shape["type"] in ("integer", "number")]
    if not wanting:
        return {}
    numbers = dict(enumerate(_numbers_in(text)))

    def fit(field: Field, around: set[str]) -> int:
        units = field.named & _UNITS or field.described & _UNITS
        bounds = {"most", "least"}
        for mine, its in ((units, around & _UNITS), (field.named & bounds, around & bounds)):
            if mine and its and not mine & its:
                return -1
        return 2 * len(around & field.named) + len(around & field.described)

    assigned: Json = {}
    pairs = [(fit(f, around), f, at) for f in wanting for at, (_, around) in numbers.items()]
    for score, field, at in sorted(pairs, key=lambda pair: -pair[0]):
        if field.name in assigned or at not in numbers:
            continue
        only_taker = len(wanting) == 1 and not numbers[at][1] & _UNITS
        if score > 0 or (score == 0 and (only_taker or not field.optional)):
            assigned[field.name] = numbers.pop(at)[0]
    return assigned


def _read(field: Field, text: str, found: str, taken: list[Any]) -> Any:
    kind, items = field.shape["type"], field.shape.get("items", {})
    if "enum" in field.shape:
        return next(iter(_choices(field.shape["enum"], text)), None)
    if kind == "boolean":
        return _truth(field, text)
    if kind == "array" and "enum" in items:
        return _choices(items["enum"], text) or None
    if kind == "array" and items.get("type") in ("integer", "number"):
        return [number for number, _ in _numbers_in(text)] or None
    if kind == "array":
        return _texts(field, text, found) if field.role in _INVENTED else _listing(field, text)
    if kind in ("string", None):
        taken = [] if field.role == "prose" else taken
        return next((one for one in _texts(field, text, found) or () if one not in taken), None)
    return None


def _choices(options: list[Any], text: str) -> list[Any]:
    said = concepts(text)
    suggested = {v.RELATED[concept] for concept in said & v.RELATED.keys()}
    literal = [one for one in options if find(rf"\b{re.escape(fold(str(one)))}\b", text)]
    meant = [
        [one for one in options if (own := concepts(str(one))) and own <= clues]
        for clues in (said, suggested)
    ]
    return list(dict.fromkeys(literal + meant[0])) or meant[1]


def _truth(field: Field, text: str) -> bool | None:
    for about in (field.named, field.described - {"activity", "true", "false", "person"}):
        opposite = {v.OPPOSITES[concept] for concept in about & v.OPPOSITES.keys()}
        for word in re.finditer(r"\w+", text):
            if (said := concepts(word[0])) & (about | opposite):
                denied = find(rf"{v.NEGATION}(?: \w+){{0,2}} $", text[: word.start()][-40:])
                return bool(said & about) != bool(denied)
        if opposite:
            break
    return None


def _listing(field: Field, text: str) -> list[str] | None:
    """The items that follow the field's own word, a colon or "with"."""
    own = [w for w in re.finditer(r"\w+", text) if concepts(w[0]) & field.named]
    lead = own[0] if own else find(r":|\b(?:with|con)\b", text)
    if not lead:
        return None
    rest = re.sub(r"^\W*(?:(?:are|is|son|es) )?", "", re.split(r"[.\n]", text[lead.end() :])[0])
    return [item for item in re.split(r",? (?:and|y) |, ", rest.strip()) if item] or None


def _texts(field: Field, text: str, found: str) -> list[str] | None:
    """The candidates for a text field, best first."""
    role = field.role
    if role in _PATTERNS or (role == "person" and find(v.EMAIL, text) and "name" not in field.name):
        matches = re.finditer(_PATTERNS.get(role or "", v.EMAIL), fold(text))
        candidates: list[str | None] = [text[slice(*match.span())] for match in matches]
    elif role == "id":
        candidates = [excerpt(r"\b(?:[a-z]+-?)?\d[\w-]*", text)]
    elif role == "place":
        candidates = list(_places(field, text))
    elif role == "person":
        candidates = list(_people(text))
    elif role == "kind":
        candidates = _choices(list(_KINDS), text)
    elif role or (not field.optional and not found):
        lead = find(v.PAYLOAD, text)
        payload = text[lead.end() :] if lead and role != "query" else text
        stated = None if role else _stated(field, text)
        candidates = [found or stated or excerpt(v.QUOTED, text, 1) or payload.strip(" .")]
    else:
        candidates = [_stated(field, text)]
    return [one for one in candidates if one] or None


def _stated(field: Field, text: str) -> str | None:
    """The value in "colour: red" or "the colour is red"."""
    label = re.escape(fold(field.name).replace("_", " "))
    return excerpt(rf"\b{label}(?::| is| es) ([^,.;\n]+)", text, 1)


def _people(text: str) -> list[str]:
    people = [
        one
        for one in capitalised_names(text)
        if one.after not in ("in", "en", "from") and not concepts(one.text) & v.CONCEPTS.keys()
    ]
    # A lone first word may have its capital only because it opens the text.
    people.sort(key=lambda one: one.start == 0 and " " not in one.text)
    return [one.text for one in people]


def _places(field: Field, text: str) -> list[str]:
    cues: tuple[str, ...] = _AT_PLACE
    if find(r"origi|from|origen", field.name):
        cues = ("from", "desde", "de")
    elif find(r"destin|^to_", field.name):
        cues = ("to", "a", "hacia")
    places = [one for one in names(text) if not concepts(one.text) & set(_KINDS)]
    cued = [one.text for one in places if one.after in cues]
    others = [one.text for one in places if one.start or one.end >= len(text.rstrip(".?!"))]
    listed = [one for one in others if one not in cued and (cued or one in text)]
    return cued + listed
