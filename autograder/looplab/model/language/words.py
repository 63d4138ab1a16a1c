"""A text as words, each with its senses, and with numbers, quotations and codes kept whole."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from text_to_num.transforms import text2num

from looplab.model.figures import NUMBER, notations
from looplab.model.language.lexicon import LEXICONS, TABLES, WORDINGS, language_of, senses_for
from looplab.text import fold

ATTENTION = 4000  # characters
_MONTH = WORDINGS["@month"]
_KINDS = {
    "quote": r"""(?<!\w)(?:"[^"]+"|“[^”]+”|«[^»]+»|`[^`]+`|['‘](?!s\b).+?['’](?!\w))""",
    "email": r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+",
    "date": rf"\d{{4}}-\d\d-\d\d|\b(?:\d\d? (?:de |of )?{_MONTH}|{_MONTH} \d\d?(?:st|nd|rd|th)?)"
    r"(?:(?:,| de)? \d{4})?\b|next \w+day",
    "time": r"\d\d?(?::\d\d(?: ?[ap]m)?| ?[ap]m)\b",
    "phone": r"(?<![\d)])\+\d[\d -]{7,}\d|\(\d{3}\) ?\d{3}-\d{4}|\d{3}-(?:\d{3}-)?\d{4}(?![\d-])",
    "word": r"(?:[a-z]\.){2,}|(?:St|Dra?|Mrs?|Ms|Sra?)\.|°[cf]\b|x(?=\d)",
    "code": r"\w+://\S*[\w/]|(?:[a-z]:|~|\.\.?)?(?:[a-z_][\w.-]*)?(?:[/\\][a-z_.][\w.-]*)+(?<!\.)"
    r"|[\w~./\\-]{1,200}\.[a-z]\w*|#\w+|[a-z]+-?\d[\w-]*|[a-z]\w*_\w+|\d+(?:-\d+){3,}"
    r"|\d+[a-df-wyz]+\d\w*",
    "number": NUMBER.pattern,
    "letters": r"[^\W\d_]+(?:(?:-|['’](?!(?:s|m|d|re|ll)\b))[^\W\d_]+)*|['’](?:s|m|d|re|ll)\b",
    "mark": r"\*\*|//|(?!(?<=\d)-[a-z])[^\s¿¡]",  # the hyphen of "5-day" is no minus
}
_TOKEN = re.compile("|".join(f"(?P<is_{kind}>{one})" for kind, one in _KINDS.items()), re.I)
_SCALES = {key: Decimal(by) for by, keys in TABLES["scale"].items() for key in keys.split()}


@dataclass(frozen=True, eq=False)
class Word:
    text: str
    key: str  # folded; for a number, as Python writes it
    start: int
    end: int
    kind: str
    senses: frozenset[str] = frozenset()
    opens: bool = False  # a sentence
    proper: bool = False  # it has a capital that its position does not explain
    # Only on a value, once `with_values` has found it. They are the senses of:
    lead: frozenset[str] = frozenset()  # the article and the preposition before it
    before: frozenset[str] = frozenset()  # the words that lead up to it
    unit: frozenset[str] = frozenset()  # the words after it, which say what a number counts

    def has(self, *senses: str) -> bool:
        return not self.senses.isdisjoint(senses)

    @property
    def is_value(self) -> bool:
        return self.kind not in ("word", "mark")


Words = Sequence[Word]


@lru_cache(maxsize=512)
def words_in(text: str, language: str = "") -> Words:
    """Positions hold in `text` if it is in NFC, as `attended` leaves it."""
    language = language or language_of(text) or "en"
    shouts = (text.isupper() and " " in text) or (text.istitle() and text.count(" ") > 3)
    words: list[Word] = []
    for match in _TOKEN.finditer(text):
        kind = str(match.lastgroup).removeprefix("is_").replace("letters", "word")
        key = fold(match[0]).replace("’", "'")
        if kind == "number" and (number := NUMBER.fullmatch(match[0])):
            key = notations(number)[-1 if number["mark"] == {"en": ".", "es": ","}[language] else 0]
        gap = text[words[-1].end : match.start()] if words else "\n"
        opens = "\n" in gap or "¿" in gap or words[-1].text in ".?!"
        proper = kind == "word" and match[0][0].isupper() and not (opens or shouts or key == "i")
        words.append(Word(match[0], key, *match.span(), kind, opens=opens, proper=proper))
    joined = []
    while words:
        size, word = _number(words[:12], language) or _idiom(words[:5], language)
        end = words[size - 1].end
        joined.append(replace(word, text=text[word.start : end], end=end))
        del words[:size]
    return tuple(joined)


def _idiom(words: Words, language: str) -> tuple[int, Word]:
    """The longest idiom that opens `words`, or else their first, with its senses."""
    keys = ["_".join(word.key for word in words[:size]) for size in range(len(words), 0, -1)]
    key = next((one for one in keys if one in LEXICONS["en"] or one in LEXICONS["es"]), keys[-1])
    senses = frozenset[str]() if words[0].is_value else senses_for(key, language, words[0].proper)
    kind = "date" if "@calendar" in senses and key != "may" else words[0].kind
    return len(keys) - keys.index(key), replace(words[0], key=key, senses=senses, kind=kind)


def _number(words: Words, language: str) -> tuple[int, Word] | None:
    """A number that opens `words`: spelt out, or in digits followed by "million" and the like."""
    key = "1" if (words[0].key, language) == ("a", "en") else words[0].key  # "a dozen"
    size = int(words[0].kind == "number" or key == "1")
    for end, word in enumerate(() if size or words[0].proper else words, 1):
        keys = [one.key for one in words[:end] if one.key != "and"]
        if keys and (word.key == "y" or (word.key == "and" and keys[-1] in (*_SCALES, "hundred"))):
            continue
        try:
            size, key = end, str(text2num(" ".join(keys) or "?", language))
        except ValueError:
            break
    while size and size < len(words) and words[size].key in _SCALES and len(key) < 100:
        key, size = f"{(Decimal(key) * _SCALES[words[size].key]).normalize():f}", size + 1
    is_article = size == 1 and "@small" in senses_for(words[0].key, language, False)
    return (size, replace(words[0], key=key, kind="number")) if size and not is_article else None


def senses_in(words: Iterable[Word]) -> set[str]:
    return {sense for word in words for sense in word.senses}


def spaced(name: str) -> str:
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).lower()


def senses_of(text: str) -> set[str]:
    """What a name or a description is about, leaving out its examples."""
    text = re.split(r"such as|e\.g\.|for example|por ejemplo|p\. ej\.|, como", spaced(text))[0]
    words = (one for one in words_in(text) if not one.has("@small") or one.has("@get", "count"))
    return {sense for sense in senses_in(words) if sense[0] != "@" or sense in ("@most", "@least")}


def attended(text: str) -> str:
    """It reads no further into a message, so a pasted document cannot slow it down."""
    return unicodedata.normalize("NFC", text[:ATTENTION])


def sentences(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"(?<=[.!?])\s+|\n", text) if part.strip()]
