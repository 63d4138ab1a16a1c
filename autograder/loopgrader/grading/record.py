"""What grading found in one submission, kept as JSON beside its autograded notebooks."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from looplab.checking.results import CheckResult, Evidence, Step, StudentError
from looplab.i18n import _
from looplab.trace import Message, ToolCall

RECORD = "loopgrader.json"
VERSION = 1

NotebookStatus = Literal["graded", "missing", "unreadable", "timed_out", "grader_error"]


@dataclass(frozen=True)
class Note:
    """A sentence for the instructor in English, and for the student in the current edition."""

    message: str
    details: dict[str, str] = field(default_factory=dict)

    @property
    def english(self) -> str:
        return self.message.format(**self.details)

    @property
    def translated(self) -> str:
        return _(self.message).format(**self.details)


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

    @property
    def score(self) -> float | None:
        """Before manual scores and penalties. None when it cannot be trusted."""
        trusted = self.status in ("graded", "missing")
        return sum(result.score for result in self.results) if trusted else None

    def part_score(self, part: str) -> float | None:
        if self.score is None:
            return None
        return sum(result.score for result in self.results if result.part == part)


@dataclass(frozen=True)
class Record:
    notebooks: dict[str, NotebookRecord]
    """By exercise id, for every exercise of the assignment."""
    ignored: tuple[str, ...] = ()
    """Notebooks in the folder that are no exercise of this assignment."""
    work_digest: str = ""
    """Of the submitted files. Empty while the autograded folder is being rewritten."""
    grader: str = ""
    """The versions that it was graded with."""


def write_record(autograded: Path, record: Record) -> None:
    text = json.dumps({"version": VERSION, **vars(record)}, default=_plain)
    write_whole(autograded / RECORD, text.encode())


def write_whole(path: Path, data: bytes) -> None:
    """A reader, or a run after a crash, finds the old file or the new one and never half."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(".partial")
    partial.write_bytes(data)
    partial.replace(path)


def read_record(autograded: Path) -> Record | None:
    """None if there is none. One that is damaged or of another version reads as unfinished."""
    try:
        fields = json.loads((autograded / RECORD).read_bytes())
        if fields["version"] != VERSION:
            return Record({})
        notebooks = {name: _notebook(item) for name, item in fields["notebooks"].items()}
        return Record(notebooks, tuple(fields["ignored"]), fields["work_digest"], fields["grader"])
    except FileNotFoundError:
        return None
    except (ValueError, LookupError, TypeError, AttributeError):
        return Record({})


def _plain(value: Any) -> Any:
    if isinstance(value, ToolCall):
        return {**vars(value), "args": {key: _argument(arg) for key, arg in value.args.items()}}
    return vars(value)


def _argument(value: Any) -> Any:
    """A student's tool call may hold what JSON cannot, such as a set."""
    try:
        json.dumps(value)
    except (TypeError, ValueError):
        return repr(value)
    return value


def _notebook(fields: dict[str, Any]) -> NotebookRecord:
    fields["problem"] = fields["problem"] and Note(**fields["problem"])
    fields["repairs"] = tuple(Note(**note) for note in fields["repairs"])
    fields["results"] = tuple(map(_result, fields["results"]))
    fields["unanswered"] = tuple(fields["unanswered"])
    return NotebookRecord(**fields)


def _result(fields: dict[str, Any]) -> CheckResult:
    if evidence := fields["evidence"]:
        evidence["steps"] = tuple(Step(**step) for step in evidence["steps"])
        evidence["trace"] = tuple(map(_message, evidence["trace"]))
        evidence["error"] = evidence["error"] and StudentError(**evidence["error"])
        fields["evidence"] = Evidence(**evidence)
    return CheckResult(**fields)


def _message(fields: dict[str, Any]) -> Message:
    fields["calls"] = tuple(ToolCall(**call) for call in fields["calls"])
    return Message(**fields)
