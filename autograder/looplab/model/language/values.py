"""The parts of a clause that could be a tool's arguments: names, numbers, codes, quotations."""

import re
from collections.abc import Collection, Set
from dataclasses import replace
from functools import cache
from itertools import takewhile

from babel import Locale
from babel.core import get_global
from babel.numbers import is_currency

from looplab.model.language.words import Word, Words, senses_in
from looplab.text import fold

NAMES = ("place", "name", "plain")  # one in the atlas, one with a capital, and unknown words
_NO_NAME = ("@small", "@guard", "@wh", "@vague", "@unit", "@currency", "people")
_WEIGHTY = {"@topic", "@effect", "@math"}


@cache
def _atlas(part: str) -> dict[str, dict[str, str]]:
    """Babel's `territories`, `time_zones` or `languages`: by folded name, its spellings."""
    zones = [zone.rpartition("/")[2].replace("_", " ") for zone in get_global("zone_territories")]
    extra = {"time_zones": zones, "territories": ["usa", "uk", "england"]}
    names: dict[str, dict[str, str]] = {fold(name): {} for name in extra.get(part, ())}
    spellings: dict[str, dict[str, str]] = {}
    for language, joint in (("en", "and"), ("es", "y")):
        for code, entry in getattr(Locale(language), part).items():
            name = (entry if isinstance(entry, str) else entry.get("city", "")).replace("&", joint)
            names[fold(name)] = spellings.setdefault(code, {})
            spellings[code][language] = name
    return names


def spelt_for(name: str, asked_in: str, language: str) -> str:
    """A country by its name in a tool's language, and with its accents if it was typed without."""
    own = _atlas("territories").get(fold(name), {}).get(language, name)
    return own if asked_in != language or fold(own) == name.lower() else name


def is_country(name: str) -> bool:
    return fold(name) in _atlas("territories")


def is_place(name: str) -> bool:
    return is_country(name) or fold(name) in _atlas("time_zones")


def title(value: Word) -> str:
    """A name as it is written, however it was typed."""
    text = value.text
    if value.kind not in NAMES or not (text.islower() or (text.isupper() and len(text) > 4)):
        return text
    return re.sub(r"(?i) (?:del?|d[ao]|es|of|l[ao]s?)(?= )", lambda m: m[0].lower(), text.title())


def with_values(text: str, words: Words, known: Set[str], roles: Collection[str] = ()) -> Words:
    """The clause with each run of words that are neither common nor `known` made one value.

    `roles` are what the fields at hand hold: "euros" is a value only if one holds a currency.
    """
    words = [replace(word, kind=_kind_of(word, roles)) for word in words]
    marked: list[Word] = []
    at = 0
    while at < len(words):
        word = words[at]
        if end := _end_of_name(text, words, at, known):
            name = text[word.start : words[end - 1].end]
            is_subject = name.istitle() and any(w.has("@be") for w in words[end : end + 1])
            capital = word.proper or words[end - 1].proper or is_subject
            kind = "place" if is_place(name) else "name" if capital else "plain"
            senses = word.senses & (_WEIGHTY if kind == "plain" else set())
            word = replace(word, text=name, end=words[end - 1].end, kind=kind, senses=senses)
        marked.append(word)
        at = end or at + 1
    marked = [_in_context(marked, at) if word.is_value else word for at, word in enumerate(marked)]
    return _without_regions(marked) if [*roles].count("place") == 1 else marked


def _kind_of(word: Word, roles: Collection[str]) -> str:
    is_a = {"currency": is_currency(word.text), "language": word.key in _atlas("languages")}
    return next((role for role in roles if word.has(f"@{role}") or is_a.get(role)), word.kind)


def _end_of_name(text: str, words: Words, at: int, known: Set[str]) -> int:
    """Where the name that starts here ends, or 0 if none does."""

    def is_open(n: int) -> bool:
        word, before = words[n], senses_in(words[n - 1 : n])
        if word.proper and not word.has("@small", "@not", *known):
            return word.kind == "word"
        is_noun = before & {"@article", "@prep"} and not before & {"@to", "@be"}
        is_noun = is_noun or (n > at and not senses_in(words[:at]) & {"@do", "@ask", "@wh"})
        is_verb = word.has("@verb") and not is_noun
        is_verb |= word.opens and word.has("@effect", "@look", "@math", "@talk", "@light")
        return word.kind == "word" and not (is_verb or word.has(*_NO_NAME, *known))

    word, second = words[at], min(at + 1, len(words) - 1)
    ends = range(min(len(words), at + 5), at + (not is_open(at)), -1)
    place = next((end for end in ends if is_place(text[word.start : words[end - 1].end])), 0)
    # "The Hobbit" and "en las vegas" start with a word that is not open.
    leads = word.text in ("el", "la", "los", "las", "new") and words[at - 1].has("@in")
    leads &= "place" in known and is_open(second) and not words[second].has("@topic")
    leads |= word.proper and second > at and words[second].proper and word.kind == "word"
    end = place or (at + 1 if is_open(at) or leads else 0)
    while 0 < end < len(words):
        step = next((n for n in range(end, len(words)) if not words[n].has("@particle")), end)
        following, last = words[step], words[end - 1]
        if following.proper:
            is_apart = following.has("@topic", "@currency") or following.text.isupper()
            has_capital = last.proper or (last.opens and not is_place(following.text))
            goes_on = has_capital and following.kind == "word" and not is_apart
        else:
            is_part = is_open(step) or (step > end and following.key == "este")
            is_joined = not words[end].has("@article") if step > end else end != place
            goes_on = (is_part and is_joined and not last.proper) or following.key == "city"
        if following.opens or not goes_on:
            break
        end = step + 1
    return end


def _in_context(words: Words, at: int) -> Word:
    value, previous = words[at], words[max(at - 1, 0)]
    before = list(takewhile(lambda w: not (w.is_value or w.has("@joint")), reversed(words[:at])))
    lead = senses_in(takewhile(lambda w: w.has("@article", "@prep", "@currency"), before))
    if value.kind in ("currency", "unit") and (value.key in "$€£" or previous.kind == "number"):
        lead = {"@from"}  # the unit of the number beside it
    after = [word for word in words[at + 1 : at + 4] if word.key not in ("-", "de", "of")]
    after = list(takewhile(lambda w: not (w.has("@small", "@guard") or w.kind == "number"), after))
    unit = senses_in([*after, *[previous] * (previous.key in "$€£")]) | {w.kind for w in after}
    is_next_label = any(word.kind == "number" for word in words[at + 2 : at + 3])
    if is_next_label and not (previous.has("@small") or unit & {"@unit", "@currency", "percent"}):
        unit = set()  # "height 1.6 weight 58"
    said = senses_in(before[:4]) | senses_in(words[:at][-4:]) & {"@not"}
    return replace(value, lead=frozenset(lead), before=frozenset(said), unit=frozenset(unit))


def _without_regions(words: Words) -> Words:
    """With "Paris, France" cut down to Paris, and "Washington, D.C." made one value."""
    kept: list[Word] = []
    for word in words:
        town, gap = kept[-2:] if kept[1:] else (word, word)
        pair = word.kind in NAMES and town.kind in NAMES and not is_country(town.text)
        nation = is_country(word.text) and word.key not in _atlas("time_zones")
        is_region = word.kind == "name" and (word.text.isupper() or word is words[-1])
        if pair and nation and gap.key in (",", "(", "in", "en"):
            kept.pop()
        elif pair and gap.key == "," and is_region:
            kept[-2:] = [replace(town, text=f"{title(town)}, {title(word)}")]
        else:
            kept.append(word)
    return kept
