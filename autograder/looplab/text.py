"""Text that people wrote: reading it from bytes, comparing it and showing it."""

import unicodedata


def decoded(data: bytes) -> str:
    """The text of a file as an editor or a spreadsheet saved it."""
    from bs4.dammit import UnicodeDammit

    # A byte order mark decides, then these in turn. Guessing by statistics misreads short UTF-8.
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def fold(text: str) -> str:
    """Without letter case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def printable(text: str, stand_in: str = "?") -> str:
    """Without control characters, which could steer a terminal or spoil a file's name."""
    return "".join(letter if letter.isprintable() else stand_in for letter in text)
