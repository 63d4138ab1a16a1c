"""A student's work as it stood before their latest attempt, which may have come late."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from pathlib import Path

from loopgrader.coursedir import Course
from loopgrader.submissions.history import counted, winners
from loopgrader.submissions.receipt import RECEIPT, Attempt, read_receipt
from loopgrader.submissions.timestamps import TIMESTAMP, settle, submitted_at, utc_of
from looplab.disk import digest_of, write_whole
from looplab.errors import UserError
from looplab.notebooks.companions import files_in, read_own

BY_HAND = "by-hand_"
_COPY = "graded_"


@dataclass(frozen=True)
class Version:
    key: str
    handed_in: datetime | None
    """In UTC. None if nothing says."""
    digests: dict[str, str] = field(default_factory=dict)
    """Of an imported version's files. Empty for one that is still the file in `submitted/`."""
    copy: Path | None = None
    """The folder of one that was not imported."""


class Versions:
    def __init__(self, course: Course, student: str, assignment: str) -> None:
        self._current = course.submitted(student, assignment)
        self._kept = course.attempts(student, assignment)

    def earlier(self, zone: tzinfo | None) -> list[Version]:
        """Oldest first. Without a time on the latest attempt, none of them can count."""
        with suppress(ValueError, UserError):  # Each has its own status.
            if self._kept.is_dir() or (self._current / RECEIPT).is_file():
                latest = submitted_at(self._current)
                return [*self._copies(latest), *self._imported(zone)] if latest else []
        return []

    def _copies(self, latest: datetime) -> Iterator[Version]:
        for copy in sorted(self._kept.glob(f"{_COPY}*")):
            handed_in = submitted_at(copy)
            # The same files under another time are the instructor's correction of that time.
            if handed_in and handed_in < latest and not copy.name.endswith(self._content()):
                yield Version(copy.name, handed_in, copy=copy)

    def _imported(self, zone: tzinfo | None) -> Iterator[Version]:
        receipt = read_receipt(self._current)
        history = receipt.attempts if receipt else []
        if len(history) < 2:
            return
        now = {file: won.digests[file] for file, won in winners(history).items()}
        for count, attempt in enumerate(history[: history.index(counted(history))], 1):
            if attempt.digests and not attempt.draft and counted(history[:count]) is attempt:
                then = {file: won.digests[file] for file, won in winners(history[:count]).items()}
                key = digest_of(part.encode() for item in sorted(then.items()) for part in item)
                digests = {file: "" if then[file] == now[file] else then[file] for file in then}
                yield Version(key, _time_of(attempt, zone), digests)

    def laid_out(self, version: Version, scratch: Path) -> Path:
        """A folder that holds this version, as `submitted/` did."""
        if version.copy:
            return version.copy
        kept = {_sha(self._kept / name): self._kept / name for name in files_in(self._kept)}
        for file, content in version.digests.items():
            # A file that the instructor mended in place was set aside in its mended form.
            mended = (folder / file for folder in sorted(self._kept.glob(f"{BY_HAND}*")))
            path = kept.get(content) if content else self._current / file
            path = path or next(filter(Path.is_file, mended), None)
            if path and (data := read_own(path)) is not None:
                write_whole(scratch / file, data)
        return scratch

    def keep_a_copy(self) -> None:
        """Of timed work that was not imported: `nbgrader collect --update` replaces it whole."""
        try:
            handed_in = not (self._current / RECEIPT).exists() and submitted_at(self._current)
        except ValueError:
            return
        if not handed_in:
            return
        start, end = f"{_COPY}{handed_in:%Y-%m-%d-%H-%M-%S}_", self._content()
        if not (self._kept / (start + end)).exists():
            partial = self._kept / ".partial"
            shutil.rmtree(partial, ignore_errors=True)
            for name in files_in(self._current):
                write_whole(partial / name, read_own(self._current / name) or b"")
            partial.rename(self._kept / (start + end))
        for copy in {*self._kept.glob(f"{start}*"), *self._kept.glob(f"{_COPY}*_{end}")}:
            if copy.name != start + end:  # The instructor has mended a file, or the time.
                shutil.rmtree(copy)

    def _content(self) -> str:
        names = [name for name in files_in(self._current) if name != TIMESTAMP]
        return digest_of(ascii((name, _sha(self._current / name))).encode() for name in names)[:12]


def _time_of(attempt: Attempt, zone: tzinfo | None) -> datetime | None:
    """Moodle cannot have packed a file before it came."""
    packed = settle(attempt.order, "", zone)[0] if attempt.platform == "moodle" else ""
    return utc_of(attempt.timestamp or packed)


def _sha(path: Path) -> str:
    return hashlib.sha256(read_own(path) or b"").hexdigest()
