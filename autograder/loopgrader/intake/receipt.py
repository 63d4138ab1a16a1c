"""What `import` knew about a submission, kept in its folder for the later commands."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from loopgrader.errors import UserError
from looplab.text import decoded

RECEIPT = "receipt.json"

Platform = Literal["moodle", "canvas", "blackboard", "folders"]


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
    """Each notebook's file name, with the SHA-256 of its bytes."""
    entries: dict[str, str]
    unusable: dict[str, str]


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
    attempts: list[Attempt] = field(default_factory=list)
    """Every attempt imported so far, oldest first."""


def read_receipt(submission: Path) -> Receipt | None:
    """The receipt in `submitted/ID/ASSIGNMENT`, or None if the work was not imported."""
    path = submission / RECEIPT
    if not path.is_file():
        return None
    try:
        fields = dict(json.loads(decoded(path.read_bytes())))
        attempts = [Attempt(**attempt) for attempt in fields.pop("attempts", [])]
        return Receipt(**fields, attempts=attempts)
    except (ValueError, TypeError) as error:
        raise UserError(f"{path} cannot be read ({error}). Delete it and import again.") from error


def write_receipt(submission: Path, receipt: Receipt) -> None:
    text = json.dumps(asdict(receipt), indent=2, ensure_ascii=False)
    (submission / RECEIPT).write_text(text + "\n", encoding="utf-8")
