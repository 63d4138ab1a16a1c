"""The kit's wording in the student's language."""

import gettext
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

EDITIONS = ("en", "es")

_PACKAGE = Path(__file__).parent
_edition = "en"


def use_edition(edition: str) -> None:
    global _edition
    if edition not in EDITIONS:
        raise ValueError(f"There is no edition {edition!r}. Choose from: {', '.join(EDITIONS)}.")
    _edition = edition


def current_edition() -> str:
    return _edition


def catalogue_path(edition: str) -> Path:
    """An installed kit carries its catalogue; a checkout keeps it with the course."""
    installed = _PACKAGE / "locale"
    locale = installed if installed.is_dir() else _PACKAGE.parents[1] / "course" / "locale"
    return locale / edition / "LC_MESSAGES" / "looplab.po"


@cache
def translations(edition: str) -> gettext.NullTranslations:
    if edition == "en":
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with catalogue_path(edition).open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def _(message: str) -> str:
    return translations(_edition).gettext(message) if message else ""


def ngettext(singular: str, plural: str, count: int) -> str:
    return translations(_edition).ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a constant for the catalogue; pass it through `_` where it is shown."""
    return message


@contextmanager
def in_edition(edition: str) -> Iterator[None]:
    before = current_edition()
    use_edition(edition)
    try:
        yield
    finally:
        use_edition(before)
