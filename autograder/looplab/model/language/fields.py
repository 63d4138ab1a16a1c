"""A JSON schema's fields, and which value of a clause belongs in which."""

import re
from collections.abc import Iterator
from typing import Any

from looplab.model.exchange.chat import Json
from looplab.model.language.lexicon import TABLES, UNITS, WORDINGS
from looplab.model.language.values import NAMES, is_country, title
from looplab.model.language.words import Word, Words, senses_of

MAX_DEPTH = 4  # a schema may refer to itself
MEASURES = {"money", "people", "age", "percent", "duration", "degrees", "weight", "length"}
# The kinds of value that a role takes, besides its own and a quotation.
_TAKES = {"code": ("number", "phone"), "path": ("code",), "phone": ("number",), "time": ("number",)}
_TAKES |= {"place": NAMES, "person": (*NAMES, "email"), "title": NAMES[:2]}
_TAKES |= {"": (*NAMES, "code", "email", "date", "number")}
_SIDES = {f"@{side}": rf"{WORDINGS[side]}(?:$|_|(?=[A-Z]))" for side in ("from", "to")}
_BOUNDS = {"@most", "@least"}
_LIKELY = 3  # a fit that rests on more than the value's type, as an optional field asks


class Field:
    def __init__(self, path: tuple[str, ...], raw: Json, root: Json, required: bool) -> None:
        variants = raw.get("anyOf") or raw.get("allOf") or [{}]
        shape: Json = next((one for one in variants if one.get("type") != "null"), {}) | raw
        shape = root.get("$defs", {}).get(shape.get("$ref", "").rpartition("/")[2], {}) | shape
        types = shape["type"] if isinstance(shape.get("type"), list) else [shape.get("type")]
        self.path, self.name, self.shape, self.root = path, path[-1], shape, root
        self.type = next((one for one in types if one != "null"), None)
        self.nullable = "null" in [*types, *(one.get("type") for one in variants)]
        self.required = required and not self.nullable and "default" not in shape
        self.is_list = self.type == "array" and len(path) <= MAX_DEPTH
        items = shape.get("items") or {}
        self.item: Field = Field((*path, ""), items, root, True) if self.is_list else self
        self.numeric = self.item.type in ("integer", "number")
        self.named = senses_of(self.name)
        self.about = self.named | senses_of(shape.get("description") or "")
        self.side = next((side for side, one in _SIDES.items() if re.match(one, self.name)), "")
        self.options = self._options()
        clues = () if self.numeric or self.options else (self.named, self.about)
        self.role = next((one for senses in clues for one in TABLES["role"] if one in senses), "")
        self.kind = frozenset(self.about & MEASURES) if self.numeric else self.role or self.name

    def _options(self) -> dict[Any, set[str]]:
        """Each choice with its senses. A description adds to them: "fruit: apple, pear; ..."."""
        choices = self.item.shape.get("enum") or filter(None, [self.item.shape.get("const")])
        options = {one: senses_of(str(one)) | {str(one).lower()} for one in choices}
        if self.type == "boolean":
            opposite = re.sub("^unin", "out", re.sub("^unout", "in", f"un{self.name}"))
            is_switch = re.search("(?:^|_)on$", self.name) or self.named & {"on", "status"}
            yes, no = ({"on"}, {"off"}) if is_switch else (self.named, senses_of(opposite))
            options = {True: set(yes), False: no - yes}
        for choice, senses in options.items():
            label = rf"(?i)\b{re.escape(str(choice))}\W? ?[:=(]([^;)\n]*)"
            senses |= senses_of(" ".join(re.findall(label, self.shape.get("description") or "")))
        return options

    def chosen(self, words: Words) -> dict[Any, Words]:
        """The options that the words name, each with those words."""
        found: dict[Any, Words] = {}
        for at, word in enumerate(words):
            denial = [one for one in words[max(at - 2, 0) : at] if one.has("@not")]
            named = [one for one, own in self.options.items() if own & {*word.senses, word.key}]
            if len(named) == 1 and (self.type == "boolean" or not denial):
                found[not named[0] if denial else named[0]] = [*denial, word]
        return found

    def fit(self, value: Word) -> int:
        """How well a value suits it. Zero if it cannot go here."""
        wrong_way = self.side and value.lead & _SIDES.keys() - {self.side} and not self.numeric
        if wrong_way or self.options or self.item.type == "object":
            return 0
        beside = value.before if self.numeric else value.before | value.unit  # "high priority"
        kind = self._number_fit(value) if self.numeric else self._text_fit(value)
        hints = 2 * bool(beside & self.named - _BOUNDS) + bool(value.before & self.about)
        hints += 3 * (self.side in value.lead) + (self.role == "place" and "@in" in value.lead)
        return kind and kind + self.required + hints

    def _number_fit(self, value: Word) -> int:
        if value.kind != "number" or (self.item.type == "integer" and float(value.key) % 1):
            return 0
        bound = value.before & _BOUNDS
        bound = frozenset(_BOUNDS - bound) if bound and "@not" in value.before else bound
        for said, scale in ((bound, _BOUNDS), (value.unit, UNITS), (value.unit, MEASURES)):
            if said & scale and self.about & scale and not said & self.about & scale:
                return 0  # it converts nothing
        if shared := value.unit & self.about:
            return 7 + len(shared)
        if "count" in self.about:
            return 0 if value.unit & MEASURES - {"people"} else 1 + 2 * bool(value.unit)
        return 1 + 2 * bool(bound & self.about or ("age" in self.about and "@be" in value.before))

    def _text_fit(self, value: Word) -> int:
        role, kind, lead = self.role, value.kind, value.lead
        if kind == "quote":
            return {"prose": 4 + 5 * ("saying" in value.before), "title": 4, "": 3}.get(role, 1)
        if role in ("code", "symbol", "currency") and kind in NAMES:
            return 3 * (value.text.isupper() and " " not in value.text)
        if kind == role:
            is_town = self.name in ("country", "pais") and not is_country(value.text)
            return 0 if is_town else 3 + (role != "place")
        if kind not in _TAKES.get(role, ()):
            return 0
        if kind == "number":
            counts = value.unit & {*MEASURES, *self.named, "plain"} or not value.text[0].isdigit()
            return int(bool(role or value.before & self.named) and not counts)
        if kind != "plain":
            is_named = role == "place" or ((role or "name" in self.named) and "@in" not in lead)
            return 0 if role == "title" and "@with" in lead else 1 + 2 * bool(is_named)
        if role == "place":  # and not "in my town"
            is_common = "@my" in lead or ("@article" in lead and self.side not in lead)
            return 3 * (bool(lead) and not (is_common or value.has("@topic")))
        if role == "person":
            is_thing = lead & {"@article", "@in", self.side and "@for"} or value.has("@math")
            return int(not (is_thing or " de " in value.text))
        return int(not (lead >= {"@my", "@prep"} or lead >= {"@for", "@article"}))

    def take(self, value: Word) -> Any:
        if self.numeric:
            return float(value.key) if re.search("[.eE]", value.key) else int(value.key)
        if value.kind == "currency":
            return next(iter(value.senses & UNITS - {"lb"}), value.text)
        text = title(value) if self.role in ("place", "person") else value.text
        return text[1:-1] if value.kind == "quote" else re.sub(r"^#(?=\d)", "", text)


def fields_of(schema: Json, holder: Field | None = None) -> Iterator[Field]:
    """The fields that hold values, those of required objects inside it included."""
    path, root = (holder.path, holder.root) if holder else ((), schema)
    for name, raw in (schema.get("properties") or {}).items():
        field = Field((*path, name), raw, root, name in schema.get("required", ()))
        is_object = field.shape.get("properties") and field.required and len(path) < MAX_DEPTH
        yield from fields_of(field.shape, field) if is_object else [field]


def assign(fields: list[Field], values: Words) -> tuple[dict[Field, list[Word]], bool]:
    """Give each value to the field that it fits best. Also tells if none was a toss-up."""
    is_lone = len(fields) == 1
    pairs = [(field.fit(value), field, value) for field in fields for value in values]
    pairs = [(s, f, v) for s, f, v in pairs if s >= _LIKELY or (s and (f.required or is_lone))]
    given: dict[Field, list[Word]] = {}
    sure = True
    while pairs:
        score, field, value = max(pairs, key=lambda pair: pair[0])
        # Fields of one kind, such as a width and a height, are filled in their order.
        sure &= len({f.kind for s, f, v in pairs if (s, v) == (score, value) and f.kind}) < 2
        given.setdefault(field, []).append(value)
        pairs = [(s, f, v) for s, f, v in pairs if v is not value and (f.is_list or f is not field)]
    return given, sure


def nested(fields: list[Field], data: dict[Field, list[Any]], depth: int = 0) -> Json:
    whole: Json = {}
    for field in filter(data.__contains__, fields):
        holder = whole
        for name in field.path[depth:-1]:
            holder = holder.setdefault(name, {})
        holder[field.name] = data[field] if field.is_list else data[field][0]
    return whole
