"""A text as words, each with its senses, and with numbers, quotations and codes kept whole."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from text_to_num.transforms import text2num

from looplab.model.figures import NUMBER, notations
from looplab.model.language import vocabulary as v
from looplab.text import fold

_KINDS = {
    "quote": r"""(?<!\w)(?:"[^"]+"|“[^”]+”|«[^»]+»|`[^`]+`|['‘](?!s\b).+?['’](?!\w))""",
    "email": r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+",
    "date": rf"\d{{4}}-\d\d-\d\d|\b(?:(?:(?:\d\d? (?:de |of )?)(?:{v.MONTHS})|(?:{v.MONTHS}) "
    rf"\d\d?(?:st|nd|rd|th)?)(?:(?:,| de)? \d{{4}})?|(?:next )?(?:{v.DAYS}))\b",
    "time": r"\d\d?(?::\d\d(?: ?[ap]m)?| ?[ap]m)\b",
    "phone": r"(?<![\d)])\+\d[\d -]{7,}\d|\(\d{3}\) ?\d{3}-\d{4}|\d{3}-(?:\d{3}-)?\d{4}(?![\d-])",
    "word": r"(?:[a-z]\.){2,}|(?:St|Dr|Mrs?|Sra?)\.|°[cf]\b|x(?=\d)",
    "code": r"\w+://\S*[\w/]|(?:[a-z]:|~|\.\.?)?(?:[a-z_][\w.-]*)?(?:[/\\][a-z_.][\w.-]*)+(?<!\.)"
    r"|[\w~./\\-]{1,200}\.[a-z]\w*|#\w+|[a-z]+-?\d[\w-]*|[a-z]\w*_\w+|\d+(?:-\d+){3,}"
    r"|\d+[a-df-wyz]+\d\w*",
    "number": NUMBER.pattern,
    "letters": r"[^\W\d_]+(?:(?:-|['’](?!(?:s|m|d|re)\b))[^\W\d_]+)*|['’](?:s|m|d|re)\b",
    "mark": r"\*\*|//|[^\s¿¡]",
}
_TOKEN = re.compile("|".join(f"(?P<is_{kind}>{one})" for kind, one in _KINDS.items()), re.I)
_PRONOUN = r"(?<=\w{2}[aenr])(?:me|nos|les?|l[ao]s?)$"  # as in "págale"
_ENDING = re.compile(
    r"(?<=\w{3})(?:at(?=e$|ion$|ing$)\w+|a?cion|ion|idad|it|ing|ed|[aei]r|[aeiosy])$"
)
_LONGEST_IDIOM = 5
ATTENTION = 4000  # characters
_SHARED = {"a_unit", "a_currency", "capital", "add"}


def _lexicon(side: int) -> dict[str, set[str]]:
    tables = (v.SMALL, v.GUARDED, v.MATH, v.TOPICS, v.ROLES, v.HARMLESS, v.EFFECTS, v.OTHERS)
    entries = [({sense}, words) for table in tables for sense, words in table.items()]
    entries += [({code, "money", "a_currency"}, words) for code, words in v.CURRENCIES.items()]
    entries += [({"money", "local_money"}, "| pesos soles")]  # several countries have one
    entries += [({*unit, "a_unit"}, words) for unit, words in v.UNITS.items()]
    entries += [({f"like {one.split()[0]}"}, one) for one in v.SYNONYMS.split(";")]
    lexicon: dict[str, set[str]] = defaultdict(set)
    for senses, words in entries:
        for word in words.split("|")[side].split():
            lexicon[word] |= senses
    return dict(lexicon)


_LEXICONS = {"en": _lexicon(0), "es": _lexicon(1)}
_FUNCTION_WORDS = {
    word
    for sense in (v.SMALL.keys() - {"@get"}) | {"@me", "@its"}
    for word in (v.SMALL | v.GUARDED)[sense].split()
}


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
    # Only on a value, once `with_values` has found it:
    cue: frozenset[str] = frozenset()  # the senses of the preposition before it
    before: frozenset[str] = frozenset()  # those of the words that lead up to it
    unit: frozenset[str] = frozenset()  # those of the noun after it, which a number counts
    listed: bool = False  # it carries on a list

    def has(self, *senses: str) -> bool:
        return not self.senses.isdisjoint(senses)

    @property
    def is_value(self) -> bool:
        return self.kind not in ("word", "mark")

    @property
    def small(self) -> bool:
        return self.has("@filler", "@polite") or (self.has(*v.SMALL) and not self.proper)


Words = Sequence[Word]


def stem(key: str) -> str:
    """Rough, and the same for both languages, so that most cognates meet."""
    while (shorter := _ENDING.sub("", key)) != key:
        key = shorter
    for spelling, sound in {"ie": "e", "th": "t", "ph": "f", "y": "i"}.items():
        key = key.replace(spelling, sound)
    return re.sub(r"(.)\1|^e(s[ptc])", r"\1\2", key)[:6]


def _listed(key: str, language: str) -> set[str]:
    lexicon = _LEXICONS[language]
    bare = re.sub("[nr]$", "", re.sub(_PRONOUN, "", key))  # "revisa" for "revisarlo" and "revisan"
    forms = [bare] if language == "es" else [re.sub("ing$", end, key) for end in ("", "e")]
    verb = {sense for form in forms for sense in lexicon.get(form, ())}
    stems = (key.removesuffix("s"), key.removesuffix("es"), re.sub("ies$", "y", key))
    singular = next(filter(None, map(lexicon.get, stems)), set())
    inflected = {one for one in singular | verb if one[0] != "@" or one == "@get"}
    return lexicon.get(key) or (inflected if len(key) > 2 else set())


@lru_cache(maxsize=8192)
def _senses(key: str, language: str) -> frozenset[str]:
    listed = _listed(key, language) or _listed(key, "es" if language == "en" else "en")
    bare = re.sub(_PRONOUN, "", key) if language == "es" else key
    return frozenset(listed if listed & v.SMALL.keys() - {"@get"} else {*listed, f"~{stem(bare)}"})


def content_stems(text: str) -> list[str]:
    """The stems of all but the smallest words. It is quick enough for whole documents."""
    keys = re.findall(r"[^\W_]+", fold(text))
    return [stem(key[:40]) for key in keys if key not in _FUNCTION_WORDS]


def language_of(text: str) -> str | None:
    text = re.sub(_KINDS["quote"], "", text)
    lead = 2 * len(re.findall("[¿¡]", text)) + len(re.findall(r"\b[a-z]*[áéíóúñ]", text))
    for key in set(re.findall("[a-z]+", fold(text))) - {"a", "me", "no"}:
        english = _listed(key, "en")  # "euros", "km" and "total" are Spanish as well
        lead += bool(_listed(key, "es")) - bool(english and not english & _SHARED)
    return "es" if lead > 0 else "en" if lead < 0 else None


@lru_cache(maxsize=512)
def words_in(text: str, language: str = "") -> Words:
    """Positions hold in `text` if it is in NFC, as `attended` leaves it."""
    language = language or language_of(text) or "en"
    shouts = text.isupper() and " " in text
    words: list[Word] = []
    for match in _TOKEN.finditer(text):
        kind = str(match.lastgroup).removeprefix("is_").replace("letters", "word")
        key = fold(match[0]).replace("’", "'")
        if kind == "number" and (number := NUMBER.fullmatch(match[0])):
            key = notations(number)[-1 if number["mark"] == {"en": ".", "es": ","}[language] else 0]
        gap = text[words[-1].end : match.start()] if words else "\n"
        opens = "\n" in gap or "¿" in gap or words[-1].text in ".?!"
        proper = kind == "word" and match[0][0].isupper() and not (opens or shouts or key == "i")
        senses = _senses(key, language) if kind in ("word", "mark") else frozenset()
        words.append(Word(match[0], key, *match.span(), kind, senses, opens, proper))
    joined = []
    while words:
        size, word = _number(words[:12], language) or _idiom(words, language) or (1, words[0])
        end = words[size - 1].end
        joined.append(replace(word, text=text[word.start : end], end=end))
        del words[:size]
    return tuple(joined)


def _idiom(words: Words, language: str) -> tuple[int, Word] | None:
    for size in range(min(len(words), _LONGEST_IDIOM), 1, -1):
        key = "_".join(word.key for word in words[:size])
        if key in _LEXICONS["en"] or key in _LEXICONS["es"]:
            return size, replace(words[0], key=key, senses=_senses(key, language), proper=False)
    return None


def _number(words: Words, language: str) -> tuple[int, Word] | None:
    """A number that opens `words`: spelt out, or in digits followed by "million" and the like."""
    size, value = (1, Decimal(words[0].key)) if words[0].kind == "number" else (0, None)
    may_be_spelt = not (size or words[0].proper or words[0].has("@joint"))
    for end, word in enumerate(words if may_be_spelt else (), 1):
        keys = [one.key for one in words[:end] if one.key != "and"]
        if word.key == "y" or (word.key == "and" and keys[-1] in (*v.SCALES, "hundred")):
            continue
        try:
            size, value = end, Decimal(text2num(" ".join(keys), language))
        except ValueError:
            break
    if value is None or (size == 1 and words[0].has("@article")):
        return None
    key = words[0].key if words[0].kind == "number" else str(value)
    while size < len(words) and words[size].key in v.SCALES and value.adjusted() < 100:
        value, size = value.scaleb(v.SCALES[words[size].key]), size + 1
        key = f"{value.normalize():f}"
    return size, replace(words[0], key=key, kind="number", senses=frozenset())


def senses_in(words: Iterable[Word]) -> set[str]:
    return {sense for word in words for sense in word.senses}


def spaced(name: str) -> str:
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).lower()


def senses_of(text: str) -> set[str]:
    """What a name or a description is about, leaving out its examples."""
    text = re.sub(
        r"\b(?:such as|e\.g\.|for example|por ejemplo|p\. ej\.|, como).*", "", spaced(text)
    )
    words = (word for word in words_in(text) if not word.small or word.has("@it", *v.HARMLESS))
    return {sense for sense in senses_in(words) if sense[0] != "@" or sense in ("@most", "@least")}


def attended(text: str) -> str:
    """It reads no further into a message, so a pasted document cannot slow it down."""
    return unicodedata.normalize("NFC", text[:ATTENTION])


def sentences(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"(?<=[.!?])\s+|\n", text) if part.strip()]


def opening(words: Words) -> Words:
    """A clause from its first word that is more than politeness."""
    return words[next((at for at, w in enumerate(words) if not w.has("@polite", "@to")), 0) :]


def is_question(words: Words) -> bool:
    """A polite order, such as "Can you pay Ana?", is none."""
    return bool(senses_in(opening(words)[:1]) & {"@ask", "@be", "@question"})
