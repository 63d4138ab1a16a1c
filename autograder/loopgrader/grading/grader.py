"""Grade folders of notebooks. No gradebook is involved."""

import errno
import re
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from loopgrader.confinement import unprivileged
from loopgrader.confinement.probe import probe
from loopgrader.content import CONTENT
from loopgrader.coursedir import Course
from loopgrader.exercises import Released, load_released
from loopgrader.grading.autograded import autograded_notebook
from loopgrader.submissions.recogniser import Recogniser
from loopgrader.submissions.record import NotebookRecord, Record
from loopgrader.submissions.work import Found, find_work, work_digest
from looplab.errors import UserError
from looplab.i18n import N_, current_edition, use_edition
from looplab.notebooks.companions import modules
from looplab.notebooks.note import Note
from looplab.notebooks.reader import Notebook
from looplab.notebooks.repair import Placed, repair
from looplab.running.faults import OutOfTime
from looplab.running.judge import BrokenCheck, Judged, judge
from looplab.running.launchers import CAN_FORK, Launcher, available_cores, open_launcher
from looplab.running.limits import Limits
from looplab.running.protocol import Cage, Obstacle
from looplab.running.warming_cells import extras_for

_CONFINEMENT = "loopgrader.confinement.entering:Confinement"

NOT_HANDED_IN = N_("This exercise was not handed in.")
OUT_OF_TIME = N_("The notebook did not finish within {seconds} seconds.")
CHECK_BROKE = N_("The check {check} failed with {error}. This is not a verdict on the work.")
GRADER_BROKE = N_("The grader failed with {error}. This is not a verdict on the work.")
HINDERED = {
    "missing_package": N_(
        "An answer needs the module {package}, which was neither installed nor handed in."
    ),
    "missing_file": N_("An answer needs a file or an environment variable that was not handed in."),
    "disk_full": N_("The grading machine's disk was full."),
    "access_denied": N_(
        "An answer needs the network, another program or a file outside its folder."
    ),
}
UNNAMED_PACKAGE = N_("A library that an answer uses needs a package which is not installed.")
SKIPPED = N_("The cell that begins “{code}” hung or crashed. The rest of the code was graded.")
RESTORED = N_("A later cell replaced or deleted code that had passed. The earlier code was graded.")


@dataclass(frozen=True)
class Options:
    jobs: int | None = None
    confined: bool = True
    limits: Limits = Limits()  # noqa: RUF009
    private: tuple[Path, ...] = ()
    """To hide besides the course, such as the one that it is a copy of."""
    in_container: bool = False
    """Known to be so, whether or not the container shows it."""


@dataclass(frozen=True)
class Graded:
    record: NotebookRecord
    notebook: bytes = b""
    """For `autograded/`."""
    error: BaseException | None = None
    """What is behind a `grader_error`, for the instructor only."""


def grade_folder(
    course: Course,
    assignment: str,
    folder: Path,
    options: Options | None = None,
    exercises: Iterable[str] | None = None,
) -> Record:
    """Grade one student's notebooks, and write nothing.

    Of the course it reads `source/`, `release/`, `hidden/`, the two `.toml` files and, if they
    are there, the lessons and nbgrader's settings.
    Raises `UserError` if the course is at fault, or `CannotConfine`.
    """
    options = options or Options()
    with Grader(course, assignment, replace(options, private=(folder, *options.private))) as grader:
        work = find_work(folder, exercises or grader.exercises, grader.recogniser)
        grader.verify(work.found)
        futures = grader.submit_together(
            {name: work.found.get(name) for name in exercises or grader.exercises}
        )
        notebooks = {name: future.result().record for name, future in futures.items()}
    return Record(notebooks, work.ignored, work_digest(folder))


class Grader:
    """Use it in a `with`, inside which the kit speaks the course's edition."""

    def __init__(self, course: Course, assignment: str, options: Options) -> None:
        if options.confined and unprivileged.is_called_for(in_container=options.in_container):
            options = replace(
                options, jobs=1, limits=replace(options.limits, user=unprivileged.USER)
            )
        self._course, self.options = course, options
        hidden = [str(path.resolve()) for path in (course.root, CONTENT, *options.private)]
        self._cage = Cage(_CONFINEMENT, hidden) if options.confined else None
        self._launcher: Launcher | None = None
        self._is_probed = False
        self._verified: dict[str, Future[Graded]] = {}
        # More than the cores, since a child idles while it is being judged. A fork costs little.
        self.jobs = options.jobs or available_cores() + (3 if CAN_FORK else 1)
        self._pool = ThreadPoolExecutor(self.jobs)
        self.recogniser = Recogniser(course)
        self._assignment = course.assignment(assignment)
        self._secret = course.secret

    @cached_property
    def exercises(self) -> dict[str, Released]:
        return {name: load_released(self._course, name) for name in self._assignment.exercises}

    def __enter__(self) -> Self:
        self._edition_before = current_edition()
        use_edition(self._course.edition)
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        if self._launcher:
            self._launcher.close()
        self._pool.shutdown()
        use_edition(self._edition_before)

    def warm_up(self) -> Launcher:
        """Returns at once. Call it before slow work of your own, so that the two overlap."""
        if self._launcher is None:
            if self._cage and self.options.limits.user:
                unprivileged.close_folders(list(map(Path, self._cage.private)))
            released = self._course.release(self._assignment.id).glob("*.ipynb")
            self._launcher = open_launcher(
                self._course.edition, self.options.limits, self._cage, extras=extras_for(released)
            )
        return self._launcher

    def verify(self, exercises: Iterable[str]) -> None:
        """Stop unless the course's own solution gets full marks, here and now."""
        new = [name for name in exercises if name not in self._verified]
        self._verified |= self.submit_together(
            {name: Found("", notebook=self.exercises[name].solution) for name in new}
        )
        for name in exercises:
            graded = self._verified[name].result()
            failures = [
                f"{result.name}: {result.why} {getattr(result.evidence, 'error', None) or ''}"
                for result in graded.record.results
                if result.status != "passed"
            ]
            if problem := graded.record.problem:
                failures.append(f"{problem.english} {graded.error or ''}")
            if failures:
                raise UserError(
                    f"The solution of {name} in source/ does not get full marks, so no work is "
                    "graded against its checks. Mend the solution, the checks or the "
                    "installation.\n  " + "\n  ".join(map(str.strip, failures))
                )

    def submit(self, exercise: str, found: Found | None) -> Future[Graded]:
        launcher = self._probed_launcher() if found and found.notebook else None
        return self._pool.submit(self._grade, self.exercises[exercise], found, launcher)

    def submit_together(self, work: Mapping[str, Found | None]) -> dict[str, Future[Graded]]:
        """One student's notebooks, by exercise. Without fork, they take turns in one process."""
        runnable = sum(bool(found and found.notebook) for found in work.values())
        if runnable < 2 or (launcher := self._probed_launcher()).forks:
            return {name: self.submit(name, found) for name, found in work.items()}
        exercises = self.exercises

        def in_turn() -> dict[str, Graded]:
            with launcher.one_student():
                return {name: self._grade(exercises[name], work[name], launcher) for name in work}

        together = self._pool.submit(in_turn)
        return {name: _part_of(together, name) for name in work}

    @property
    def backlog(self) -> int:
        """How many unfinished notebooks it takes to keep every job busy."""
        takes_turns = self._launcher and not self._launcher.forks
        return self.jobs * (2 * len(self.exercises) if takes_turns else 3)

    def _probed_launcher(self) -> Launcher:
        launcher = self.warm_up()
        if self._cage and not self._is_probed:
            probe(self._course, launcher)
            self._is_probed = True
        return launcher

    def _grade(self, released: Released, found: Found | None, launcher: Launcher | None) -> Graded:
        if found is None:
            return _blank(
                released,
                NotebookRecord(
                    released.id,
                    "missing",
                    problem=Note(NOT_HANDED_IN),
                    checks_digest=released.digest,
                ),
            )
        record = NotebookRecord(
            released.id,
            "unreadable",
            found.file,
            found.problem,
            found.repairs,
            file_digest=found.digest,
            checks_digest=released.digest,
        )
        error = None
        try:
            if found.notebook and launcher:
                return self._judged(released, found.notebook, found.companions, record, launcher)
        except UserError:
            raise
        except Exception as raised:
            if isinstance(raised, OSError) and raised.errno in (errno.ENOSPC, errno.EDQUOT):
                return _blank(released, _hindered(record, Obstacle("disk_full"), ""))
            error = raised
            problem = Note(GRADER_BROKE, {"error": type(raised).__name__})
            record = replace(record, status="grader_error", problem=problem)
        return replace(_blank(released, record), error=error)

    def _judged(
        self,
        released: Released,
        notebook: Notebook,
        companions: dict[str, bytes],
        record: NotebookRecord,
        launcher: Launcher,
    ) -> Graded:
        cells, repairs = repair(notebook, released.template)
        files = companions | released.files
        judged, error = Judged(), None
        try:
            judged = judge(cells, released.exercise, self._secret, launcher, files)
            results = tuple(judged.results[check] for check in released.exercise.checks)
            if judged.obstacle:
                record = _hindered(
                    record, judged.obstacle, "\n".join([notebook.code, *modules(files)])
                )
            else:
                record = replace(record, status="graded", results=results)
        except OutOfTime:
            seconds = f"{launcher.limits.notebook_seconds:g}"
            record = replace(
                record, status="timed_out", problem=Note(OUT_OF_TIME, {"seconds": seconds})
            )
        except BrokenCheck as broken:
            error = broken.__cause__
            problem = Note(CHECK_BROKE, {"check": str(broken), "error": type(error).__name__})
            record = replace(record, status="grader_error", problem=problem)
        repairs += [
            Note(SKIPPED, {"code": cell.source.strip().partition("\n")[0][:40]})
            for cell, run in judged.runs.items()
            if run.fault
        ]
        repairs += [Note(RESTORED)] if judged.restored else []
        if judged.met_a_time_limit or record.status == "timed_out":
            record = replace(record, time_limit=launcher.limits.cpu_seconds)
        unanswered = tuple(
            cell.slot.cell.grade_id
            for cell in cells
            if cell.slot and cell.role == "answer" and cell.is_untouched
        )
        record = replace(record, repairs=(*record.repairs, *repairs), unanswered=unanswered)
        return Graded(
            record, autograded_notebook(released.metadata, cells, judged.runs, record), error
        )


def _part_of(whole: Future[dict[str, Graded]], name: str) -> Future[Graded]:
    part: Future[Graded] = Future()

    def finish(_whole: object) -> None:
        try:
            part.set_result(whole.result()[name])
        except BaseException as error:
            part.set_exception(error)

    whole.add_done_callback(finish)
    return part


def _blank(released: Released, record: NotebookRecord) -> Graded:
    """Formgrader takes manual scores only in a notebook, so it gets the released one."""
    cells = [Placed(slot.cell.kind, slot.cell.source, slot) for slot in released.template]
    return Graded(record, autograded_notebook(released.metadata, cells, {}, record))


def _hindered(record: NotebookRecord, obstacle: Obstacle, code: str) -> NotebookRecord:
    assert obstacle.kind != "time"
    # The child gives the name, and could spell a hidden input with it.
    imported = re.findall(r"\w+", " ".join(re.findall(r"(?m)^[ \t]*(?:from|import) .*", code)))
    is_own = all(part in imported for part in obstacle.package.split("."))
    package = obstacle.package if is_own else ""
    message = UNNAMED_PACKAGE if obstacle.package and not package else HINDERED[obstacle.kind]
    problem = Note(message, {"package": package[:100]})
    return replace(record, status=obstacle.kind, problem=problem)
