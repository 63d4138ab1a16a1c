"""Compare text as a teacher would: whatever its case, accents or way of writing numbers."""

import json
import math
import re

from looplab.text import fold

Mention = str | float | tuple["Mention", ...]
"""Words, a number, or a tuple of alternatives."""

_NUMBER = re.compile(r"(?P<digits>\d+(?:[.,_\s]\d+)*)(?P<exponent>[eE][+-]?\d+)?")
_JSON_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/nrt])+')


def mentions(text: str, wanted: Mention) -> bool:
    if isinstance(wanted, tuple):
        return any(mentions(text, alternative) for alternative in wanted)
    if isinstance(wanted, str):
        return fold(_unescaped(wanted)) in fold(_unescaped(text))
    return any(math.isclose(number, wanted, rel_tol=1e-9) for number in readings(text))


def spell(wanted: Mention) -> str:
    if isinstance(wanted, tuple):
        return spell(wanted[0])
    return f"“{wanted}”" if isinstance(wanted, str) else str(wanted)


def readings(text: str) -> set[float]:
    """Every number that the text can be read as holding, in English or Spanish notation."""
    found = set()
    text = _unescaped(text)
    for match in _NUMBER.finditer(text):
        sign = -1 if text[match.start() - 1 : match.start()] in ("-", "−") else 1
        for digits in {match["digits"], *match["digits"].split()}:
            for group, point in ((r"[,_\s]", r"\."), (r"[._\s]", ",")):
                number = re.fullmatch(
                    rf"(\d+|\d{{1,3}}(?:{group}\d{{3}})+)(?:{point}(\d+))?", digits
                )
                if number:
                    whole = re.sub(r"\D", "", number[1])
                    found.add(sign * float(f"{whole}.{number[2] or 0}{match['exponent'] or ''}"))
    return found


def _unescaped(text: str) -> str:
    """Undo `json.dumps`, which writes a sign such as ° as an escape that a model reads well."""
    return _JSON_ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text)
