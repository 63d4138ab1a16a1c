"""Blackboard's entry names and the text receipts beside them."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import takewhile

ENTRY = re.compile(
    r"(?P<head>[^_]*_.+?)_(?P<word>[^\W\d_]+)_(?P<when>\d{4}(?:-\d\d){5})(?P<rest>\.txt|_.+|)"
)
_NAME = re.compile(r"[^:\n]{1,30}: *(?P<name>[^\n]{0,200}?) ?\((?P<user>[^()\n]+)\)\s*$", re.M)
_CLOCK = re.compile(r"\b(\d\d?):(\d\d):(\d\d)\b[^\n]{0,20} ([A-Z]{3,5})\s*$", re.M)


@dataclass(frozen=True)
class TextReceipt:
    name: str
    title: str
    """The assignment's part of the entry's name, with the underscore after it."""
    zone: str


def is_receipt(name: str) -> bool:
    found = ENTRY.fullmatch(name)
    return found is not None and found["rest"] == ".txt"


def its_own(names: Collection[str]) -> list[str]:
    """Of those that fit `ENTRY`. In a language not known here, a receipt shows the word."""
    words = {name: found["word"] for name in names if (found := ENTRY.fullmatch(name))}
    known = {"attempt", "intento", *(word for name, word in words.items() if is_receipt(name))}
    return [name for name, word in words.items() if word in known]


def wall_time(entry: re.Match[str]) -> str:
    return "{}-{}-{} {}:{}:{}".format(*entry["when"].split("-"))


def read_note(entry: re.Match[str], text: str) -> TextReceipt:
    # The student writes the rest of the receipt.
    top = "\n".join(text.splitlines()[:3])
    name = title = zone = ""
    if (found := _NAME.match(top)) and entry["head"].endswith(f"_{found['user']}"):
        name, title = found["name"], entry["head"].removesuffix(found["user"])
    hour, minute, second = map(int, entry["when"].split("-")[3:])
    # The zone belongs to the receipt's clock, so it counts only if that agrees with the name's.
    clock = _CLOCK.search(top)
    if clock and (int(clock[1]) % 12, int(clock[2]), int(clock[3])) == (hour % 12, minute, second):
        zone = clock[4]
    return TextReceipt(name, title, zone)


def title(heads: Collection[str], notes: Mapping[str, TextReceipt], assignment: str) -> str:
    """Where the assignment's title ends and the username starts: both may hold underscores."""
    places = zip(*(head.split("_")[:-1] for head in heads), strict=False)
    shared = "".join(f"{word}_" for word, *_ in takewhile(lambda p: len(set(p)) == 1, places))
    known = (*(note.title for note in notes.values()), f"{assignment}_")
    return next((title for title in known if title and shared.startswith(title)), shared)
