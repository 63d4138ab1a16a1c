"""What the simulator knows of each word, from `words.toml`, and says, from `phrases.toml`."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path

from looplab.text import fold

_PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))
TABLES = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
TABLES["synonyms"] = {f"≈{at}": one for at, one in enumerate(TABLES["synonyms"].split(";"))}
WORDINGS = {  # each as a regular expression
    key: f"(?i:{'|'.join(listed.replace('|', '').split()).replace('_', ' ')})"
    for key, listed in (TABLES.pop("wording") | TABLES["calendar"]).items()
}
ARITHMETIC, _ENDINGS = TABLES.pop("arithmetic"), TABLES.pop("endings")
TOPICS = set(TABLES["topic"])
UNITS = {key.split()[0] for key in TABLES["unit"] | TABLES["currency"]} - {"money"}
_PRONOUNS = r"(?<=\w\w[aenr])(?:se|me|nos)?(?:les?|l[ao]s?)?$"  # as in "págaselos"
_SUFFIX = r"(?<=\w{3})(?:at(?=e$|ion$|ing$)\w+|a?cion|ion|idad|it|ing|ed|[aei]r|[aeiosy])$"

LEXICONS: dict[str, dict[str, set[str]]] = {"en": {}, "es": {}}
for table, entries in TABLES.items():
    for senses, listed in entries.items():
        for lexicon, words in zip(LEXICONS.values(), listed.split("|"), strict=True):
            for word in words.split():
                lexicon.setdefault(word, set()).update(senses.split(), [f"@{table}"])


def is_grammar(key: str, *languages: str) -> bool:
    """Whether it is a word with no other forms and no stem, such as an article."""
    senses = {sense for one in languages or LEXICONS for sense in LEXICONS[one].get(key, ())}
    return bool(senses & {"@small", "@guard"}) and "@get" not in senses


def stem(key: str) -> str:
    """Rough, and the same for both languages, so that most cognates meet."""
    while (shorter := re.sub(_SUFFIX, "", key)) != key:
        key = shorter
    for spelling, sound in {"ie": "e", "th": "t", "ph": "f", "y": "i", "bs": "s"}.items():
        key = key.replace(spelling, sound)
    return re.sub(r"(.)\1|^e(s[ptc])", r"\1\2", key)[:6]


def _listed(key: str, language: str, is_name: bool = False) -> set[str]:
    """The senses of a word, and of the listed forms that it could come from."""
    own = LEXICONS[language].get(key, set())
    kinds = [language] * (not is_name) + ["plural"] * own.isdisjoint(["@currency", "@math"])
    swaps = [(x, new) for one in kinds for new, old in _ENDINGS[one].items() for x in old.split()]
    roots = {key, re.sub(_PRONOUNS, "", key)} if key[2:] and not is_grammar(key) else set()
    forms = roots | {x[: -len(old)] + new for x in roots for old, new in swaps if x.endswith(old)}
    return own.union(*(LEXICONS[language].get(one, ()) for one in forms if not is_grammar(one)))


@lru_cache(maxsize=8192)
def senses_for(key: str, language: str, is_name: bool) -> frozenset[str]:
    other = "es" if language == "en" else "en"
    listed = _listed(key, language, is_name) or _listed(key, other, is_name)
    bare = re.sub(_PRONOUNS, "", key) if language == "es" else key
    return frozenset(listed if is_grammar(key, language) else {*listed, f"~{stem(bare)}"})


@lru_cache(maxsize=512)
def language_of(text: str) -> str | None:
    text = re.sub(r'"[^"]*"|“[^”]*”|«[^»]*»', "", text)
    lead = 3 * len(re.findall("[¿¡]", text)) + len(re.findall(r"\b[a-z]*[áéíóúñ]", text))
    for key in set(re.findall(r"\w+", fold(text))):
        for language, sign in (("es", 1), ("en", -1)):
            lead += sign * (bool(_listed(key, language)) + is_grammar(key, language))
    return "es" if lead > 0 else "en" if lead < 0 else None


def say(key: str, language: str, /, **values: str) -> str:
    return str(_PHRASES[key][language == "es"].format(**values))
