"""The parts of a clause that could be a tool's arguments: names, numbers, codes, quotations."""

import re
from collections.abc import Collection, Set
from dataclasses import replace
from functools import cache

from babel import Locale
from babel.core import get_global
from babel.numbers import is_currency

from looplab.model.language import vocabulary as v
from looplab.model.language.words import Word, Words, senses_in
from looplab.text import fold

PREPOSITIONS = ("@from", "@to", "@in", "@of")
NAMES = ("place", "name", "plain")  # one in the atlas, one with a capital, and unknown words
_ARTICLES = ("the", "el", "la", "los", "las")
_PARTICLES = ("de", "del", "da", "do", "of", "upon", *_ARTICLES)


@cache
def atlas(part: str) -> dict[str, dict[str, str]]:
    """Babel's `territories`, `time_zones` or `languages`: by folded name, its spellings."""
    zones = [zone.rpartition("/")[2].replace("_", " ") for zone in get_global("zone_territories")]
    extra = {"time_zones": zones, "territories": ["usa", "uk", "england"]}
    names: dict[str, dict[str, str]] = {fold(name): {} for name in extra.get(part, ())}
    spellings: dict[str, dict[str, str]] = {}
    for language, conjunction in (("en", "and"), ("es", "y")):
        for code, entry in getattr(Locale(language), part).items():
            name = (entry if isinstance(entry, str) else entry.get("city", "")).replace(
                "&", conjunction
            )
            names[fold(name)] = spellings.setdefault(code, {})
            spellings[code][language] = name
    return names


def spelt_for(name: str, asked_in: str, language: str) -> str:
    """A country by its name in a tool's language, and a place typed in haste with its accents."""
    country = atlas("territories").get(fold(name), {})
    if country and asked_in != language:
        return country.get(language, name)
    spanish = (country or atlas("time_zones").get(fold(name), {})).get("es", name)
    return spanish if language == "es" and fold(spanish) == name.lower() else name


def is_country(name: str) -> bool:
    return fold(name) in atlas("territories")


def is_place(name: str) -> bool:
    return is_country(name) or fold(name) in atlas("time_zones")


def title(value: Word) -> str:
    """A name as it is written, however it was typed."""
    text = value.text
    if value.kind not in NAMES or not (text.islower() or (text.isupper() and len(text) > 4)):
        return text
    return re.sub(rf"(?i) (?:es|{'|'.join(_PARTICLES)})(?= )", lambda m: m[0].lower(), text.title())


def with_values(text: str, words: Words, known: Set[str], roles: Collection[str] = ()) -> Words:
    """The clause with each run of words that are neither small nor `known` made one value.

    `roles` are what the fields at hand hold: "euros" is a value only if one holds a currency.
    """
    marked: list[Word] = []
    at = 0
    while at < len(words):
        word, end = words[at], at + 1
        if "currency" in roles and word.text.isupper() and is_currency(word.text):
            word = replace(word, senses=word.senses | {"a_currency"})
        kind = next((one for one in roles if word.has(f"a_{one}")), word.kind)
        if kind == "word" and (name_end := _end_of_name(text, words, at, known)):
            end = name_end
            written = text[word.start : words[end - 1].end]
            word = replace(word, text=written, end=words[end - 1].end, senses=frozenset())
            kind = _kind_of_name(written, words, at, end, known, roles)
        if kind not in ("word", "mark"):
            word = _in_context(replace(word, kind=kind), marked, words[end : end + 2], roles)
        marked.append(word)
        at = end
    return marked


def _end_of_name(text: str, words: Words, at: int, known: Set[str]) -> int:
    """Where the name that starts here ends, or 0 if none does."""

    def is_unknown(word: Word) -> bool:
        is_small = word.small or (word.has(*v.SMALL) and not word.text.istitle())
        return word.kind == "word" and not (is_small or word.has(*v.GUARDED, *known))

    word, second = words[at], words[min(at + 1, len(words) - 1)]
    ends = range(min(len(words), at + 5), at + (not is_unknown(word)), -1)
    end = next((end for end in ends if is_place(text[word.start : words[end - 1].end])), 0)
    in_atlas = bool(end)
    article = word.key in (*_ARTICLES[1:], "new", "nueva") and at > 0 and words[at - 1].has("@in")
    leads = (word.key == "ciudad" or article) and second.proper == word.proper
    if not (end or is_unknown(word) or (leads and (is_unknown(second) or second.key == "del"))):
        return 0
    end = end or at + 1
    # A sentence's first word has a capital anyway: "Name Spain's capital" names one place.
    may_open = all(sense[0] == "~" for sense in word.senses) and not is_place(second.text)
    while end < len(words):
        step = next((n for n in range(end, len(words)) if words[n].key not in _PARTICLES), end)
        following = words[step]
        if word.proper or (word.opens and second.proper and may_open):
            is_apart = following.has(*v.TOPICS, "a_unit", "a_currency") or following.text.isupper()
            is_part = (
                is_unknown(following)
                or following.key == "este"
                or (step == end and not following.small)
            )
            goes_on = following.proper and is_part and not is_apart
        elif step > end:  # "punta del este" goes on, and "lima de hoy" does not
            is_part = (is_unknown(following) and not following.proper) or following.key == "este"
            goes_on = is_part and words[end].key not in _ARTICLES
        else:
            goes_on = is_unknown(following) and not (in_atlas or following.proper)
        if not (goes_on or (step == end and following.key in ("city", "town"))) or following.opens:
            break
        end = step + 1
    owns_nothing = all(word.has("@joint") for word in words[end + 1 : end + 2])  # St. John's
    return end + (owns_nothing and [word.key for word in words[end : end + 1]] == ["'s"])


def _kind_of_name(
    name: str, words: Words, at: int, end: int, known: Set[str], roles: Collection[str]
) -> str:
    """A `stray` is unknown words where no value goes, as "fair" is in "Is the price fair?"."""
    before, after = words[:at], words[end : end + 1]
    capital = words[end - 1].proper or words[at].proper or (name.isupper() and len(words) == 1)
    if is_place(name):
        return "place"
    if fold(name) in atlas("languages") and "language" in roles:
        return "language"
    if re.fullmatch(v.MONTHS, fold(name)):
        return "date"
    if capital or (words[at].opens and name.istitle() and senses_in(after) & {"@be", "@joint"}):
        return "name"
    awaits_verb = any(word.key in ("does", "do") for word in before)
    awaits_verb |= [word.key for word in before] == ["how_much", "is"] and bool(after)
    if any(word.has(*known) and not word.small for word in after):
        modifies = senses_in(before[-1:]) & {
            "@article",
            "@filler",
            "@of",
            "count",
        } and not name.endswith("est")  # a pie recipe
        return "plain" if awaits_verb or modifies else "stray"
    is_verdict = before and before[0].has("@be") and before[-1].has(*known)  # is the price fair
    holds_verb = awaits_verb and not after and end - at > 1
    return "stray" if words[at].opens or not before or is_verdict or holds_verb else "plain"


def _in_context(value: Word, before: Words, after: Words, roles: Collection[str]) -> Word:
    last = max((at for at, word in enumerate(before) if word.is_value), default=-1)
    gap = before[last + 1 :]
    lead = gap[max((at + 1 for at, word in enumerate(gap) if word.has("@joint")), default=0) :]
    cue = senses_in([word for word in lead if word.key not in _ARTICLES][-1:]) & {*PREPOSITIONS}
    other = before[last] if last >= 0 else value
    if value.kind in ("currency", "unit") and (value.key in "$€£" or (not gap and last >= 0)):
        cue = {"@from"}  # the unit of the number beside it
    listed = (
        last >= 0
        and (value.kind == other.kind or {value.kind, other.kind} <= {*NAMES})
        and "@joint" in senses_in(gap)
        and all(word.has("@joint", "@article", *PREPOSITIONS) for word in gap)
        and cue in (set(), other.cue)
    )
    nouns = [word for word in before[-1:] if word.key in "$€£"]
    nouns += [word for word in after if word.key not in ("-", "degrees", "grados")]
    nouns = [word for word in nouns[:1] or after[:1] if not word.has(*v.SMALL, *v.GUARDED, "times")]
    nouns = [word for word in nouns if not ("currency" in roles and is_currency(word.text))]
    nouns *= not (
        other.kind == "number" and [word.key for word in gap] in (["by"], ["x"], ["por"])
    )  # 4 by 9
    unit = senses_in(word for word in nouns if not word.has(*(f"a_{one}" for one in roles)))
    return replace(
        value,
        text=value.text[1:-1] if value.kind == "quote" else value.text,
        cue=other.cue if listed else frozenset(cue),
        before=other.before
        if listed
        else frozenset(senses_in(lead[-4:]) | senses_in(before[-4:]) & {"@not"}),
        unit=frozenset(unit),
        listed=listed,
    )


def without_regions(words: Words) -> Words:
    """With "Paris, France" cut down to Paris, and "Washington, D.C." made one value."""
    kept: list[Word] = []
    for at, word in enumerate(words):
        town, gap = kept[-2:] if kept[1:] else (word, word)
        pair = word.kind in NAMES and town.kind in NAMES and not is_country(town.text)
        nation = is_country(word.text) and fold(word.text) not in atlas("time_zones")
        is_list = town.listed or word.kind == "place" or any(one.listed for one in words[at + 1 :])
        if pair and nation and gap.key in (",", "(", "in", "en"):
            kept.pop()
        elif pair and gap.key == "," and (word.text.isupper() or not is_list):
            kept[-2:] = [replace(town, text=f"{title(town)}, {title(word)}")]
        else:
            kept.append(word)
    return kept
