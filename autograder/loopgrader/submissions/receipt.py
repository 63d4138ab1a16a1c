"""What `import` knew about a submission, kept in its folder for the later commands."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from looplab.disk import write_whole
from looplab.errors import UserError
from looplab.text import decoded

RECEIPT = "receipt.json"

Platform = Literal["moodle", "canvas", "blackboard", "folders"]
TimeSource = Literal["", "nothing", "zip", "sheet"]
"""Each is better than the one before. Empty if the layout alone gives the time, or gives none."""


@dataclass(frozen=True)
class Attempt:
    id: str
    """A digest of what was handed in, by which a second import knows it."""
    platform: Platform
    order: str
    """Sorts attempts on one platform by age; empty if that cannot be told."""
    late: bool
    timestamp: str
    digests: dict[str, str]
    """Each notebook's or companion's file name, with the SHA-256 of its bytes."""
    entries: dict[str, str]
    unusable: dict[str, str]
    other_files: list[str] = field(default_factory=list)
    untouched: list[str] = field(default_factory=list)
    """The notebooks that hold no answer, and the modules that no notebook uses."""
    parts_left: dict[str, int] = field(default_factory=dict)
    """By notebook, how many of the names that it should define are still to be written."""
    timed_by: TimeSource = ""
    clock: str = ""
    """The time as the platform gave it, if that is taken to be in the deadline's zone."""
    draft: bool = False


@dataclass(frozen=True)
class Receipt:
    platform: Platform
    platform_id: str
    """The id as the platform spells it; the student's folder may have a safer name."""
    name: str = ""
    folder: str = ""
    """The platform's own prefix, such as `Sample One_101_assignsubmission_file`."""
    late: bool = False
    """The platform marked it late. Only `timestamp.txt` leads to a penalty."""
    notebooks: dict[str, str] = field(default_factory=dict)
    """Each placed notebook's file name, with the entry of the download that it came from."""
    unusable: dict[str, str] = field(default_factory=dict)
    """Entries that may be the student's work but cannot be graded, each with the reason."""
    other_files: list[str] = field(default_factory=list)
    """What else was handed in and not placed, such as a PDF. It may be work too."""
    newer_than: dict[str, list[str]] = field(default_factory=dict)
    """For each unusable entry, the placed notebooks that came in an earlier attempt."""
    team: bool = False
    """A Moodle worksheet has shown that `platform_id` is a group's."""
    attempts: list[Attempt] = field(default_factory=list)
    """Every attempt imported so far, oldest first."""

    @property
    def less_complete(self) -> list[str]:
        """The notebooks whose latest answers leave more to do than an earlier attempt's did."""
        left: dict[str, list[int]] = {}
        for attempt in self.attempts:
            for file in attempt.parts_left.keys() - attempt.untouched:
                left.setdefault(file, []).append(attempt.parts_left[file])
        return sorted(file for file, counts in left.items() if counts[-1] > min(counts))


_JSON = TypeAdapter(Receipt)


def read_receipt(submission: Path) -> Receipt | None:
    """The receipt in `submitted/ID/ASSIGNMENT`, or None if the work was not imported."""
    path = submission / RECEIPT
    if not path.is_file():
        return None
    try:
        return _JSON.validate_json(decoded(path.read_bytes()))
    except ValidationError as error:
        raise UserError(f"{path} is damaged. Delete it and import again.") from error


def receipt_json(receipt: Receipt) -> bytes:
    return _JSON.dump_json(receipt, indent=2) + b"\n"


def write_receipt(submission: Path, receipt: Receipt) -> None:
    write_whole(submission / RECEIPT, receipt_json(receipt))
