"""Check saved notebooks as the grader will: top to bottom, each in a new process."""

import multiprocessing
import os
import re
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from looplab.checking.exercise import Check, load_exercise
from looplab.checking.mistakes import Mistake
from looplab.checking.results import CheckResult
from looplab.i18n import N_, _, current_edition, use_edition
from looplab.workspace.folder import Cell, Workspace, WorkspaceError, read_cells
from looplab.workspace.progress import Progress, part_checked_by, progress_of

STEP_SECONDS = 10.0
"""For one cell or one check."""
START_SECONDS = 120.0
ATTEMPTS = 4
MOST_PROCESSES = 4

NEVER_ENDED = Mistake(
    "never_ended",
    N_("Your code did not finish in time, or it ended Python itself."),
    N_("Look for a loop that never ends, then restart the kernel and run all cells."),
)

_KEYS_AND_TRACING = re.compile("^(OPENAI|LANGSMITH|LANGCHAIN)_|_API_KEY$")
_SLOW_IMPORTS = ["looplab.checking.runner", "langchain.agents", "langchain.tools"]

Step = str | int
"""A cell's source, or the position of a check in the exercise."""


def check_afresh(
    workspace: Workspace, step_seconds: float = STEP_SECONDS
) -> Iterator[tuple[str, Progress]]:
    """Each exercise with its progress, in order, as soon as it is known."""

    def check(exercise: str) -> tuple[str, Progress]:
        try:
            cells = read_cells(workspace.notebook(exercise))
            return exercise, progress_of(_check(cells, workspace.checks(exercise), step_seconds))
        except WorkspaceError as error:
            return exercise, Progress(problem=str(error))

    with ThreadPoolExecutor(min(MOST_PROCESSES, os.cpu_count() or 1)) as pool:
        yield from pool.map(check, workspace.exercises)


def _check(cells: list[Cell], checks_file: Path, step_seconds: float) -> list[CheckResult]:
    """A step that hangs or crashes is dropped and the notebook run again, so the rest counts."""
    if not checks_file.exists():
        message = _("{file} is missing. Copy it from the handout again.")
        raise WorkspaceError(message.format(file=f"checks/{checks_file.name}"))
    checks = load_exercise(checks_file).checks
    steps = _plan(cells, checks)
    results: dict[Step, CheckResult | None] = {}
    for _attempt in range(ATTEMPTS):
        replies = _run_in_new_process(steps, checks_file, step_seconds)
        results.update(zip(steps, replies, strict=False))
        if len(replies) == len(steps):
            break
        del steps[len(replies)]
    return [results.get(n) or check.failed(NEVER_ENDED) for n, check in enumerate(checks)]


def _plan(cells: list[Cell], checks: tuple[Check, ...]) -> list[Step]:
    """A part's checks run after the last copy of its test cell, or at the end if there is none."""
    code = [cell for cell in cells if cell.kind == "code"]
    place_of = {part_checked_by(cell): place for place, cell in enumerate(code)}
    steps: list[tuple[int, Step]] = [(place, cell.source) for place, cell in enumerate(code)]
    steps += [(place_of.get(check.part, len(code)), n) for n, check in enumerate(checks)]
    return [step for _place, step in sorted(steps, key=lambda pair: pair[0])]


def _run_in_new_process(
    steps: list[Step], checks_file: Path, step_seconds: float
) -> list[CheckResult | None]:
    """A reply for each step up to the first that did not end."""
    context = _process_context()
    receiver, sender = context.Pipe(duplex=False)
    replies: list[CheckResult | None] = []
    with receiver, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        arguments = (sender, steps, checks_file, scratch, current_edition())
        process = context.Process(target=_work, args=arguments, daemon=True)
        with sender:
            process.start()
        try:
            while receiver.poll(step_seconds if replies else START_SECONDS):
                replies.append(receiver.recv())
                if len(replies) > len(steps):
                    break
        except (EOFError, BrokenPipeError):
            pass  # It crashed, and the replies so far say where.
        finally:
            process.kill()
            process.join()
    if not replies:
        raise WorkspaceError(_("The check could not start. Mend your environment first."))
    return replies[1:]


def _process_context() -> Any:
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    # The libraries are then imported once, not once a notebook.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, *_SLOW_IMPORTS])
    return context


def _work(pipe: Any, steps: list[Step], checks_file: Path, scratch: str, edition: str) -> None:
    """The new process. Like the grader's, it has none of the student's files or keys."""
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)
    for name in filter(_KEYS_AND_TRACING.search, list(os.environ)):
        del os.environ[name]
    os.environ["LOOPLAB_GRADING"] = "1"
    os.chdir(scratch)
    use_edition(edition)
    for module in _SLOW_IMPORTS:
        __import__(module)
    from looplab.checking.runner import CellRunner

    runner = CellRunner()
    checks = load_exercise(checks_file).checks
    pipe.send(None)
    for step in steps:
        if isinstance(step, str):
            runner.run(step)
            pipe.send(None)
        else:
            runner.observe_afresh()
            pipe.send(checks[step].run(runner.observer))
