"""One run of grading, from `submitted/` into `autograded/` and the gradebook.

A student's notebooks are written first, then the record, then the gradebook. Each later step
follows from the one before, so a run that is killed anywhere is finished by the next.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib import metadata
from pathlib import Path
from typing import Any

from loopgrader.coursedir import Course
from loopgrader.gradebook.lateness import LatePolicy
from loopgrader.gradebook.ledger import Ledger, NotebookRows
from loopgrader.gradebook.saving import check_points, flag_for_review, save
from loopgrader.gradebook.statuses import unconfirmed
from loopgrader.gradebook.weighing import keep_marks
from loopgrader.grading.earlier import EarlierRun, with_essays
from loopgrader.grading.grader import Graded, Grader
from loopgrader.submissions.receipt import read_receipt
from loopgrader.submissions.record import TRUSTED, NotebookRecord, Record, read_record, write_record
from loopgrader.submissions.timestamps import TIMESTAMP
from loopgrader.submissions.versions import Versions
from loopgrader.submissions.work import SECRET, Found, find_work, work_digest
from looplab.checking.exercise import Check
from looplab.checking.results import CheckResult
from looplab.disk import write_whole
from looplab.errors import UserError
from looplab.notebooks.companions import read_own
from looplab.notebooks.note import Note

_LIBRARIES = ("looplab", "langchain", "langchain-core", "langgraph")
_LASTING = (*TRUSTED, "unreadable", "timed_out")
"""Any other status may have gone with its cause, so it is graded again on every run."""
_SAVE_SECONDS = 5
_SAVED_AT_ONCE = 500


@dataclass
class BatchOutcome:
    graded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    notebooks: int = 0
    """How many were run."""
    errors: dict[str, BaseException] = field(default_factory=dict)
    """By student and exercise, what is behind each `grader_error`."""
    deadline: str = ""
    """The one that was used, and its terms."""
    before: dict[str, dict[str, float | None]] = field(default_factory=dict)
    """By student and exercise, the score that the gradebook had."""
    less_complete: dict[str, list[str]] = field(default_factory=dict)
    """By student, the notebooks that replaced one with more answers, graded or not."""
    rewritten: list[str] = field(default_factory=list)
    """What was brought up to date of the pages that had been written."""


@dataclass(frozen=True)
class _Pending:
    student: str
    record: Record
    """Holds the notebooks that need no new run."""
    futures: dict[str, Future[Graded]]
    found: dict[str, Found]
    earlier: EarlierRun

    @property
    def running(self) -> list[Future[Graded]]:
        return [f for f in (*self.futures.values(), *self.earlier.futures) if not f.done()]


class ClassRun:
    def __init__(
        self, course: Course, gradebook: Any, assignment: str, grader: Grader, force: bool
    ) -> None:
        self._course, self._assignment, self._grader = course, assignment, grader
        self._force = force
        self._signature = ", ".join(f"{name} {metadata.version(name)}" for name in _LIBRARIES)
        self._ledger = Ledger(gradebook, assignment)
        self._policy = LatePolicy(course, self._ledger)
        self._outcome = BatchOutcome(deadline=self._policy.summary)
        self._unsaved: dict[str, Record] = {}
        self._marked: set[str] = set()
        """The students who had manual scores when the run began."""

    def grade(self, students: list[str], progress: Callable[[int, int], None]) -> BatchOutcome:
        check_points(self._ledger, self._grader.exercises)
        self._note_stored()
        changed = [student for student in students if self._needs_grading(student)]
        progress(0, len(changed))
        if changed:
            self._grader.verify(self._grader.exercises)
        saved = time.monotonic()
        for done, pending in enumerate(self._finished(changed), 1):
            self._write(pending)
            progress(done, len(changed))
            if time.monotonic() - saved > _SAVE_SECONDS:
                self._save()
                saved = time.monotonic()
        self._save()
        return self._outcome

    def _note_stored(self) -> None:
        entries = self._ledger.entries()
        for student, submission in self._ledger.submissions().items():
            rows = entries[submission.id]
            late = self._policy.seconds_late(submission.timestamp, submission.extension)
            self._outcome.before[student] = {
                n: self._last_shown(student, rows[n], late) for n in rows
            }
            if any(g.manual_score is not None for r in rows.values() for g in r.grades.values()):
                self._marked.add(student)

    def _last_shown(self, student: str, rows: NotebookRows, late: float) -> float | None:
        """A manual change since the penalty was stored may have changed the penalty too."""
        grades = rows.grades.values()
        if any(grade.auto_score is grade.manual_score is None for grade in grades):
            return None
        penalty = rows.row.late_submission_penalty
        if penalty and any(g.manual_score is not None or g.extra_credit for g in grades):
            record = read_record(self._folders(student)[1])
            if not (record and record.earlier):
                penalty = self._policy.penalty(student, rows.score, late)
        return round(max(0, rows.score - (penalty or 0)), 6)

    def _save(self) -> None:
        while names := list(self._unsaved)[:_SAVED_AT_ONCE]:
            records = {name: self._unsaved.pop(name) for name in names}
            save(self._course, self._ledger, self._policy, records)

    def _folders(self, student: str) -> tuple[Path, Path]:
        where = student, self._assignment
        return self._course.submitted(*where), self._course.autograded(*where)

    def _needs_grading(self, student: str) -> bool:
        submitted, autograded = self._folders(student)
        record = read_record(autograded)
        reusable = self._reusable(record, autograded)
        if (
            record
            and reusable.keys() == self._grader.exercises.keys() == record.notebooks.keys()
            and record.work_digest == work_digest(submitted)
            and [(e.key, e.handed_in) for e in record.earlier]
            == [(v.key, v.handed_in) for v in self._versions(student).earlier(self._policy.zone)]
            and all(self._stands(n) for e in record.earlier for n in e.notebooks.values())
        ):
            self._outcome.unchanged.append(student)
            self._unsaved[student] = record  # a due date or the gradebook may have changed
            return False
        return True

    def _versions(self, student: str) -> Versions:
        return Versions(self._course, student, self._assignment)

    def _reusable(self, record: Record | None, autograded: Path) -> dict[str, NotebookRecord]:
        """The notebooks whose results stand, provided that their files are the same."""
        if self._force or not record or record.grader != self._signature:
            return {}
        return {
            name: notebook
            for name, notebook in record.notebooks.items()
            if self._stands(notebook) and (autograded / f"{name}.ipynb").exists()
        }

    def _known(self, record: Record | None) -> list[NotebookRecord]:
        """The results that stand, of any attempt."""
        if self._force or not record or record.grader != self._signature:
            return []
        groups = [*(earlier.notebooks for earlier in record.earlier), record.notebooks]
        return [
            notebook for group in groups for notebook in group.values() if self._stands(notebook)
        ]

    def _stands(self, notebook: NotebookRecord) -> bool:
        released = self._grader.exercises.get(notebook.exercise)
        return bool(
            released
            and notebook.status in _LASTING
            and not 0 < notebook.time_limit < self._grader.options.limits.cpu_seconds
            and notebook.checks_digest == released.digest
            and (
                notebook.status != "graded"
                or _worth(notebook.results) == _worth(released.exercise.checks)
            )
        )

    def _finished(self, students: list[str]) -> Iterator[_Pending]:
        """Only a few submissions are read ahead, so memory does not grow with the class."""
        waiting = students[::-1]
        active: list[_Pending] = []
        while waiting or active:
            running = [f for pending in active for f in pending.running]
            if waiting and len(running) < self._grader.backlog:
                active.append(self._begin(waiting.pop()))
            else:
                wait(running, return_when=FIRST_COMPLETED)
            for pending in list(active):
                if not pending.running:
                    active.remove(pending)
                    yield pending

    def _begin(self, student: str) -> _Pending:
        submitted, autograded = self._folders(student)
        # Taken first: if the files change while they are read, the next run sees it.
        digest = work_digest(submitted)
        work = find_work(submitted, self._grader.exercises, self._grader.recogniser)
        record = read_record(autograded)
        kept = {
            name: old
            for name, old in self._reusable(record, autograded).items()
            if (found := work.found.get(name)) and found.notebook
            if (found.file, found.digest) == (old.file, old.file_digest)
            if _about_files(old) == found.repairs
        }
        futures = self._grader.submit_together(
            {name: work.found.get(name) for name in self._grader.exercises if name not in kept}
        )
        earlier = EarlierRun(self._grader, work.found)
        versions = self._versions(student)
        earlier.begin(versions, self._policy.zone, self._known(record))
        versions.keep_a_copy()
        record = Record(kept, work.ignored, digest, self._signature)
        return _Pending(student, record, futures, work.found, earlier)

    def _write(self, pending: _Pending) -> None:
        submitted, autograded = self._folders(pending.student)
        results = {name: future.result() for name, future in pending.futures.items()}
        new = {n: with_essays(one.record, pending.found.get(n)) for n, one in results.items()}
        new = self._with_unconfirmed(pending.student, new)
        # Marked unfinished first: a run that is killed below must not pass for a complete one.
        unfinished = {name: replace(notebook, checks_digest="") for name, notebook in new.items()}
        write_record(autograded, Record(pending.record.notebooks | unfinished))
        for name, graded in results.items():
            _put(autograded / f"{name}.ipynb", graded.notebook)
            self._outcome.notebooks += bool(graded.record.file_digest)
            if graded.error:
                self._outcome.errors[f"{pending.student}/{name}"] = graded.error
        # nbgrader tells by the first that the work is graded, and returns feedback by the second.
        for name in (TIMESTAMP, SECRET):
            _put(autograded / name, read_own(submitted / name) or b"")
        notebooks = {
            name: (pending.record.notebooks | new)[name] for name in self._grader.exercises
        }
        record = replace(
            pending.record, notebooks=notebooks, earlier=pending.earlier.end(notebooks)
        )
        write_record(autograded, record)
        self._unsaved[pending.student] = record
        self._outcome.graded.append(pending.student)
        with suppress(UserError):
            receipt = read_receipt(submitted)
            self._outcome.less_complete[pending.student] = receipt.less_complete if receipt else []

    def _with_unconfirmed(
        self, student: str, notebooks: dict[str, NotebookRecord]
    ) -> dict[str, NotebookRecord]:
        """Note which manual scores were given to another file than the one now graded."""
        if student not in self._marked:
            return notebooks
        earlier = read_record(self._folders(student)[1]) or Record({})
        (entries,) = self._ledger.entries([student]).values()
        noted = dict(notebooks)
        for name in notebooks.keys() & entries.keys():
            old, rows = earlier.notebooks.get(name), entries[name]
            if old and (old.file_digest, old.status) != (
                notebooks[name].file_digest,
                notebooks[name].status,
            ):
                keep_marks(self._ledger, old, rows)
            outdated = _outdated(old, notebooks[name], rows)
            flag_for_review(self._ledger, [rows.grades[part] for part in outdated])
            noted[name] = replace(notebooks[name], unconfirmed=unconfirmed(old, rows) | outdated)
        return noted


def _outdated(
    old: NotebookRecord | None, new: NotebookRecord, rows: NotebookRows
) -> dict[str, float]:
    """A manual score stands if the file is the same, or if its part's checks find what they did."""
    if old and old.file_digest == new.file_digest:
        return {}
    tested = {result.part for result in new.results}
    outdated = {}
    for part, grade in rows.grades.items():
        now = new.part_score(part) if part in tested else None
        was_checked = old is None or (old.status == "graded" and now is not None)
        if grade.manual_score is not None and not (was_checked and now == grade.auto_score):
            outdated[part] = grade.manual_score
    return outdated


def _worth(checks: Iterable[Check | CheckResult]) -> list[tuple[str, str, float]]:
    return [(check.name, check.part, check.points) for check in checks]


def _about_files(record: NotebookRecord) -> tuple[Note, ...]:
    return tuple(note for note in record.repairs if "file" in note.details)


def _put(path: Path, data: bytes) -> None:
    if data:
        write_whole(path, data)
    else:
        path.unlink(missing_ok=True)
