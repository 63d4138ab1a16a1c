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
TOPICS = set(TABLES["topic"])
UNITS = {key.split()[0] for key in TABLES["unit"] | TABLES["currency"]} - {"money"}
_CLITIC = r"(?:se|me|nos)?(?:les?|l[ao]s?)?$"  # as in "págaselos"
_TENSE = f"(?:[aeo]|[ae][sn]|[aei]r|[ai]ste|[ai]d[oa]|ando|iendo|io|aron|ieron|aria){_CLITIC}"
# An ending, and what may stand in its place in the form that is listed.
_PLURALS = [("s$", ""), ("es$", ""), ("ies$", "y")]
_FORMS = {
    "en": [("(?:ing|ed)$", ""), ("(?:ing|ed)$", "e"), (r"(.)\1(?:ing|ed)$", r"\1")],
    "es": [(_TENSE, "ar"), (_TENSE, "er"), (_TENSE, "ir")],
}
_ENDING = r"(?<=\w{3})(?:at(?=e$|ion$|ing$)\w+|a?cion|ion|idad|it|ing|ed|[aei]r|[aeiosy])$"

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
    while (shorter := re.sub(_ENDING, "", key)) != key:
        key = shorter
    for spelling, sound in {"ie": "e", "th": "t", "ph": "f", "y": "i"}.items():
        key = key.replace(spelling, sound)
    return re.sub(r"(.)\1|^e(s[ptc])", r"\1\2", key)[:6]


def _listed(key: str, language: str, is_name: bool = False) -> set[str]:
    own = LEXICONS[language].get(key, set())
    rules = _FORMS[language] * (not is_name) + _PLURALS * own.isdisjoint(["@currency", "@math"])
    forms = {re.sub(*rule, key, count=1) for rule in rules if key[2:] and not is_grammar(key)}
    return own.union(*(LEXICONS[language].get(one, ()) for one in forms if not is_grammar(one)))


@lru_cache(maxsize=8192)
def senses_for(key: str, language: str, is_name: bool) -> frozenset[str]:
    other = "es" if language == "en" else "en"
    listed = _listed(key, language, is_name) or _listed(key, other, is_name)
    bare = re.sub(rf"(?<=\w\w[aenr]){_CLITIC}", "", key) if language == "es" else key
    return frozenset(listed if is_grammar(key, language) else {*listed, f"~{stem(bare)}"})


def language_of(text: str) -> str | None:
    text = re.sub(r'"[^"]*"|“[^”]*”|«[^»]*»', "", text)
    lead = 3 * len(re.findall("[¿¡]", text)) + len(re.findall(r"\b[a-z]*[áéíóúñ]", text))
    for key in set(re.findall(r"\w+", fold(text))):
        for language, sign in (("es", 1), ("en", -1)):
            lead += sign * (bool(_listed(key, language)) + is_grammar(key, language))
    return "es" if lead > 0 else "en" if lead < 0 else None


def say(key: str, language: str, /, **values: str) -> str:
    return str(_PHRASES[key][language == "es"].format(**values))
