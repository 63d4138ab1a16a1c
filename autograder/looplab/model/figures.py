"""Numbers as people write them."""

import re

NUMBER = re.compile(
    r"(?:(?<![\w)])[-−])?(?<!\d)(?<!\d\.)(?:"
    r"(?P<grouped>[1-9]\d{0,2}(?P<mark>[,. _\u00a0\u202f])\d{3}(?:(?P=mark)\d{3})*)"
    r"(?!\d|[eE][+-]?\d)"
    r"(?:(?!(?P=mark))[.,](?P<fraction>\d+))?"
    r"|\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?)"
)


def notations(match: re.Match[str]) -> list[str]:
    """A match of NUMBER as Python writes it. `3.125` gives two: as thousands, then as a decimal."""
    decimal = match[0].replace("−", "-").replace(",", ".")
    if not match["grouped"]:
        return [decimal]
    whole = "-" * decimal.startswith("-") + match["grouped"].replace(match["mark"], "")
    if match["fraction"]:
        return [f"{whole}.{match['fraction']}"]
    return [whole, decimal] if decimal.count(".") == 1 else [whole]


def plain(match: re.Match[str]) -> str:
    """The likelier notation. A text that is only `3.125` is a decimal, not thousands."""
    return notations(match)[-1 if match["mark"] == "." and match[0] == match.string.strip() else 0]


def figure(text: str) -> str | None:
    """The largest number in a text."""
    return max(map(plain, NUMBER.finditer(text)), key=float, default=None)
