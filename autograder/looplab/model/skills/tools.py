"""What a tool's name, description and parameters say about it."""

import re
from itertools import pairwise

from looplab.model.exchange.chat import Json
from looplab.model.language.fields import fields_of
from looplab.model.language.lexicon import TOPICS, UNITS
from looplab.model.language.words import Words, senses_in, senses_of, spaced, words_in

OPERATIONS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "power": "**"}
_LOOKS = {"@get", "@look", "@ask", "@be", "@topic"}
_IMPLIED = {"prose": ("word", "@loose"), "phone": ("code",)}
_LOOSE = {"save", "change", "search", "prose", "title"}  # senses that many tools answer to


class Tool:
    def __init__(self, function: Json) -> None:
        self.name: str = function["name"]
        self.description: str = (function.get("description") or "")[:1000]
        self.named = senses_of(self.name)
        self.purpose = self.named | senses_of(self.description)
        self.topics = self.purpose & TOPICS  # if it lists the facts that it has
        self.fields = list(fields_of(function.get("parameters") or {}))
        self.required = [field for field in self.fields if field.required]
        self.numbers = [field for field in self.fields if field.numeric]
        # The parameter that takes a subject, a query or an expression, if no other is needed.
        first = [] if self.required[1:] else (self.required or self.fields)[:1]
        self.main = next((one for one in first if not (one.numeric or one.options)), None)
        name, told = words_in(spaced(self.name)), words_in(self.description.lower())
        self._inform_fields([*name, *told])
        self.roles = [field.role for field in self.fields]
        verbs = senses_in([*name[:1], *told[: 3 if "@or" in senses_in(told[1:2]) else 1]])
        self.verbs, self.looks = {one for one in verbs if one[0] != "@"}, verbs & _LOOKS
        self.acts = _acts(name, told)
        choices = {one for field in self.fields for own in field.options.values() for one in own}
        self.labels = {sense for field in self.fields for sense in field.about}
        # The senses that it accounts for in a request.
        self.known = {"tool", "name", *self.purpose, *self.roles, *self.labels, *choices}
        self.known |= {sense for role in self.roles for sense in _IMPLIED.get(role, ())}
        self.known |= set() if self.acts else {"search", "count"}
        # What a tool such as add(a, b) or calculator(a, b, operation) can work out.
        offered = (choices if self.fields[2:] else self.verbs) if len(self.numbers) == 2 else set()
        self.operations = {sign for name, sign in OPERATIONS.items() if offered & {name, sign}}
        takes = self.main.named if self.main else set()
        is_plain = self.name.lower() in ("calc", "calculate", "calcular", "compute")
        self.calculates = bool(self.main and (is_plain or "math" in self.purpose | takes))
        is_free = "query" in takes and not (self.named & TOPICS or self.acts)
        self.searches = is_free and "search" in self.purpose
        hands_over = re.match("transfer_to_|hand_?off|transferir_a_", self.name)
        is_agent = hands_over or "agent" in self.purpose or self.name.startswith("ask_")
        self.delegates = is_agent and takes & {"query", "prose"} if self.fields else hands_over

    def _inform_fields(self, words: Words) -> None:
        """Add what the tool's own name and description say about its parameters."""
        for field in (one for one in self.numbers if not one.about & UNITS):  # as km_to_miles
            own = (w for w in words if w.has(*field.about) or not self.numbers[1:])
            field.about |= next((word.senses & UNITS for word in own if word.has("@unit")), set())
        roles = [one for one in ("currency", "language", "unit") if one in self.purpose]
        for field in self.fields:
            if field.name in ("name", "nombre") and "person" in self.purpose:
                field.role = "person"
            if roles and field.side and field.role in ("", "place") and not field.numeric:
                field.role = roles[0]  # the `source` of a translator is a language

    def affinity(self, words: Words) -> int:
        """How much of a request is about this tool. A parameter's name alone is no sign of it."""
        said = [word for word in words if not word.has("@small", "@guard", "@vague", "@currency")]
        named, told = self.named - _LOOSE, self.purpose - self.labels - _LOOSE
        return sum(w.has(*named) + w.has(*named, *told) + 3 * (w.text == self.name) for w in said)


def _acts(name: Words, told: Words) -> bool:
    """Whether a tool may change something, going by the verbs of its name and description."""
    head, verb = senses_in(name[:1]), senses_in(told[:1])
    if any(a.has("@joint") and b.has("@effect") and not b.has("@get") for a, b in pairwise(told)):
        return True  # "Find an order and cancel it"
    if "@effect" in head:  # the "book" of book_info, "Get a book's details", is a noun
        return not (name[1:] and verb & _LOOKS) or bool(verb & {"@loose", *head - {"@effect"}})
    # "Archive an order" opens with a verb, and "Price of a share" does not.
    is_verb = "@effect" in verb or ("@article" in senses_in(told[1:2]) and "@small" not in verb)
    return is_verb and not (head | verb) & _LOOKS


def likeliest(tools: list[Tool], words: Words) -> list[Tool]:
    """The tools that a request is most about."""
    most = max((tool.affinity(words) for tool in tools), default=0)
    return [tool for tool in tools if tool.affinity(words) == most]
