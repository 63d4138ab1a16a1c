"""Words, names and numbers in a text."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from looplab.model.figures import NUMBER, plain
from looplab.model.reading import vocabulary as v

_SMALL = {language: set(words.split()) for language, words in v.SMALL_WORDS.items()}
_ALL_SMALL = set().union(*_SMALL.values())
_MEANINGS = {word: concept for concept, words in v.CONCEPTS.items() for word in words.split()}
_WORD = re.compile(r"(?:St\. )?[^\W\d_]+(?:(?:-|['’](?=[^\W\d_]{2}))[^\W\d_]+)*")
_JOINERS = {"de", "del", "of", "da", "do", "la", "el", "los", "las", "the"}
_BEFORE_PLACE = {"in", "of", "for", "at", "about", "en", "de", "para"}
_NEVER_NAMES = {*v.TOPICS, *v.OPERATORS, "search", "math", "celsius", "fahrenheit"}


class Name(NamedTuple):
    text: str
    start: int
    end: int
    after: str  # the word before it


@lru_cache(maxsize=256)
def fold(text: str) -> str:
    """Lower case without accents, letter for letter, so that positions hold in the original."""
    return "".join(unicodedata.normalize("NFD", letter.lower())[0] for letter in text)


def find(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(pattern, fold(text))


def starts(pattern: str, text: str) -> bool:
    return bool(re.match(pattern, fold(text)))


def excerpt(pattern: str, text: str, group: int = 0) -> str | None:
    """What a pattern matches, with its capitals and accents."""
    match = find(pattern, text)
    return text[slice(*match.span(group))] if match else None


@lru_cache(maxsize=4096)
def meaning(word: str) -> str:
    """The concept that a folded word stands for, or else its stem."""
    forms = [word, *(word[:length] + "*" for length in range(min(len(word), 12), 2, -1))]
    return next((_MEANINGS[form] for form in forms if form in _MEANINGS), word.rstrip("s")[:5])


def concepts(text: str) -> set[str]:
    words = re.findall(r"[a-z]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)))
    idioms = {concept for concept, phrase in v.IDIOMS.items() if find(phrase, text)}
    return idioms | {meaning(word) for word in words if word not in _ALL_SMALL}


def language_of(text: str) -> str | None:
    words = re.findall(r"[a-z]+", fold(text))
    spanish = _SMALL["es"] | set(v.SPANISH_HINTS.split())
    lead = sum((word in spanish) - (word in _SMALL["en"]) for word in words)
    lead += 2 * len(re.findall("[¿¡]", text))
    return "es" if lead > 0 else "en" if lead < 0 else None


def sentences(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"(?<=[.!?])\s+|\n", text) if part.strip()]


def names(text: str) -> list[Name]:
    """Proper names: by their capitals or, where there are none, by the word before them."""
    words = list(_WORD.finditer(text))
    capitalised = _runs(text, words, [_is_proper(text, word) for word in words])
    sure = [
        name
        for name in capitalised
        if not _opens_sentence(text, name.start) or re.match(r"['’]s", text[name.end :])
    ]
    listed = _listed(text, _runs(text, words, [_is_unknown(word[0]) for word in words]))
    return sure or listed or capitalised


def capitalised_names(text: str) -> list[Name]:
    words = list(_WORD.finditer(text))
    return _runs(text, words, [_is_proper(text, word) for word in words])


def quantity(text: str) -> str | None:
    """The largest quantity in a text, with words such as "million" multiplied out."""
    values = []
    for match in NUMBER.finditer(text):
        following = fold(text[match.end() : match.end() + 20]).lstrip()
        power = next((n for word, n in v.SCALES.items() if following.startswith(word)), 0)
        values.append(Decimal(plain(match)).scaleb(power))
    return f"{max(values).normalize():f}" if values else None


def with_digits(text: str) -> str:
    """Folded text whose numbers are written as Python writes them."""
    text = re.sub(r"[a-z]+", lambda word: v.NUMBER_WORDS.get(word[0], word[0]), fold(text))
    english = language_of(text) != "es"
    return NUMBER.sub(
        lambda n: n[0] if english and re.fullmatch(r"-?\d+\.\d+", n[0]) else plain(n), text
    )


def _is_common(word: str) -> bool:
    return fold(word) in _ALL_SMALL or meaning(fold(word)) in _NEVER_NAMES


def _is_unknown(word: str) -> bool:
    concept = meaning(fold(word))
    return not _is_common(word) and (concept == "place" or concept not in v.CONCEPTS)


def _opens_sentence(text: str, at: int) -> bool:
    return text[max(at - 8, 0) : at].rstrip(' ¿¡"“')[-1:] in ("", ".", "!", "?", "\n")


def _is_proper(text: str, word: re.Match[str]) -> bool:
    if not word[0][0].isupper() or text[word.start() - 1 : word.start()] == "°":
        return False
    if fold(word[0]) in ("la", "el", "los", "las", "the"):  # La Paz, The Hague
        return not _opens_sentence(text, word.start())
    return not _is_common(word[0]) and not re.fullmatch(v.DATE, fold(word[0]))


def _runs(text: str, words: list[re.Match[str]], chosen: list[bool]) -> list[Name]:
    """Join neighbouring chosen words, also across the "de" of Ciudad de México."""
    runs: list[Name] = []
    for at, word in enumerate(words):
        if not chosen[at]:
            continue
        gap = text[runs[-1].end : word.start()] if runs else ""
        joined = gap == " " or (gap[:1] == " " and gap.strip() in _JOINERS and word[0].istitle())
        if joined and not _is_lead_in(text, runs[-1]):
            start = runs[-1].start
            runs[-1] = runs[-1]._replace(text=text[start : word.end()], end=word.end())
        else:
            before = [fold(one[0]) for one in words[max(at - 2, 0) : at]]
            if before[-1:] == ["the"]:
                before.pop()
            runs.append(Name(word[0], word.start(), word.end(), "".join(before[-1:])))
    return runs


def _is_lead_in(text: str, name: Name) -> bool:
    """The verb of "Pay Ana" and the noun of "la ciudad de Lima" are no part of the name."""
    concept = meaning(fold(name.text))
    if name.text.islower():
        return concept == "place"
    return _opens_sentence(text, name.start) and concept in {*v.EFFECTS, "email", "compa"}


def _listed(text: str, runs: list[Name]) -> list[Name]:
    listed: list[Name] = []
    for run in runs:
        gap = text[listed[-1].end : run.start].strip(", ") if listed else None
        cued = run.after in _BEFORE_PLACE or gap in ("", "and", "y", "e")
        if cued and fold(run.text) not in _MEANINGS:
            listed.append(run._replace(text=run.text.title() if run.text.islower() else run.text))
    return listed
