"""Numbers as people write them."""

import re

NUMBER = re.compile(
    r"(?:(?<![\w)])-)?(?<![\d.])(?:"
    r"(?P<grouped>[1-9]\d{0,2}(?P<mark>[,. _\u00a0\u202f])\d{3}(?:(?P=mark)\d{3})*)(?!\d)"
    r"(?:(?!(?P=mark))[.,](?P<fraction>\d+))?"
    r"|\d+(?:[.,]\d+)?(?:e[+-]?\d+)?)"
)


def plain(match: re.Match[str]) -> str:
    """A match of NUMBER as Python writes it: no digit grouping, and a decimal point."""
    if not match["grouped"]:
        return match[0].replace(",", ".")
    if match["mark"] == "." and match[0].count(".") == 1 and match[0] == match.string.strip():
        return match[0].replace(",", ".") if not match["fraction"] else _ungrouped(match)
    return _ungrouped(match)


def _ungrouped(match: re.Match[str]) -> str:
    sign = "-" if match[0].startswith("-") else ""
    fraction = f".{match['fraction']}" if match["fraction"] else ""
    return sign + match["grouped"].replace(match["mark"], "") + fraction


def figure(text: str) -> str | None:
    """The largest number in a text. A text that is only `3.125` is a decimal, not thousands."""
    return max(map(plain, NUMBER.finditer(text)), key=float, default=None)
