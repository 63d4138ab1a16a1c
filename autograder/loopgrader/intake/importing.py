"""`loopgrader import`: read the whole download first, then change the course in one step."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from filelock import FileLock, Timeout

from loopgrader.changes import Changes, scratch_folder
from loopgrader.coursedir import Course
from loopgrader.intake.archives import Entry, Walk
from loopgrader.intake.attempts import Shelf, digest, summed_up, winners, with_attempt
from loopgrader.intake.layouts import Upload, is_receipt, recognise
from loopgrader.intake.sorting import Fate, Sorted, Sorter, stray
from loopgrader.intake.students import student_ids
from loopgrader.submissions.receipt import RECEIPT, Attempt, Platform, Receipt, read_receipt
from loopgrader.submissions.timestamps import settle
from looplab.errors import UserError
from looplab.text import decoded

_RECEIPT_LENGTH = 2000


@dataclass(frozen=True)
class Imported:
    student: str
    receipt: Receipt
    change: str
    """`new`, `updated` or `unchanged`."""
    notes: list[str]


@dataclass
class ImportOutcome:
    platform: Platform
    students: list[Imported] = field(default_factory=list)
    fates: list[Fate] = field(default_factory=list)
    """One for every entry of the download."""
    uncertain_times: int = 0


def import_download(
    course: Course,
    assignment: str,
    download: Path,
    zone: ZoneInfo | None = None,
    skip: Collection[str] = (),
) -> ImportOutcome:
    course.assignment(assignment)
    _refuse_own_folders(course, download.resolve())
    with _scratch(course) as scratch:
        sorter = Sorter(course, assignment, scratch)
        entries, receipts = _read(download, sorter, scratch, skip)
        workspace = {"lessons", "checks", *course.syllabus.assignments}
        platform, uploads = recognise(entries, receipts, course.assignment(assignment), workspace)
        if not uploads:
            raise UserError(
                f"No student's work can be told apart in {download.name}. Give a download from "
                "Moodle, Canvas or Blackboard, or a folder with a folder or zip for each student."
            )
        with course.gradebook() as gradebook:
            roster = {student.id: student for student in gradebook.students}
            folders = course.students_with_work()
            ids = student_ids({upload.platform_id for upload in uploads}, {*roster, *folders})
            by_student = defaultdict(list)
            for upload in sorted(uploads, key=lambda upload: upload.order):
                by_student[ids[upload.platform_id]].append(upload)
            run = _Import(
                course, assignment, sorter, Changes(scratch, RECEIPT), ImportOutcome(platform), zone
            )
            for student in sorted(by_student):
                run.add(student, by_student[student])
            with run.changes.applied():
                _enrol(gradebook, roster, run.outcome.students)
    listed = {fate.entry for fate in run.outcome.fates}
    run.outcome.fates += [stray(entry) for entry in entries if entry not in listed]
    return run.outcome


def _refuse_own_folders(course: Course, download: Path) -> None:
    tops = course.tops("submitted")
    if any(top.is_relative_to(download) or download.is_relative_to(top) for top in tops):
        raise UserError(
            f"{download} overlaps this course's own submitted/ folder. "
            "Keep the download somewhere else, and import it from there."
        )


@contextmanager
def _scratch(course: Course) -> Iterator[Path]:
    try:
        lock = FileLock(course.root / ".importing.lock").acquire(timeout=0)
    except Timeout:
        raise UserError("Another import is running in this course. Wait for it to end.") from None
    with lock, scratch_folder(course.root / ".importing") as scratch:
        yield scratch


def _read(
    download: Path, sorter: Sorter, scratch: Path, skip: Collection[str]
) -> tuple[list[Entry], dict[Entry, str]]:
    entries, receipts = [], {}
    walk = Walk(sorter.most_bytes, scratch, skip)
    for entry, data in walk(download):
        entries.append(entry)
        if data is not None and is_receipt(entry.path[-1]):
            receipts[entry] = decoded(data)[:_RECEIPT_LENGTH]
        elif data is not None:
            sorter.examine(entry, data)
    return entries, receipts


@dataclass(frozen=True)
class _Import:
    course: Course
    assignment: str
    sorter: Sorter
    changes: Changes
    outcome: ImportOutcome
    zone: ZoneInfo | None

    def add(self, student: str, uploads: list[Upload]) -> None:
        current = self.course.submitted(student, self.assignment)
        old = read_receipt(current)
        history = old.attempts if old else []
        found, carried = [], set(winners(history))
        for upload in uploads:
            found.append(self.sorter.sort(upload.entries, carried))
            carried |= found[-1].chosen.keys()
        attempts = list(map(self._attempt, uploads, found))
        for attempt in attempts:
            history = with_attempt(history, attempt, retime=self.zone is not None)
        last = uploads[-1]
        known = old or Receipt(self.outcome.platform, last.platform_id)
        # A late notebook that came by mail must not erase what the platform said of the student.
        if self.outcome.platform != "folders":
            name = next((upload.name for upload in reversed(uploads) if upload.name), known.name)
            known = replace(known, platform=self.outcome.platform, name=name, folder=last.folder)
        receipt = summed_up(known, history)
        earlier = self.course.attempts(student, self.assignment)
        shelf = Shelf(current, earlier, self.sorter.spool, self.changes)
        changed = shelf.update(old, receipt, attempts)
        change = "new" if not old else "updated" if changed else "unchanged"
        notes = list(_notes(student, receipt, attempts[-1]))
        notes += [
            f"is our reading of {upload.guessed_from}. If that id is wrong, rename the entry"
            for upload in uploads
            if upload.guessed_from
        ]
        self.outcome.students.append(Imported(student, receipt, change, notes))
        for attempt, upload, files in zip(attempts, uploads, found, strict=True):
            self._list(student, receipt, attempt, upload, files)

    def _attempt(self, upload: Upload, files: Sorted) -> Attempt:
        timestamp, certain = settle(upload.submitted, upload.zone, self.zone)
        self.outcome.uncertain_times += not certain
        digests, entries = files.digests, {file: str(e) for file, e in files.chosen.items()}
        unusable = {str(entry): reason for entry, reason in files.unusable.items()}
        names = sorted(entry.path[-1] for entry in files.unusable)
        identity = json.dumps([digests, names, upload.submitted, upload.late], sort_keys=True)
        return Attempt(
            id=digest(identity.encode()),
            platform=self.outcome.platform,
            order=upload.order,
            late=upload.late,
            timestamp=timestamp,
            digests=digests,
            entries=entries,
            unusable=unusable,
            other_files=sorted(files.other_files),
            untouched=sorted(files.untouched),
        )

    def _list(
        self, student: str, receipt: Receipt, attempt: Attempt, upload: Upload, files: Sorted
    ) -> None:
        fates, won = self.outcome.fates, winners(receipt.attempts)
        for file, entry in files.chosen.items():
            if won[file].digests[file] == attempt.digests[file]:
                fates.append(Fate(entry, "placed", f"{student}/{self.assignment}/{file}"))
            elif file in attempt.untouched:
                fates.append(Fate(entry, "routine", "an untouched starter; the earlier work stays"))
            else:
                fates.append(Fate(entry, "routine", "earlier attempt, kept in attempts/"))
        if upload.receipt:
            fates.append(Fate(upload.receipt, "routine", "the platform's receipt"))
        fates += files.left


def _notes(student: str, receipt: Receipt, newest: Attempt) -> Iterator[str]:
    latest, won = receipt.attempts[-1], winners(receipt.attempts)
    if student != receipt.platform_id:
        yield f"is {receipt.platform_id!r} in the download; that name is unsafe or taken"
    if not receipt.notebooks:
        yield "sent no notebook of this assignment that can be used"
    if newest.id != latest.id:
        yield "has newer work in submitted/ than in this download; the newer work stays"
    elif carried := [
        file for file in receipt.notebooks if won[file].digests[file] != latest.digests.get(file)
    ]:
        yield f"has no answer for {', '.join(carried)} this time; an earlier attempt's is used"


def _enrol(gradebook: Any, roster: dict[str, Any], students: list[Imported]) -> None:
    """In one commit. A name that the instructor has entered stays."""
    from nbgrader.api import Student

    for imported in students:
        student = roster.get(imported.student) or Student(id=imported.student)
        gradebook.db.add(student)
        if imported.receipt.name and not (student.first_name or student.last_name):
            first, _, last = imported.receipt.name.partition(" ")
            student.first_name, student.last_name = first, last or None
    gradebook.db.commit()
