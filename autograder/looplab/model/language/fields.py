"""A JSON schema's fields, and which value of a clause belongs in which."""

import re
from collections.abc import Iterator
from typing import Any

from looplab.model.exchange.chat import Json
from looplab.model.language import vocabulary as v
from looplab.model.language.values import NAMES, is_country, title
from looplab.model.language.words import Word, Words, senses_in, senses_of

UNITS = {unit for unit, _ in v.UNITS}
MAX_DEPTH = 4  # a schema may refer to itself
# The kinds of value that a role takes, besides its own and a quotation.
_TAKES = {
    "code": ("number", "phone"),
    "path": ("code",),
    "phone": ("number",),
    "time": ("number",),
    "place": NAMES,
    "person": (*NAMES, "email"),
    "": (*NAMES, "code", "email", "date"),
}
_SIDES = {
    "@from": r"^from|source|src|orig[ie]n|^de(?:sde)?(?:$|_)",
    "@to": r"^(?:to|a|para|hacia)(?:$|_)|target|dest|recipient|payee",
}
_BOUNDS = {"@most", "@least"}
_LIKELY = 3  # a fit that rests on more than the value's type, as an optional field asks

Path = tuple[str, ...]


class Field:
    def __init__(self, path: Path, raw: Json, root: Json, required: bool) -> None:
        variants = raw.get("anyOf") or raw.get("allOf") or [{}]
        shape: Json = next((one for one in variants if one.get("type") != "null"), {}) | raw
        shape = root.get("$defs", {}).get(shape.get("$ref", "").rpartition("/")[2], {}) | shape
        types = shape["type"] if isinstance(shape.get("type"), list) else [shape.get("type")]
        self.path, self.name, self.shape, self.root = path, path[-1], shape, root
        self.type = next((one for one in types if one != "null"), None)
        self.nullable = "null" in [*types, *(one.get("type") for one in variants)]
        self.required = required and not self.nullable and "default" not in shape
        self.is_list = self.type == "array"
        self.item: Field = self
        if self.is_list and len(path) <= MAX_DEPTH:
            self.item = Field((*path, ""), shape.get("items") or {}, root, True)
        self.numeric = self.item.type in ("integer", "number")
        self.named = senses_of(self.name)
        self.about = self.named | senses_of(shape.get("description") or "")
        self.side = next((side for side, one in _SIDES.items() if re.search(one, self.name)), "")
        self.cue: set[str] = set()
        self.options = self._options()
        is_title = self.name in ("book", "movie", "song", "libro", "pelicula", "cancion")
        self.named |= {"title"} if is_title else set()
        clues = () if self.numeric or self.options else (self.named, self.about)
        self.role = next((role for senses in clues for role in v.ROLES if role in senses), "")

    def _options(self) -> dict[Any, set[str]]:
        """Each choice with its senses. A description adds to them: "fruit: apple, pear; ..."."""
        shape = self.item.shape
        choices = shape.get("enum") or [shape[key] for key in ["const"] if key in shape]
        options = {one: senses_of(str(one)) | {f"={one}".lower()} for one in choices}
        if self.type == "boolean":
            opposite = re.sub("^(in|out)", lambda m: {"in": "out", "out": "in"}[m[0]], self.name)
            options = {True: self.named - {*v.EFFECTS}, False: senses_of(opposite) - self.named}
            if self.name in ("on", "state") or "on" in self.named:
                options = {True: {"on"}, False: {"off"}}
        for choice, senses in options.items():
            label = rf"(?i)\b{re.escape(str(choice))}\W? ?[:=(]([^;)\n]*)"
            senses |= senses_of(" ".join(re.findall(label, self.shape.get("description") or "")))
        return options

    def chosen(self, words: Words) -> list[Any]:
        """The options that the words name: by a word of their own, or failing that a synonym."""
        found: dict[bool, list[Any]] = {True: [], False: []}
        for at, word in enumerate(words):
            denied = "@not" in senses_in(words[max(at - 2, 0) : at])
            for choice, senses in self.options.items():
                shared = senses & {*word.senses, f"={word.key}"}
                if shared and (self.type == "boolean" or not denied):
                    own = any(one[0] in "~=" for one in shared)
                    found[own].append(choice != denied if self.type == "boolean" else choice)
        return list(dict.fromkeys(found[True] or found[False]))

    def fit(self, value: Word) -> int:
        """How well a value suits it. Zero if it cannot go here."""
        wrong_way = self.side and value.cue & _SIDES.keys() - {self.side}
        if wrong_way or self.options or self.item.type == "object":
            return 0
        beside = value.before if self.numeric else value.before | value.unit  # "high priority"
        labels = min(len(beside & self.named - _BOUNDS), 2)
        kind = self._number_fit(value) if self.numeric else self._text_fit(value)
        hints = bool(value.before & self.about - self.named) + 3 * (self.side in value.cue)
        return kind and kind + self.required + 2 * labels + hints + bool(self.cue & value.cue)

    def _number_fit(self, value: Word) -> int:
        if value.kind != "number" or (self.item.type == "integer" and float(value.key) % 1):
            return 0
        bound = value.before & _BOUNDS
        bound = frozenset(_BOUNDS - bound) if bound and "@not" in value.before else bound
        other_unit = value.unit & UNITS and self.about & UNITS - value.unit
        if other_unit and not value.unit & UNITS & self.about:
            return 0
        if bound and not bound & (self.named & _BOUNDS or self.about):
            return 0
        if shared := value.unit & self.about:
            return 7 + len(shared)
        if value.unit & {"a_unit", "a_currency"}:  # only a field that measures nothing else
            return int(not self.about & {"money", "people", "age", "percent", "count"})
        return 3 * ("count" in self.about) if value.unit else 1 + 3 * bool(bound)

    def _text_fit(self, value: Word) -> int:
        role, kind = self.role, value.kind
        if kind == "quote":
            return 3 if role in ("prose", "title", "") else 1
        if role in ("code", "symbol", "currency") and kind in NAMES:
            return 3 * (value.text.isupper() and " " not in value.text)
        if kind == role:
            return 0 if self.name in ("country", "pais") and not is_country(value.text) else 4
        if kind == "number":
            follows_noun = any(sense[0] == "~" for sense in value.before) and not value.cue
            is_taken = kind in _TAKES.get(role, ()) or (follows_noun and not (role or value.unit))
            return int(is_taken and not value.unit & {"a_unit", "money", "people", "percent"})
        if kind not in _TAKES.get(role, ()):
            return 0
        if role == "place":
            return 3 if value.cue & {"@in", "@to"} else int(kind != "plain" or bool(value.cue))
        if role == "person" and kind == "plain":
            after_verb = value.before & v.EFFECTS.keys() and "@article" not in value.before
            cues = {"@to"} if self.side else {"@to", "@from", "@of"}
            return int(bool(value.cue & cues if value.cue else after_verb))
        if role == "person" or "name" in self.named:
            return 0 if "@in" in value.cue else 1 + 2 * (kind != "plain")
        return 1

    def take(self, value: Word) -> Any:
        if self.numeric:
            return float(value.key) if re.search("[.eE]", value.key) else int(value.key)
        if value.kind == "currency":
            return next((code for code in v.CURRENCIES if value.has(code)), value.text)
        if value.kind == "number" and not value.text[0].isdigit():
            return value.key
        if self.role in ("place", "person"):
            return title(value)
        return re.sub(r"^#(?=\d)", "", value.text) if value.kind == "code" else value.text


def fields_of(schema: Json, root: Json | None = None, path: Path = ()) -> Iterator[Field]:
    """The fields that hold values, those of required objects inside it included."""
    for name, raw in (schema.get("properties") or {}).items():
        field = Field((*path, name), raw, root or schema, name in schema.get("required", ()))
        if field.shape.get("properties") and field.required and len(path) < MAX_DEPTH:
            yield from fields_of(field.shape, field.root, field.path)
        else:
            yield field


def lists_in(words: Words) -> list[list[Word]]:
    """The values, with those of "Lima, Quito and Oslo" together."""
    lists: list[list[Word]] = []
    for value in (word for word in words if word.is_value):
        lists += [] if value.listed and lists else [[]]
        lists[-1].append(value)
    return lists


def assign(fields: list[Field], lists: list[list[Word]]) -> tuple[dict[Field, list[Word]], bool]:
    """Give each list of values to the field that it fits best. Also tells if none was a toss-up."""
    pairs = [
        (score, field, items)
        for field in fields
        for items in lists
        if (score := min(map(field.fit, items)))
        >= (_LIKELY if fields[1:] and not field.required else 1)
    ]
    given: dict[Field, list[Word]] = {}
    twins = [field for field in fields if re.search("(?:_[ab]|[12])$", field.name)]
    sure = True
    while pairs:
        score, field, items = max(pairs, key=lambda pair: pair[0])
        rivals = [pair for pair in pairs if pair[1] is field or pair[2] is items]
        # Bare numbers, the two ends of "between" and twins come in the order of the fields.
        in_order = (field.numeric and not items[0].unit) or bool(field.side)
        in_order |= field in twins
        sure &= in_order or sum(pair[0] == score for pair in rivals) == 1
        given[field] = items
        pairs = [pair for pair in pairs if pair not in rivals]
    filled = [field for field in twins if field in given]
    in_turn = sorted((given[field] for field in filled), key=lambda items: items[0].start)
    return given | dict(zip(filled, in_turn, strict=True)), sure


def nested(fields: list[Field], data: dict[Field, Any], depth: int = 0) -> Json:
    whole: Json = {}
    for field in filter(data.__contains__, fields):
        holder = whole
        for name in field.path[depth:-1]:
            holder = holder.setdefault(name, {})
        holder[field.name] = data[field]
    return whole
