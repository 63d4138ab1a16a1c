"""Check saved notebooks as the grader will: mended, from the top, each in a new process."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from looplab.checking.exercise import load_exercise
from looplab.errors import UserError
from looplab.i18n import _, current_edition
from looplab.notebooks.companions import companions_in
from looplab.notebooks.reader import Notebook
from looplab.notebooks.repair import repair
from looplab.notebooks.template import Template, template_json, template_of
from looplab.running.faults import TOO_SLOW, OutOfTime
from looplab.running.judge import BrokenCheck, judge
from looplab.running.launchers import Launcher, available_cores, open_launcher
from looplab.running.limits import Limits
from looplab.workspace.folder import Workspace, read_saved
from looplab.workspace.progress import Progress, progress_of

MOST_PROCESSES = 4


def check_afresh(
    workspace: Workspace, limits: Limits | None = None
) -> Iterator[tuple[str, Progress]]:
    """Each exercise with its progress, in order, as soon as it is known."""

    def check(exercise: str) -> tuple[str, Progress]:
        try:
            return exercise, _check(workspace, exercise, launcher)
        except UserError as error:
            problem = _(str(error))
        except OutOfTime:
            problem = f"{_(TOO_SLOW.why)} {_(TOO_SLOW.next_step)}"
        except BrokenCheck as check:
            problem = _("The check {check} could not finish.").format(check=check)
        return exercise, Progress(problem=problem)

    with (
        ThreadPoolExecutor(min(MOST_PROCESSES, available_cores())) as pool,
        closing(open_launcher(current_edition(), limits or Limits())) as launcher,
    ):
        yield from pool.map(check, workspace.exercises)


def _check(workspace: Workspace, exercise: str, launcher: Launcher) -> Progress:
    notebook, checks = read_saved(workspace.notebook(exercise)), workspace.checks(exercise)
    if not checks.exists():
        message = _("{file} is missing. Copy it from the handout again.")
        raise UserError(message.format(file=f"checks/{checks.name}"))
    cells, _repairs = repair(notebook, _template(workspace, exercise, notebook))
    unit = workspace.syllabus.assignments[workspace.syllabus.exercises[exercise]]
    named = "\n".join([notebook.code, *map(repr, unit.files)])
    files = companions_in(workspace.notebook(exercise).parent, named)
    judged = judge(cells, load_exercise(checks), "", launcher, files)
    return progress_of(list(judged.results.values()))


def _template(workspace: Workspace, exercise: str, notebook: Notebook) -> Template:
    """Without one, the notebook is run as it stands."""
    try:
        return template_json().validate_json(workspace.template(exercise).read_bytes())
    except (OSError, ValueError):
        return template_of(notebook, notebook)
