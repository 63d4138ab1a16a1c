"""Merge a student's new attempts with what `submitted/` holds. For each exercise the latest wins,
unless it is untouched. So a student who sends one mended notebook keeps the other five.
"""

import hashlib
import re
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from loopgrader.changes import Changes
from loopgrader.submissions.receipt import Attempt, Receipt, write_receipt
from loopgrader.submissions.timestamps import TIMESTAMP
from looplab.notebooks.companions import is_notebook_name


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def with_attempt(history: list[Attempt], new: Attempt, retime: bool) -> list[Attempt]:
    """`new` in its place by age. Where age cannot be told, what is imported later is newer."""
    seen = next((attempt for attempt in history if attempt.id == new.id), None)
    if seen and (seen is history[-1] or not _is_newer(new, history[-1])):
        again = replace(
            seen,
            timestamp=new.timestamp if retime else seen.timestamp,
            other_files=sorted({*seen.other_files, *new.other_files}),
            untouched=new.untouched,
        )
        return [again if attempt is seen else attempt for attempt in history]
    # If it was seen before, the student has gone back to an earlier version.
    others = [attempt for attempt in history if attempt is not seen]
    place = next((i for i, other in enumerate(others) if _is_newer(other, new)), len(others))
    return [*others[:place], new, *others[place:]]


def _is_newer(one: Attempt, other: Attempt) -> bool:
    return one.platform == other.platform and "" != other.order < one.order


def winners(history: list[Attempt]) -> dict[str, Attempt]:
    """Each file's name, with the attempt that it is taken from."""
    latest = {file: attempt for attempt in history for file in attempt.digests}
    return latest | {file: attempt for attempt in history for file in _work(attempt)}


def _work(attempt: Attempt) -> set[str]:
    return attempt.digests.keys() - attempt.untouched


def counted(history: list[Attempt]) -> Attempt:
    """The attempt whose time and late mark count: the latest that brought any work."""
    latest_first = history[::-1]
    with_work = (
        a for a in latest_first if any(map(is_notebook_name, _work(a))) or _mends(a, history)
    )
    return next(with_work, None) or next((a for a in latest_first if a.digests), history[-1])


def _mends(attempt: Attempt, history: list[Attempt]) -> bool:
    """Whether it brings a file, such as a module, that differs from the attempts before it."""
    before = winners(history[: history.index(attempt)])
    return any(
        f not in before or before[f].digests[f] != attempt.digests[f] for f in _work(attempt)
    )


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
        attempts=history,
    )


@dataclass(frozen=True)
class Shelf:
    """One student's folders for one assignment."""

    current: Path
    earlier: Path
    spool: Path
    """The download's files, each under its digest."""
    changes: Changes

    def update(self, old: Receipt | None, new: Receipt, imported: list[Attempt]) -> bool:
        """Stage what turns `old` into `new`; tells whether that is anything."""
        before, after = winners(old.attempts if old else []), winners(new.attempts)
        known = {attempt.id for attempt in old.attempts} if old else set()
        for attempt in imported:
            for file, content in attempt.digests.items():
                if attempt.id not in known and content != after[file].digests[file]:
                    self._keep(self.spool / content, _label(attempt), file)
        placed = False
        for file, attempt in after.items():
            content, target, previous = attempt.digests[file], self.current / file, before.get(file)
            # If the student's file is the same as before, the instructor's mending of it stays.
            same = previous and previous.digests[file] == content and target.exists()
            # What is there may be an answer that the instructor put there by hand.
            is_starter = file in attempt.untouched and target.exists()
            places = self.spool / content, self.earlier / _label(attempt) / file
            source = next(filter(Path.exists, places), None)
            if source and not same and not is_starter:
                self._set_aside(target, previous, content)
                shutil.copyfile(source, self.changes.folder(target.parent) / target.name)
                placed = True
        if new != old:
            self._stamp(old, new)
            write_receipt(self.changes.folder(self.current), new)
        return placed or new != old

    def _stamp(self, old: Receipt | None, new: Receipt) -> None:
        previous = counted(old.attempts) if old and old.attempts else None
        timestamp, target = counted(new.attempts).timestamp, self.current / TIMESTAMP
        if previous and previous.timestamp == timestamp:
            return
        self._set_aside(target, previous, "")
        if timestamp:
            staged = self.changes.folder(self.current) / TIMESTAMP
            staged.write_text(timestamp, encoding="utf-8")
        elif target.exists():
            self.changes.delete(target)

    def _set_aside(self, target: Path, origin: Attempt | None, replacement: str) -> None:
        if target.is_file() and (content := digest(target.read_bytes())) != replacement:
            file = target.relative_to(self.current).as_posix()
            if origin and content in (*origin.digests.values(), digest(origin.timestamp.encode())):
                self._keep(target, _label(origin), file)
            else:
                self._keep(target, f"by-hand_{content[:8]}", file)

    def _keep(self, source: Path, label: str, file: str) -> None:
        target = self.earlier / label / file
        shutil.copyfile(source, self.changes.folder(target.parent) / target.name)


def _label(attempt: Attempt) -> str:
    when = re.sub(r"\D", "-", attempt.order).lstrip("0")
    return f"{when or attempt.platform}_{attempt.id[:8]}"
