"""Files that cannot be graded, and may hold answers that would otherwise count 0."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from loopgrader.submissions.receipt import RECEIPT, read_receipt
from loopgrader.submissions.recogniser import Recogniser
from looplab.errors import UserError
from looplab.text import printable

ARCHIVE = re.compile(r"(?i)\.(zip|rar|7z|tar|tgz|gz|bz2|xz|zst)\Z")


class Doubt(NamedTuple):
    file: str
    is_likely: bool
    """It is damaged, or an archive, or named after an exercise."""
    newer_than: tuple[str, ...] = ()
    """The notebooks that came in an earlier attempt, and that it may be meant to replace."""


def not_imported(folder: Path) -> list[Doubt]:
    try:
        receipt = read_receipt(folder)
    except UserError:
        return [Doubt(RECEIPT, True)]
    if receipt is None:
        return []
    return [
        *(
            Doubt(printable(entry), True, tuple(receipt.newer_than.get(entry, ())))
            for entry in sorted(receipt.unusable)
        ),
        *(Doubt(printable(name), False) for name in receipt.other_files),
    ]


def among(names: Iterable[str], damaged: Iterable[str], recogniser: Recogniser) -> Iterator[Doubt]:
    """`names` are of files in the folder that no notebook accounts for."""
    likely = set(damaged)
    for name in (*sorted(likely), *names):
        if not recogniser.is_course_file(name.split("/")):
            is_likely = name in likely or recogniser.named_in(name) or ARCHIVE.search(name)
            yield Doubt(printable(name), bool(is_likely))
