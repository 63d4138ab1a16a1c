"""`loopgrader import`: read the whole download first, then change the course in one step."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, tzinfo
from pathlib import Path

from filelock import FileLock, Timeout

from loopgrader.coursedir import Course
from loopgrader.gradebook.editing import editing
from loopgrader.gradebook.lateness import LatePolicy
from loopgrader.gradebook.ledger import Ledger
from loopgrader.gradebook.penalties import store_penalties
from loopgrader.intake.archives import Entry, Walk
from loopgrader.intake.attempts import Shelf, digest, summed_up, with_attempt
from loopgrader.intake.enrolling import Enrolled, Enrolment
from loopgrader.intake.layouts import Upload, is_receipt, recognise
from loopgrader.intake.owners import Owner, find_owners
from loopgrader.intake.sorting import Fate, Sorted, Sorter, stray
from loopgrader.intake.times import (
    clock_change,
    doubts_about,
    is_of_other_files,
    time_by_sheet,
    time_by_zip,
)
from loopgrader.journal import Journal
from loopgrader.scratch import scratch_folder
from loopgrader.submissions.history import counted, winners
from loopgrader.submissions.people import Listed
from loopgrader.submissions.receipt import Attempt, Platform, Receipt, read_receipt
from loopgrader.submissions.timestamps import settle
from looplab.errors import UserError
from looplab.text import decoded

_RECEIPT_LENGTH = 2000
_OUTDATED = "has other files than before under the same time. Download the worksheet again"
_DRAFT = "a draft; the work that was submitted before stays"


@dataclass(frozen=True)
class Imported:
    student: str
    receipt: Receipt
    change: str
    """`new`, `updated` or `unchanged`."""
    notes: list[str]
    label: str
    has_new_files: bool


@dataclass
class ImportOutcome:
    platform: Platform
    enrolled: Enrolled
    policy: LatePolicy
    students: list[Imported] = field(default_factory=list)
    fates: list[Fate] = field(default_factory=list)
    """One for every entry of the download."""
    uncertain_times: int = 0
    absent: list[str] = field(default_factory=list)
    """Those who handed in by the sheet, and are not in the download."""


def import_download(
    course: Course,
    assignment: str,
    download: Path,
    zone: tzinfo | None = None,
    skip: Collection[str] = (),
    sheet: Sequence[Listed] = (),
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
        if platform == "moodle":
            time_by_zip(uploads)
        with course.alone(), editing(course) as (gradebook, journal):
            enrolment = Enrolment(course, gradebook, assignment)
            owners = find_owners(enrolment, platform, uploads, sheet)
            enrolment.note_work(platform, {key: owner.student for key, owner in owners.items()})
            enrolment.save(journal)
            ledger = Ledger(gradebook, assignment)
            outcome = ImportOutcome(platform, enrolment.outcome, LatePolicy(course, ledger))
            extensions = {name: row.extension for name, row in ledger.submissions().items()}
            run = _Import(
                course, assignment, sorter, journal, outcome, zone, extensions, bool(sheet)
            )
            by_student = defaultdict(list)
            for upload in sorted(uploads, key=lambda upload: upload.order):
                by_student[owners[upload.platform_id].student.id].append(upload)
            for _student, own in sorted(by_student.items()):
                run.add(owners[own[-1].platform_id], own)
            retimed = [
                s.student for s in outcome.students if s.change == "updated" and not s.has_new_files
            ]
            store_penalties(course, ledger, outcome.policy, retimed)
    used = {owner.row.where for owner in owners.values() if owner.row}
    outcome.absent = [
        f"{row.where}: {row.person.name}"
        for row in sheet
        if row.submitted and not (row.draft or row.team or row.where in used)
    ]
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
    journal: Journal
    outcome: ImportOutcome
    zone: tzinfo | None
    extensions: dict[str, timedelta | None]
    has_sheet: bool

    def add(self, owner: Owner, uploads: list[Upload]) -> None:
        student, last, platform = owner.student.id, uploads[-1], self.outcome.platform
        if owner.row:
            time_by_sheet(last, owner.row, platform)
        current = self.course.submitted(student, self.assignment)
        old = read_receipt(current)
        history = old.attempts if old else []
        found, held = [], sorted(current.glob("*.ipynb"))
        for upload in uploads:
            found.append(self.sorter.sort(upload.entries, held))
            held += (self.sorter.spool / found[-1].digests[file] for file in found[-1].parts_left)
        if is_outdated := is_of_other_files(history, last, found[-1].digests):
            last.submitted, last.timed_by = "", "nothing"
        attempts = list(map(self._attempt, uploads, found))
        if old and last.draft and any(a.timed_by == "sheet" and not a.draft for a in history):
            self.outcome.fates += [Fate(entry, "notable", _DRAFT) for entry in last.entries]
            self.outcome.students.append(
                Imported(student, old, "unchanged", [], owner.student.label, False)
            )
            return
        for attempt in attempts:
            history = with_attempt(history, attempt, self.zone is not None, bool(owner.row))
        known = old or Receipt(platform, last.platform_id)
        # A late notebook that came by mail must not erase what the platform said of the student.
        if platform != "folders":
            name = next((upload.name for upload in reversed(uploads) if upload.name), known.name)
            known = replace(known, platform=platform, platform_id=last.platform_id)
            known = replace(known, name=name, folder=last.folder, team=known.team or owner.is_team)
        receipt = summed_up(known, history)
        shelf = Shelf(current, self.course.attempts(student, self.assignment), self.journal)
        placed = shelf.place(old, receipt, attempts, self.sorter.spool)
        shelf.record(old, receipt)
        change = "new" if not old else "updated" if placed or receipt != old else "unchanged"
        notes = [*_notes(owner, receipt, attempts[-1]), *self._doubts(owner, uploads, receipt)]
        notes += [_OUTDATED] * is_outdated
        self.outcome.students.append(
            Imported(student, receipt, change, notes, owner.student.label, placed)
        )
        for attempt, upload, files in zip(attempts, uploads, found, strict=True):
            self._list(student, receipt, attempt, upload, files)

    def _doubts(self, owner: Owner, uploads: list[Upload], receipt: Receipt) -> Iterator[str]:
        policy, latest = self.outcome.policy, counted(receipt.attempts)
        for entry in filter(None, (upload.guessed_from for upload in uploads)):
            yield f"is our reading of {entry}. If that id is wrong, rename the entry"
        yield from clock_change(uploads[-1].submitted, self.zone or policy.zone)
        if latest.draft:
            yield "has only a draft, and gets no score unless you add --accept-drafts"
        elif owner.row:
            extension = self.extensions.get(owner.student.id)
            yield from doubts_about(owner.row, latest.timestamp, policy, extension)
        elif self.has_sheet:
            yield "has no row in the sheet"

    def _attempt(self, upload: Upload, files: Sorted) -> Attempt:
        has_no_zone = (
            upload.timed_by
            and upload.submitted
            and not datetime.fromisoformat(upload.submitted).tzinfo
        )
        clock = upload.submitted if has_no_zone and not self.zone else ""
        zone = self.outcome.policy.zone if clock else self.zone
        timestamp, certain = settle(
            upload.submitted if zone or not clock else "", upload.zone, zone
        )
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
            parts_left=files.parts_left,
            timed_by=upload.timed_by,
            clock=clock,
            draft=upload.draft,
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


def _notes(owner: Owner, receipt: Receipt, newest: Attempt) -> Iterator[str]:
    latest, won = receipt.attempts[-1], winners(receipt.attempts)
    if (
        re.fullmatch(r".*-[0-9a-f]{8}", owner.student.id)
        and owner.student.id != receipt.platform_id
    ):
        yield f"is {receipt.platform_id!r} in the download; that name is unsafe or taken"
    if not receipt.notebooks:
        yield "sent no notebook of this assignment that can be used"
    if files := receipt.less_complete:
        yield f"answered fewer parts of {', '.join(files)} than in an earlier attempt"
    if newest.id != latest.id and newest.digests != latest.digests:
        yield "has newer work in submitted/ than in this download; the newer work stays"
    elif carried := [
        file for file in receipt.notebooks if won[file].digests[file] != latest.digests.get(file)
    ]:
        yield f"has no answer for {', '.join(carried)} this time; an earlier attempt's is used"
