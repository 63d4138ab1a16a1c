"""Grade an assignment's submissions into `autograded/` and the gradebook.

A student's notebooks are written first, then the record, then the gradebook. Each later step
follows from the one before, so a run that is killed anywhere is finished by the next.
"""

import sys
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from importlib import metadata
from pathlib import Path

from filelock import FileLock, Timeout

from loopgrader.coursedir import Course
from loopgrader.grading.grader import Graded, Grader, Options
from loopgrader.storage import write_whole
from loopgrader.submissions.record import NotebookRecord, Record, read_record, write_record
from loopgrader.submissions.timestamps import TIMESTAMP
from loopgrader.submissions.work import find_work, read_own, work_digest
from looplab.errors import UserError
from looplab.notebooks.note import Note

_LIBRARIES = ("looplab", "langchain", "langchain-core", "langgraph")
_SAVE_SECONDS = 5
_SAVED_AT_ONCE = 500

Progress = Callable[[int, int], None]
"""Is told how many students are done, and how many there are to do."""


@dataclass
class BatchOutcome:
    graded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    notebooks: int = 0
    """How many were run."""
    errors: dict[str, BaseException] = field(default_factory=dict)
    """By student and exercise, what is behind each `grader_error`."""


@dataclass(frozen=True)
class _Pending:
    student: str
    record: Record
    """Holds the notebooks that need no new run."""
    futures: dict[str, Future[Graded]]


def grade_assignment(
    course: Course,
    assignment: str,
    options: Options | None = None,
    students: Collection[str] = (),
    force: bool = False,
    progress: Progress = lambda done, total: None,
) -> BatchOutcome:
    """Grade what has changed, for these students or for all."""
    options = options or Options()
    course.assignment(assignment)
    chosen = _chosen(course, assignment, students)
    with _only_run(course), Grader(course, assignment, options) as grader:
        return _Batch(course, assignment, grader, force).run(chosen, progress)


def _chosen(course: Course, assignment: str, students: Collection[str]) -> list[str]:
    everyone = course.students_with_work(assignment)
    if unknown := sorted(set(students) - set(everyone)):
        raise UserError(f"There is no folder submitted/{unknown[0]}/{assignment}.")
    if not everyone:
        raise UserError(
            f"Nothing is handed in for {assignment}. Bring work in with `loopgrader import "
            f"{assignment} DOWNLOAD.zip`, or put notebooks in submitted/STUDENT/{assignment}/."
        )
    return sorted(set(students)) or everyone


@contextmanager
def _only_run(course: Course) -> Iterator[None]:
    lock = FileLock(course.root / ".grading.lock")
    try:
        held = lock.acquire(timeout=0)
    except Timeout:
        print("Another run is grading this course. Waiting for it to end.", file=sys.stderr)
        held = lock.acquire()
    with held:
        yield


class _Batch:
    def __init__(self, course: Course, assignment: str, grader: Grader, force: bool) -> None:
        self._course, self._assignment, self._grader = course, assignment, grader
        self._force = force
        self._signature = ", ".join(f"{name} {metadata.version(name)}" for name in _LIBRARIES)
        self._outcome = BatchOutcome()
        self._unsaved: dict[str, Record] = {}

    def run(self, students: list[str], progress: Progress) -> BatchOutcome:
        changed = [student for student in students if self._needs_grading(student)]
        progress(0, len(changed))
        # nbgrader takes as long to import as the fork server takes to warm up meanwhile.
        from loopgrader.gradebook.ledger import Ledger
        from loopgrader.gradebook.saving import check_points, save

        with self._course.gradebook() as gradebook:
            ledger = Ledger(self._course, gradebook, self._assignment)
            check_points(ledger, self._grader.exercises)

            def save_unsaved() -> None:
                while names := list(self._unsaved)[:_SAVED_AT_ONCE]:
                    save(self._course, ledger, {name: self._unsaved.pop(name) for name in names})

            if changed:
                self._grader.verify(self._grader.exercises)
            saved = time.monotonic()
            for done, pending in enumerate(self._finished(changed), 1):
                self._write(pending)
                progress(done, len(changed))
                if time.monotonic() - saved > _SAVE_SECONDS:
                    save_unsaved()
                    saved = time.monotonic()
            save_unsaved()
        return self._outcome

    def _folders(self, student: str) -> tuple[Path, Path]:
        where = student, self._assignment
        return self._course.submitted(*where), self._course.autograded(*where)

    def _needs_grading(self, student: str) -> bool:
        submitted, autograded = self._folders(student)
        record = read_record(autograded)
        reusable = self._reusable(record, autograded)
        complete = reusable.keys() == self._grader.exercises.keys()
        if record and complete and record.work_digest == work_digest(submitted):
            self._outcome.unchanged.append(student)
            self._unsaved[student] = record  # a due date or the gradebook may have changed
            return False
        self._grader.warm_up()
        return True

    def _reusable(self, record: Record | None, autograded: Path) -> dict[str, NotebookRecord]:
        """The notebooks whose results stand, provided that their files are the same."""
        if self._force or not record or record.grader != self._signature:
            return {}
        return {
            name: notebook
            for name, released in self._grader.exercises.items()
            if (notebook := record.notebooks.get(name)) and notebook.status != "grader_error"
            if not 0 < notebook.time_limit < self._grader.options.limits.cpu_seconds
            if notebook.status == "missing"
            or (
                notebook.checks_digest == released.digest
                and (autograded / f"{name}.ipynb").exists()
            )
        }

    def _finished(self, students: list[str]) -> Iterator[_Pending]:
        """Only a few submissions are read ahead, so memory does not grow with the class."""
        waiting = students[::-1]
        active: list[_Pending] = []
        while waiting or active:
            running = [f for pending in active for f in pending.futures.values() if not f.done()]
            if waiting and len(running) < 3 * self._grader.jobs:
                active.append(self._begin(waiting.pop()))
            else:
                wait(running, return_when=FIRST_COMPLETED)
            for pending in list(active):
                if all(future.done() for future in pending.futures.values()):
                    active.remove(pending)
                    yield pending

    def _begin(self, student: str) -> _Pending:
        submitted, autograded = self._folders(student)
        # Taken first: if the files change while they are read, the next run sees it.
        digest = work_digest(submitted)
        work = find_work(submitted, self._grader.exercises, self._grader.recogniser)
        kept = {
            name: old
            for name, old in self._reusable(read_record(autograded), autograded).items()
            if (found := work.found.get(name)) and found.notebook
            if (found.file, found.digest) == (old.file, old.file_digest)
            if _about_files(old) == found.repairs
        }
        futures = {
            name: self._grader.submit(name, work.found.get(name))
            for name in self._grader.exercises
            if name not in kept
        }
        return _Pending(student, Record(kept, work.ignored, digest, self._signature), futures)

    def _write(self, pending: _Pending) -> None:
        submitted, autograded = self._folders(pending.student)
        results = {name: future.result() for name, future in pending.futures.items()}
        self._course.discard_feedback(pending.student, self._assignment)
        # Marked unfinished first: a run that is killed below must not pass for a complete one.
        write_record(autograded, replace(pending.record, work_digest=""))
        for name, graded in results.items():
            _put(autograded / f"{name}.ipynb", graded.notebook)
            self._outcome.notebooks += bool(graded.record.file_digest)
            if graded.error:
                self._outcome.errors[f"{pending.student}/{name}"] = graded.error
        # Stock nbgrader compares the two timestamps to see that the work is graded.
        stamp = submitted / TIMESTAMP
        _put(autograded / TIMESTAMP, read_own(stamp) or b"")
        notebooks = {
            name: results[name].record if name in results else pending.record.notebooks[name]
            for name in self._grader.exercises
        }
        record = replace(pending.record, notebooks=notebooks)
        write_record(autograded, record)
        self._unsaved[pending.student] = record
        self._outcome.graded.append(pending.student)


def _about_files(record: NotebookRecord) -> tuple[Note, ...]:
    return tuple(note for note in record.repairs if "file" in note.details)


def _put(path: Path, data: bytes) -> None:
    if data:
        write_whole(path, data)
    else:
        path.unlink(missing_ok=True)
