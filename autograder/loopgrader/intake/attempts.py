"""Merge a student's new attempts with what `submitted/` holds, and keep what they replace."""

import hashlib
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from loopgrader.journal import Journal
from loopgrader.submissions.history import counted, winners
from loopgrader.submissions.receipt import RECEIPT, Attempt, Receipt, TimeSource, receipt_json
from loopgrader.submissions.timestamps import TIMESTAMP, parse_time
from loopgrader.submissions.versions import BY_HAND
from looplab.notebooks.companions import is_notebook_name


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def with_attempt(
    history: list[Attempt], new: Attempt, retime: bool, is_listed: bool
) -> list[Attempt]:
    """`new` in its place by age. Where age cannot be told, what is imported later is newer.

    Only a sheet, in which it `is_listed`, tells whether it is a draft.
    """
    seen = next((attempt for attempt in history if attempt.id == new.id), None)
    if not seen and (twin := next((a for a in history[::-1] if _is_twin(a, new, history)), None)):
        if _trust(twin) > _trust(new):
            return history
        history = [attempt for attempt in history if attempt is not twin]
    if seen and (seen is history[-1] or not _is_newer(new, history[-1])):
        again = replace(
            seen,
            timestamp=new.timestamp if retime else seen.timestamp,
            clock=new.clock if retime else seen.clock,
            draft=new.draft if is_listed else seen.draft,
            timed_by=max(seen, new, key=_trust).timed_by,
            other_files=sorted({*seen.other_files, *new.other_files}),
            untouched=new.untouched,
            parts_left=new.parts_left,
        )
        return [again if attempt is seen else attempt for attempt in history]
    # If it was seen before, the student has gone back to an earlier version.
    others = [attempt for attempt in history if attempt is not seen]
    place = next((i for i, other in enumerate(others) if _is_newer(other, new)), len(others))
    return [*others[:place], new, *others[place:]]


def _is_newer(one: Attempt, other: Attempt) -> bool:
    if one.timed_by == other.timed_by == "sheet":
        times = [parse_time(attempt.timestamp or attempt.clock) for attempt in (one, other)]
        if times[0] != times[1]:
            return times[0] > times[1]
    return one.platform == other.platform and "" != other.order < one.order


def _is_twin(old: Attempt, new: Attempt, history: list[Attempt]) -> bool:
    """Whether they are one hand-in, imported once with its time and once without, or with less."""
    if _trust(old) == _trust(new) or (old.digests, old.platform) != (new.digests, new.platform):
        return False
    if old.unusable.keys() != new.unusable.keys():
        return False
    if old.order == new.order:
        return True
    # Files that were downloaded before the new time came were handed in twice.
    came_before = "" != old.order < min(new.order, new.clock or new.timestamp)
    return (
        old is history[-1]
        and not (_trust(new) > _trust(old) and came_before)
        and new.timed_by != "zip"
    )


def _trust(attempt: Attempt) -> int:
    return get_args(TimeSource).index(attempt.timed_by or "nothing")


def summed_up(student: Receipt, history: list[Attempt]) -> Receipt:
    return replace(
        student,
        late=counted(history).late,
        notebooks={
            file: won.entries[file]
            for file, won in sorted(winners(history).items())
            if is_notebook_name(file)
        },
        unusable={entry: why for attempt in history for entry, why in attempt.unusable.items()},
        other_files=sorted({name for attempt in history for name in attempt.other_files}),
        newer_than={
            entry: sorted(file for file, won in winners(history).items() if won in history[:place])
            for place, attempt in enumerate(history)
            for entry in attempt.unusable
        },
        attempts=history,
    )


@dataclass(frozen=True)
class Shelf:
    """One student's folders for one assignment."""

    current: Path
    earlier: Path
    journal: Journal

    def place(
        self, old: Receipt | None, new: Receipt, imported: list[Attempt], spool: Path
    ) -> bool:
        """Tells whether any file changed. `spool` has the download's, each under its digest."""
        before, after = winners(old.attempts if old else []), winners(new.attempts)
        known = {attempt.id for attempt in old.attempts} if old else set()
        for attempt in imported:
            for file, content in attempt.digests.items():
                if attempt.id not in known and content != after[file].digests[file]:
                    self._keep(spool / content, _label(attempt), file)
        placed = False
        for file, attempt in after.items():
            content, target, previous = attempt.digests[file], self.current / file, before.get(file)
            # If the student's file is the same as before, the instructor's mending of it stays.
            same = previous and previous.digests[file] == content and target.exists()
            # What is there may be an answer that the instructor put there by hand.
            is_starter = file in attempt.untouched and is_notebook_name(file) and target.exists()
            places = spool / content, self.earlier / _label(attempt) / file
            source = next(filter(Path.exists, places), None)
            if source and not same and not is_starter:
                self._set_aside(target, previous, content)
                self.journal.write(target, source.read_bytes())
                placed = True
        return placed

    def record(self, old: Receipt | None, new: Receipt) -> None:
        """Write the receipt, and the time that follows from it."""
        if new == old:
            return
        self.journal.write(self.current / RECEIPT, receipt_json(new))
        previous = counted(old.attempts) if old and old.attempts else None
        timestamp, target = counted(new.attempts).timestamp, self.current / TIMESTAMP
        if previous and previous.timestamp == timestamp:
            return
        if not (
            previous and target.is_file() and target.read_bytes() == previous.timestamp.encode()
        ):
            self._set_aside(target, None, "")
        if timestamp:
            self.journal.write(target, timestamp.encode())
        elif target.exists():
            self.journal.delete(target)

    def _set_aside(self, target: Path, origin: Attempt | None, replacement: str) -> None:
        if target.is_file() and (content := digest(target.read_bytes())) != replacement:
            is_theirs = origin and content in origin.digests.values()
            label = _label(origin) if origin and is_theirs else BY_HAND + content[:8]
            self._keep(target, label, target.relative_to(self.current).as_posix())

    def _keep(self, source: Path, label: str, file: str) -> None:
        self.journal.write(self.earlier / label / file, source.read_bytes())


def _label(attempt: Attempt) -> str:
    when = re.sub(r"\D", "-", attempt.order).lstrip("0")
    return f"{when or attempt.platform}_{attempt.id[:8]}"
