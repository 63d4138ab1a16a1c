"""What a tool's name, description and parameters say about it."""

import re
from functools import cached_property
from itertools import pairwise

from looplab.model.exchange.chat import Json
from looplab.model.language import vocabulary as v
from looplab.model.language.fields import UNITS, fields_of
from looplab.model.language.values import PREPOSITIONS
from looplab.model.language.words import Words, senses_in, senses_of, spaced, words_in

OPERATIONS = {"add": "+", "plus": "+", "subtract": "-", "minus": "-", "multiply": "*"}
OPERATIONS |= {"times": "*", "divide": "/", "power": "**"}
_LOOKS = ("get", "look_up", "list", "show", "find", "read", "obtiene", "consulta", "busca")
_NO_SIGN = {*v.SMALL, *v.GUARDED, "a_unit", "a_currency", "prose", "code", "title"}


class Tool:
    def __init__(self, function: Json) -> None:
        self.name: str = function["name"]
        self.description: str = (function.get("description") or "")[:1000]
        self.named = senses_of(self.name)
        self.purpose = self.named | senses_of(self.description)
        self.fields = list(fields_of(function.get("parameters") or {}))
        self.required = [field for field in self.fields if field.required]
        self.numbers = [field for field in self.fields if field.numeric]
        # The parameter that takes a subject, a query or an expression, if no other is needed.
        first = [] if self.required[1:] else (self.required or self.fields)[:1]
        self.main = next((one for one in first if not (one.numeric or one.options)), None)
        self._inform_fields()
        self.verbs, self.harmless, self.acts = self._manner()

    def _inform_fields(self) -> None:
        """Add what the tool's own name and description say about its parameters."""
        source, to, _ = self.name.replace("_a_", "_to_").partition("_to_")
        if to and len(self.numbers) == 1:  # km_to_miles takes kilometres
            self.numbers[0].about |= senses_of(source) & UNITS
        words = [word for word in words_in(self.description.lower()) if not word.has("@article")]
        for field in self.fields:
            # "The grade of a student in a subject" tells which preposition leads to which.
            leads = [one for one, two in pairwise(words) if two.has(*field.named)]
            field.cue = senses_in(leads) & {*PREPOSITIONS}
            if field.name in ("name", "nombre") and "person" in self.purpose:
                field.role = "person"
            # The `source` of a translator is a language.
            roles = [one for one in ("currency", "language", "unit") if one in self.purpose]
            if roles and field.side and field.role in ("", "place") and not field.numeric:
                field.role = roles[0]

    def _manner(self) -> tuple[set[str], bool, bool]:
        """Its verbs, whether it surely only looks something up, and whether it surely acts."""
        head = senses_in(words_in(spaced(self.name))[:1])
        told = words_in(self.description.lower())[:3]
        verb = senses_in(told[:1])
        verbs = (head | verb) - v.SMALL.keys()
        # "Archive an order" opens with a verb, and "Price of a share" does not.
        is_verb = verbs & v.EFFECTS.keys() or "@article" in senses_in(told[1:2])
        # air_quality, "Report the air quality", is named for what it gives.
        gives_name = told[2:] and told[1].key in ("the", "el", "la") and told[2].has(*head)
        # The "book" of book_info is a noun, but "Find an order and cancel it" does act.
        may_be_noun = head & v.EFFECTS.keys() <= {
            "book",
            "pay",
            "refund",
        } and "@joint" not in senses_in(words_in(self.description.rstrip(". ")))
        says_so = bool(told) and told[0].key in _LOOKS and may_be_noun
        changes = (head | (set() if "@get" in verb else verb)) & v.EFFECTS.keys()
        gets = (head | verb) & {"@get", "@be", "@filler", "@article", *v.HARMLESS, *v.TOPICS}
        harmless = says_so or bool((gets or gives_name) and not changes)
        return verbs, harmless, not harmless and bool(is_verb)

    @cached_property
    def known(self) -> set[str]:
        """The senses that it accounts for in a request."""
        known = {"tool", *self.purpose} | ({"search", "count"} if self.harmless else set())
        for field in self.fields:
            known |= field.about.union(*field.options.values())
            known |= {"prose": {"word"}, "title": {"name"}}.get(field.role, set())
        if any("money" in one.about for one in self.numbers) and not known & v.CURRENCIES.keys():
            known |= {*v.CURRENCIES, "local_money"}
        return known - {"a_unit", "a_currency", *v.GUARDED}

    def affinity(self, words: Words) -> int:
        """How much of a request is about this tool. A parameter's name alone is no sign of it."""
        labels = {sense for field in self.fields for sense in field.named} - self.named
        said = senses_in(word for word in words if word.has("search") or not word.has("@get"))
        said |= {role for role in ("currency", "unit") if f"a_{role}" in said}
        said -= _NO_SIGN
        by_name = any(word.text == self.name for word in words)
        return 3 * by_name + 2 * len(said & self.named) + len(said & self.purpose - labels)

    @property
    def operations(self) -> set[str]:
        """What a tool such as add(a, b) or calculator(a, b, operation) can work out."""
        choices = {one for field in self.fields for own in field.options.values() for one in own}
        offered = choices if self.fields[2:] else self.verbs if self.numbers[1:] else set()
        signs = {sign for name, sign in OPERATIONS.items() if offered & {name, f"={sign}"}}
        return signs if len(self.numbers) == 2 else set()

    @property
    def calculates(self) -> bool:
        plain = self.name.lower() in ("calc", "calculate", "calcular", "compute")
        return bool(self.main and (plain or "math" in self.purpose | self.main.named))

    @property
    def searches(self) -> bool:
        """Whether it takes a free query."""
        is_free = self.main and "query" in self.main.named and not self.named & v.TOPICS.keys()
        return bool(is_free and "search" in self.purpose and not self.acts)

    @property
    def delegates(self) -> bool:
        """Whether it stands for another agent, to ask or to hand over to."""
        takes_request = bool(self.main and self.main.named & {"query", "prose", "~input"})
        if re.match("transfer_to_|hand_?off|transferir_a_", self.name):
            return takes_request or not self.fields
        return takes_request and ("agent" in self.purpose or self.name.startswith("ask_"))

    def covers(self, senses: set[str]) -> bool:
        """Unless it lists the facts that it has, and none of these is among them."""
        listed = self.purpose & v.TOPICS.keys()
        return bool(listed & senses or not listed)
