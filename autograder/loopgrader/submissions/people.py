"""A person as a roster, a sheet or a download describes them."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from looplab.text import fold

KINDS = ("id", "canvas", "username", "idnumber", "email", "folder")
"""What can single a person out. A new student's id is the first of these that they have."""


@dataclass(frozen=True)
class Person:
    first_name: str = ""
    last_name: str = ""
    keys: dict[str, str] = field(default_factory=dict)
    """By kind."""
    participant: str = ""
    """Moodle's number, which holds for one assignment only."""

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


@dataclass(frozen=True)
class Listed:
    """One row of a roster or a platform's sheet."""

    person: Person
    where: str
    team: str = ""
    submitted: str = ""
    """It has no UTC offset if the sheet gives none."""
    draft: bool = False
    late: bool | None = None
    """By the platform's own deadline. None if the sheet does not say."""
    extended: bool = False


def split_name(name: str) -> tuple[str, str]:
    """Into first and last."""
    before, comma, after = " ".join(name.split()).partition(",")
    first, _, last = before.partition(" ")
    return (after.strip(), before.strip()) if comma else (first, last)


def compared(key: str) -> str:
    """A spreadsheet drops the zeros that a number begins with."""
    return key.lstrip("0") or key if key.isdigit() else key.casefold()


@lru_cache(maxsize=2**16)
def words_of(name: str) -> tuple[str, ...]:
    """Moodle's file names leave out apostrophes."""
    return tuple(re.findall(r"[^\W_]+", re.sub(r"['’`]", "", fold(name))))


def run_together(name: str) -> str:
    return "".join(words_of(name))


def spellings(name: str) -> set[str]:
    """Its words run together, from each one round: Canvas writes Sample One as `onesample`."""
    words = words_of(name)[:12]
    return {"".join(words[n:] + words[:n]) for n in range(len(words))}


def may_agree(one: str, other: str) -> bool:
    """Whether they can be one person's names, one of them shorter or not known."""
    mine, theirs = set(words_of(one)), set(words_of(other))
    return mine <= theirs or theirs <= mine or bool(spellings(one) & spellings(other))
