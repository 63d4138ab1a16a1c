"""An exercise as the course has it: the released notebook, the solution and the checks."""

import json
import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from loopgrader.coursedir import RESTORE, Course
from loopgrader.storage import digest_of
from looplab.checking.exercise import Exercise, load_exercise
from looplab.errors import UserError
from looplab.notebooks.reader import Notebook, UnreadableNotebook, read_notebook
from looplab.notebooks.template import Template, role_of, template_of


@dataclass(frozen=True)
class Released:
    id: str
    template: Template
    metadata: dict[str, Any]
    solution: Notebook
    exercise: Exercise
    digest: str


def load_released(course: Course, exercise: str) -> Released:
    unit = course.syllabus.exercises[exercise]
    digest = checks_digest(course, exercise)
    paths = [folder / f"{exercise}.ipynb" for folder in (course.source(unit), course.release(unit))]
    source, release = (_read(course, path) for path in paths)
    checks = _checks(course, exercise)
    if checks.parts != _test_points(source):
        raise UserError(
            f"The checks of {exercise} are worth {checks.parts}, but the test cells in "
            f"source/{unit}/{exercise}.ipynb are worth {_test_points(source)}. Make them agree."
        )
    if _fixed_cells(release) != _fixed_cells(source):
        raise UserError(
            f"release/{unit}/{exercise}.ipynb differs from its source. {regenerate(unit)}"
        )
    metadata = json.loads(paths[1].read_bytes())["metadata"]
    return Released(exercise, template_of(release, source), metadata, source, checks, digest)


def checks_digest(course: Course, exercise: str) -> str:
    source = course.source(course.syllabus.exercises[exercise]) / f"{exercise}.ipynb"
    files = course.visible_checks(exercise), course.hidden_checks(exercise), course.secret_file
    return digest_of(path.read_bytes() if path.is_file() else b"" for path in (source, *files))


def regenerate(assignment: str) -> str:
    return f"Undo the change, or run `nbgrader generate_assignment {assignment} --force`."


def _checks(course: Course, exercise: str) -> Exercise:
    try:
        return load_exercise(course.visible_checks(exercise), course.hidden_checks(exercise))
    except Exception as error:
        cause = "".join(traceback.format_exception_only(error)).rstrip()
        raise UserError(f"The checks of {exercise} cannot be loaded:\n{cause}") from error


def _read(course: Course, path: Path) -> Notebook:
    try:
        return read_notebook(path)
    except FileNotFoundError:
        raise UserError(f"{path.relative_to(course.root)} is missing. {RESTORE}") from None
    except UnreadableNotebook as error:
        raise UserError(f"{path.relative_to(course.root)}: {error}") from None


def _test_points(notebook: Notebook) -> dict[str, float]:
    return {c.grade_id: c.marks["points"] for c in notebook.cells if role_of(c) == "test"}


def _fixed_cells(notebook: Notebook) -> dict[str, object]:
    """What a release must share with its source to be graded against it."""
    return {
        cell.grade_id: (
            cell.marks.get("points"),
            role_of(cell) == "given" and cell.kind == "code" and cell.source,
        )
        for cell in notebook.cells
        if cell.grade_id
    }
