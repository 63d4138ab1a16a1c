"""What grading found in one submission, kept as JSON beside its autograded notebooks."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from looplab.checking.results import CheckResult
from looplab.disk import write_whole
from looplab.notebooks.note import Note

RECORD = "loopgrader.json"

NotebookStatus = Literal[
    "graded",
    "missing",
    "unreadable",
    "timed_out",
    "grader_error",
    "missing_package",
    "missing_file",
    "disk_full",
    "access_denied",
]
TRUSTED = ("graded", "missing")
"""The statuses that come with a score."""


@dataclass(frozen=True)
class NotebookRecord:
    """Everything in it may be shown to the student, as text."""

    exercise: str
    status: NotebookStatus
    file: str = ""
    """The submitted file, relative to the submission's folder."""
    problem: Note | None = None
    """Why the status is not `graded`."""
    repairs: tuple[Note, ...] = ()
    results: tuple[CheckResult, ...] = ()
    """Empty unless the status is `graded`."""
    unanswered: tuple[str, ...] = ()
    """The grade ids of the answer cells that were left as they came."""
    file_digest: str = ""
    checks_digest: str = ""
    time_limit: float = 0
    """The time limit, if the notebook ran into it: a higher one may change the result."""
    unconfirmed: dict[str, float] = field(default_factory=dict)
    """By part, the manual scores that were given to an earlier file."""
    essays: dict[str, str] = field(default_factory=dict)
    """By grade id, the digest of each answer that is graded by hand."""

    @property
    def score(self) -> float | None:
        """Before manual scores and penalties. None when it cannot be trusted."""
        return sum(result.score for result in self.results) if self.status in TRUSTED else None

    def part_score(self, part: str) -> float | None:
        if self.score is None:
            return None
        return round(sum(result.score for result in self.results if result.part == part), 6)


@dataclass(frozen=True)
class Earlier:
    """The work as it stood before a later attempt."""

    key: str
    handed_in: datetime | None
    notebooks: dict[str, NotebookRecord]
    """Without the exercises that it lacked."""


@dataclass(frozen=True)
class Record:
    notebooks: dict[str, NotebookRecord]
    """By exercise id, for every exercise of the assignment."""
    ignored: tuple[str, ...] = ()
    """Files that were handed in and are no exercise of this assignment."""
    work_digest: str = ""
    """Of the submitted files. Empty while the autograded folder is being rewritten."""
    grader: str = ""
    """The versions that it was graded with."""
    earlier: tuple[Earlier, ...] = ()

    version: Literal[1] = 1

    def __post_init__(self) -> None:
        for name, notebook in self.notebooks.items():
            if name != notebook.exercise or bool(notebook.results) != (notebook.status == "graded"):
                raise ValueError(f"The entry for {name} contradicts itself.")


@cache
def _json() -> TypeAdapter[Record]:
    return TypeAdapter(Record)


def record_json(record: Record) -> bytes:
    # A student's tool call may hold what JSON cannot.
    return _json().dump_json(record, fallback=repr)


def write_record(autograded: Path, record: Record) -> None:
    write_whole(autograded / RECORD, record_json(record))


def read_record(autograded: Path) -> Record | None:
    """None if there is none. One that is damaged or of another version reads as unfinished."""
    try:
        return _json().validate_json((autograded / RECORD).read_bytes())
    except FileNotFoundError:
        return None
    except ValidationError:
        return Record({})
