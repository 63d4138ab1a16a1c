"""Reading which facts a clause asks about which places.

The clause is spelt with one letter a word, and patterns over those letters find what it asks:
"the weather in Lima and in the capital of Peru" is `WoN,oCoN`.
"""

import re
from typing import NamedTuple

from looplab.model.language import vocabulary as v
from looplab.model.language.values import (
    PREPOSITIONS,
    is_country,
    title,
    with_values,
    without_regions,
)
from looplab.model.language.words import Word, Words, senses_in

_TOPICS = dict(zip("WPGCH", v.TOPICS, strict=True))
_LETTERS = {topic: letter for letter, topic in _TOPICS.items()} | {"@joint": ",", "@or": ","}
_LETTERS |= {"@its": "i", "@there": "t", "times": "?"} | dict.fromkeys(PREPOSITIONS, "o")
_PASSED_OVER = ("compare", "search", "home", "place")
_T = "[WPGCH]"
_SUBJECT = f"(?:(?<=o)(?:iC|NC|Co?N|C)|N(?!{_T}))"
_REQUEST = re.compile(
    f"o?(?P<owners>N(?:,o?N)*),?(?P<theirs>{_T}(?:,{_T}(?![oN]))*)(?:o*N)?"  # Peru's GDP
    f"|(?P<topics>{_T}(?:,*{_T}(?!o*iC))*)(?P<subjects>(?:,*o*{_SUBJECT})+)"  # the GDP of Peru
    f"|i?(?P<alone>{_T})o?t?"  # its GDP
    "|o?N(?:,o?N)*"  # and that of Chile
)


class Need(NamedTuple):
    topic: str
    subject: str
    of_capital: bool = False


def needs_in(text: str, words: Words, earlier: list[Need]) -> tuple[list[Need], list[Word | str]]:
    """What is to be looked up, and the rest of the clause with `_0`, `_1`... for those figures.

    `earlier` is what "there", "its" or "And in Lima?" refers to.
    """
    spelt = _spell(text, words)
    letters = "".join(letter for letter, _ in spelt)
    compares = senses_in(words) & {"compare", "difference", "divide", "@least"}
    needs: list[Need] = []
    rest: list[Word | str] = []
    at = 0
    for match in _REQUEST.finditer(letters):
        names = [word for letter, word in spelt[slice(*match.span())] if letter == "N"]
        asked = re.findall(_T, match["theirs"] or match["topics"] or match["alone"] or "")
        topics = [_TOPICS[one] for one in asked] or [one.topic for one in earlier if one.topic]
        subjects = _subjects(match["subjects"] or "N" * len(names), names, earlier)
        if match["alone"]:
            in_it = topics == ["weather"] or "t" in match[0]
            was_capital = any(one.of_capital or one.topic == "capital" for one in earlier[-1:])
            subjects = [(one.subject, in_it and was_capital) for one in earlier]
        earlier = list(dict.fromkeys(Need(topic, *one) for topic in topics for one in subjects))
        is_unjoined = re.search(f"N{_T}?o*N", match[0])
        if not earlier or (is_unjoined and not compares):
            return [], []
        rest += [word for _, word in spelt[at : match.start()]]
        rest += [" , ".join(f"_{len(needs) + n}" for n in range(len(earlier)))]
        needs += earlier
        at = match.end()
    lacks_rival = "compare" in compares and not needs[1:]
    asks_margin = "compare" in compares and words[0].key.startswith(("how_m", "cuant"))
    if (
        letters.endswith((",", "o"))
        or lacks_rival
        or (asks_margin and not compares & {"divide", "difference"})
    ):
        return [], []
    return needs, [*rest, *(word for _, word in spelt[at:])]


def _spell(text: str, words: Words) -> list[tuple[str, Word]]:
    """`N` is a name, `?` a word for someone else to read, and `_LETTERS` has the rest."""
    marked = with_values(text, words, {*v.TOPICS, *v.MATH, *_PASSED_OVER})
    if senses_in(words) & v.TOPICS.keys() <= {"weather"}:
        marked = without_regions(marked)
    spelt: list[tuple[str, Word]] = []
    for at, word in enumerate(marked):
        letter = next((letter for sense, letter in _LETTERS.items() if word.has(sense)), "?")
        following = senses_in(marked[at + 1 : at + 2])
        is_more = word.has("@least") and following & {"compare", *v.TOPICS}  # más frío
        last = spelt[-1][0] if spelt else ""
        is_idle = word.small and not word.has(*v.MATH) and word.key != "-"
        if word.kind in ("place", "name", "quote") or (word.kind == "plain" and word.cue):
            spelt.append(("N", word))
        elif letter in _TOPICS and letter == last:
            continue  # "warm weather" is one topic
        elif (
            last in _TOPICS
            and word.has("add", "average", "difference")
            and following & {*PREPOSITIONS}
        ):
            spelt.insert(-1, (letter, word))  # "población total de" is "total population of"
        elif letter != "?" or not (is_more or is_idle or word.has("@it", *_PASSED_OVER)):
            spelt.append((letter, word))
    return spelt


def _subjects(letters: str, names: list[Word], earlier: list[Need]) -> list[tuple[str, bool]]:
    """Each place, and whether its capital is meant: in "the capital of Peru and Oslo", one's is."""
    subjects: list[tuple[str, bool]] = []
    unused = iter(names)
    for part in re.findall("iC|NC|Co?N|C|N", letters):
        if "N" not in part:
            subjects += [(need.subject, True) for need in earlier]
            continue
        name = title(word := next(unused))
        alike = any(via and is_country(one) == is_country(name) for one, via in subjects[-1:])
        subjects.append((name, part != "N" or (alike and "@in" not in word.cue)))
    return subjects
