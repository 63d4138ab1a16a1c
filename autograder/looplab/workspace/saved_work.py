"""An exercise as it is saved, with all that its visible score depends on."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from looplab.checking.exercise import HIDDEN_PART
from looplab.disk import digest_of
from looplab.errors import UserError
from looplab.i18n import _, current_edition
from looplab.notebooks.answered import has_answers
from looplab.notebooks.companions import companions_in
from looplab.notebooks.reader import Notebook
from looplab.notebooks.repair import Placed, repair
from looplab.notebooks.template import Template, template_from, template_of
from looplab.workspace.folder import KIT_CODE, Workspace, kit_files_in, read_saved


@dataclass(frozen=True)
class SavedWork:
    cells: list[Placed]
    files: dict[str, bytes]
    checks: Path
    has_answers: bool
    is_blank: bool
    """Nothing in it is the student's, so there is no need to run it."""
    digest: str
    """Outputs and notes play no part in it."""

    @property
    def points(self) -> float:
        tests = (cell.slot.cell for cell in self.cells if cell.slot and cell.role == "test")
        return sum(test.marks.get("points", 0) for test in tests if test.grade_id != HIDDEN_PART)


def saved_work(workspace: Workspace, exercise: str) -> SavedWork:
    notebook, checks = read_saved(workspace.notebook(exercise)), workspace.checks(exercise)
    if not checks.exists():
        message = _("{file} is missing. `python -m looplab lab` puts it back.")
        raise UserError(message.format(file=f"checks/{checks.name}"))
    released = _released(workspace, exercise)
    template = released or template_of(notebook, notebook)  # It is then run as it stands.
    cells, _repairs = repair(notebook, template)
    unit = workspace.syllabus.assignments[workspace.syllabus.exercises[exercise]]
    named = "\n".join([notebook.code, *map(repr, unit.files)])
    files = companions_in(workspace.notebook(exercise).parent, named)
    is_answered = has_answers(notebook, template)
    is_blank = bool(released) and not is_answered and not _has_own_code(notebook, template)
    run = [
        (cell.slot and (cell.role, cell.slot.cell.grade_id, cell.slot.names), cell.code)
        for cell in cells
        if cell.code.strip() or cell.role == "test"
    ]
    facts = ascii([_kit_digest(), current_edition(), is_answered, run, [*files]]).encode()
    digest = digest_of([facts, checks.read_bytes(), *files.values()])
    return SavedWork(cells, files, checks, is_answered, is_blank, digest)


def _released(workspace: Workspace, exercise: str) -> Template | None:
    try:
        return template_from(workspace.template(exercise).read_bytes())
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _has_own_code(notebook: Notebook, template: Template) -> bool:
    given = {"", *(slot.cell.source.strip() for slot in template)}
    return any(cell.kind == "code" and cell.source.strip() not in given for cell in notebook.cells)


@cache
def _kit_digest() -> str:
    return digest_of(path.read_bytes() for path in kit_files_in(KIT_CODE))
