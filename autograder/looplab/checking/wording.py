"""Compare text as a teacher would: whatever its case, accents or way of writing numbers."""

import json
import math
import re
from functools import lru_cache

from looplab.model.figures import NUMBER, notations
from looplab.text import fold

Mention = str | float | tuple["Mention", ...]
"""Words, a number, or a tuple of alternatives."""

_JSON_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/nrt])+')


def mentions(text: str, wanted: Mention) -> bool:
    if isinstance(wanted, tuple):
        return any(mentions(text, alternative) for alternative in wanted)
    if isinstance(wanted, str):
        return _comparable(wanted) in _comparable(text)
    if isinstance(wanted, int):
        return wanted in readings(text)
    return any(math.isclose(number, wanted, rel_tol=1e-9) for number in readings(text))


def spell(wanted: Mention) -> str:
    if isinstance(wanted, tuple):
        return spell(wanted[0])
    return f"“{wanted}”" if isinstance(wanted, str) else str(wanted)


@lru_cache(maxsize=64)
def readings(text: str) -> frozenset[float]:
    """Every number that the text can be read as holding, in English or Spanish notation."""
    text = _unescaped(text)
    # A space may group the digits of one number, or stand between two.
    matches = (match for part in (text, *text.split()) for match in NUMBER.finditer(part))
    return frozenset(float(notation) for match in matches for notation in notations(match))


@lru_cache(maxsize=512)
def _comparable(text: str) -> str:
    """Remembered, since a table's every entry is looked for in each of a tool's texts."""
    return fold(_unescaped(text))


def _unescaped(text: str) -> str:
    """Undo `json.dumps` and `repr`, whose escapes a model reads well."""
    if "\\" not in text:
        return text
    text = text.replace("\\'", "'")
    return _JSON_ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text)
