"""Check saved notebooks as the grader will: mended, from the top, each with a clean start."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from looplab.checking.exercise import load_exercise
from looplab.errors import UserError
from looplab.i18n import _, current_edition
from looplab.running.faults import TOO_SLOW, OutOfTime
from looplab.running.judge import BrokenCheck, judge
from looplab.running.launchers import Launcher, available_cores, open_launcher
from looplab.running.limits import Limits
from looplab.running.warming_cells import extras_for
from looplab.workspace.folder import Workspace
from looplab.workspace.progress import Progress, remember
from looplab.workspace.saved_work import SavedWork, saved_work

MOST_PROCESSES = 4


def check_afresh(
    workspace: Workspace, limits: Limits | None = None, only: Sequence[str] = ()
) -> Iterator[tuple[str, Progress]]:
    """Each exercise with its progress, in order, as soon as it is known. It is remembered."""

    def check(exercise: str) -> tuple[str, SavedWork | None, Progress]:
        try:
            work = saved_work(workspace, exercise)
            return exercise, work, Progress(work.points) if work.is_blank else _run(work, launcher)
        except UserError as error:
            return exercise, None, Progress(problem=_(str(error)))

    chosen = only or workspace.exercises
    extras = extras_for(map(workspace.notebook, chosen))
    with (
        ThreadPoolExecutor(min(MOST_PROCESSES, available_cores())) as pool,
        closing(open_launcher(current_edition(), limits or Limits(), extras=extras)) as launcher,
        launcher.one_student(),
    ):
        # Without fork, to start a second process takes longer than all the notebooks do.
        in_turn = pool.map if launcher.forks else map
        for exercise, work, progress in in_turn(check, chosen):
            if work:
                remember(workspace, exercise, work, progress)
            yield exercise, progress


def _run(work: SavedWork, launcher: Launcher) -> Progress:
    try:
        checks = load_exercise(work.checks)
    except Exception as error:
        message = _("{file} cannot be loaded: {reason}")
        raise UserError(message.format(file=f"checks/{work.checks.name}", reason=error)) from error
    try:
        results = tuple(judge(work.cells, checks, "", launcher, work.files).results.values())
    except OutOfTime:
        problem = f"{_(TOO_SLOW.why)} {_(TOO_SLOW.next_step)}"
    except BrokenCheck as check:
        problem = _("The check {check} could not finish.").format(check=check)
    else:
        started = work.has_answers or any(result.status != "not_started" for result in results)
        return Progress(work.points, started, results=results)
    return Progress(work.points, started=True, problem=problem)
