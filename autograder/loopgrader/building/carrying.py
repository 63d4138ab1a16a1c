"""Work that was handed in, and all that was made of it, follows an exercise that moves."""

import posixpath
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from loopgrader.building.moves import Move
from loopgrader.coursedir import Course
from loopgrader.gradebook.moving import Transfer
from loopgrader.journal import Journal
from loopgrader.submissions.recogniser import Recogniser
from loopgrader.submissions.record import RECORD, Record, read_record, record_json
from loopgrader.submissions.timestamps import TIMESTAMP, submitted_at
from loopgrader.submissions.work import SECRET, Found, find_work
from looplab.errors import UserError
from looplab.notebooks.companions import files_in, is_notebook_name


def carry(course: Course, journal: Journal, gradebook: Any, moves: list[Move]) -> list[str]:
    """Once the notebooks are released in their new places. Returns what it did, to be read."""
    recogniser = Recogniser(course)
    # All is read first: two assignments may swap exercises, and one may be split in several.
    runs = [_Carrying(course, journal, Transfer(gradebook, m.old, m.new), m) for m in moves]
    for old in {move.old for move in moves}:
        for student in course.students_with_work(old):
            folder = course.submitted(student, old)
            found = find_work(folder, course.syllabus.exercises, recogniser).found
            files = {name: _lightened(one) for name, one in found.items()}
            for run in runs:
                run.found |= {student: files} if run.move.old == old else {}
    for run in runs:
        run.copy()
    for run in runs:
        run.remove_originals()
    return [str(run) for run in runs]


def _lightened(found: Found) -> Found:
    return replace(found, notebook=None, companions=dict.fromkeys(found.companions, b""))


def _files_of(found: Iterable[Found]) -> set[str]:
    """Notebooks, and the files that they use. One that cannot be read may be any exercise's."""
    return {
        name
        for one in found
        if one.digest
        for name in (
            one.file,
            *(posixpath.join(posixpath.dirname(one.file), n) for n in one.companions),
        )
    }


class _Carrying:
    def __init__(self, course: Course, journal: Journal, transfer: Transfer, move: Move) -> None:
        self._course, self._journal, self._transfer, self.move = course, journal, transfer, move
        self.found: dict[str, dict[str, Found]] = {}
        """By student and exercise, what the old assignment's folder holds."""
        self._had_work = set(course.students_with_work(move.new))
        self._students: list[str] = []
        self._about_the_deadline = ""

    def __str__(self) -> str:
        work = f"; students whose work went along: {len(self._students)}" if self._students else ""
        return f"{self.move}{work}{self._about_the_deadline}"

    def copy(self) -> None:
        names, transfer = self.move.exercises, self._transfer
        archived = transfer.graded() - self.found.keys()
        handed_in = {student for student, found in self.found.items() if found.keys() & {*names}}
        self._students = sorted(handed_in | archived | transfer.marked(names))
        if archived and not self.found and self._had_work:
            raise self._refusal(f"The work for {self.move.old} is no longer in the course.")
        self._keep_lateness()
        for student in self._students:
            if student in self.found:
                self._copy_work(student)
            self._copy_results(student)
        transfer.move(names, self._students)

    def remove_originals(self) -> None:
        for student in self._students:
            found, units = self.found.get(student, {}), self._course.syllabus.exercises
            staying = [found[name] for name in found if units[name] == self.move.old]
            for name in sorted(_files_of(self._own(student)) - _files_of(staying)):
                if (path := self._course.submitted(student, self.move.old) / name).is_file():
                    self._journal.delete(path)
        for student in self._course.students_in("autograded", self.move.old):
            folder = self._course.autograded(student, self.move.old)
            for name in self.move.exercises:
                if (path := folder / f"{name}.ipynb").exists():
                    self._journal.delete(path)
            if record := read_record(folder):
                rest = {n: r for n, r in record.notebooks.items() if n not in self.move.exercises}
                self._journal.write(folder / RECORD, record_json(replace(record, notebooks=rest)))

    def _own(self, student: str) -> list[Found]:
        found = self.found.get(student, {})
        return [found[name] for name in self.move.exercises if name in found]

    def _keep_lateness(self) -> None:
        """A move must neither bring a penalty nor lift one."""
        old, new = self._transfer.deadlines
        if old and not new:
            self._about_the_deadline = f". Unlike {self.move.old}, it has no deadline yet"
        for student in self._students:
            then = self._time(student, self.move.old)
            is_joined = self._course.submitted(student, self.move.new).is_dir()
            now = self._time(student, self.move.new) if is_joined else then
            if not (_is_after(then, old) or _is_after(now, new)):
                continue
            if new is None and not self._had_work and not is_joined:
                self._transfer.take_the_deadline()
                self._about_the_deadline, new = ". So did the deadline, as some was late", old
            if old != new or then != now:
                raise self._refusal(
                    f"The work of {student} is late for one of the two, so its penalty could "
                    "change. Move the exercise to a new assignment, which takes the deadline along."
                )

    def _time(self, student: str, unit: str) -> datetime | None:
        if not (folder := self._course.submitted(student, unit)).is_dir():
            return self._transfer.time_of(student)
        with suppress(ValueError):
            return submitted_at(folder)
        raise self._refusal(f"{self._course.shown(folder / TIMESTAMP)} holds no clear time.")

    def _copy_work(self, student: str) -> None:
        """A new folder gets all but the other exercises, so it keeps its time and its receipt."""
        old, new = (self._course.submitted(student, u) for u in (self.move.old, self.move.new))
        own = self._own(student)
        if not new.is_dir():
            others = _files_of(self.found[student].values()) - _files_of(own)
            self._copy(old, new, {*files_in(old)} - others)
            old, new = (self._course.attempts(student, u) for u in (self.move.old, self.move.new))
            self._copy(old, new, files_in(old))
            return
        for found in own:
            if not (is_notebook_name(found.file) and (old / found.file).is_file()):
                raise self._refusal(f"The answers of {student} may be in {found.file}.")
            self._copy(old, new, {found.file, *_files_of([found])})

    def _copy_results(self, student: str) -> None:
        old, new = (self._course.autograded(student, u) for u in (self.move.old, self.move.new))
        names = [f"{name}.ipynb" for name in self.move.exercises]
        for name in names if new.is_dir() else [*names, TIMESTAMP, SECRET]:
            if (old / name).is_file():
                self._journal.write(new / name, (old / name).read_bytes())
        if record := read_record(old):
            moved = {n: r for n, r in record.notebooks.items() if n in self.move.exercises}
            there = read_record(new) or Record({}, (), record.work_digest, record.grader)
            # No folder has this digest, so each notebook is compared with its own.
            digest = record.work_digest and there.work_digest and "moved"
            there = replace(there, notebooks=there.notebooks | moved, work_digest=digest)
            self._journal.write(new / RECORD, record_json(there))

    def _copy(self, old: Path, new: Path, names: Collection[str]) -> None:
        for name in sorted(names):
            if (old / name).is_symlink():
                raise self._refusal(f"{self._course.shown(old / name)} is a link.")
            data = (old / name).read_bytes()
            if (new / name).exists() and (new / name).read_bytes() != data:
                both = " and ".join(self._course.shown(folder / name) for folder in (old, new))
                raise self._refusal(f"{both} differ. Take away the one that should not count.")
            self._journal.write(new / name, data)

    def _refusal(self, cause: str) -> UserError:
        return UserError(f"Cannot move {self.move}. {cause} Nothing was changed.")


def _is_after(time: datetime | None, deadline: datetime | None) -> bool:
    return bool(time and deadline and time > deadline)


def rescale_records(
    course: Course, journal: Journal, unit: str, scaled: Mapping[tuple[str, str, str], float]
) -> None:
    """A manual score that waits to be confirmed is known by its value, so that must follow."""
    for (student, exercise, part), score in scaled.items():
        record = read_record(folder := course.autograded(student, unit))
        if record and (notebook := record.notebooks.get(exercise)) and part in notebook.unconfirmed:
            notebook.unconfirmed[part] = score
            journal.write(folder / RECORD, record_json(record))
