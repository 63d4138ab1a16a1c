"""An exercise as the course has it: the released notebook, the solution and the checks."""

import json
import re
import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from loopgrader.coursedir import Course
from loopgrader.named_files import assignment_files
from loopgrader.nbgrader_setup import RESTORE
from looplab.checking.exercise import Exercise, load_exercise
from looplab.disk import digest_of
from looplab.errors import UserError
from looplab.notebooks.reader import Notebook, UnreadableNotebook, read_notebook
from looplab.notebooks.template import Template, role_of, template_of

RELEASE_AGAIN = "Run `loopgrader release`."


@dataclass(frozen=True)
class Released:
    id: str
    template: Template
    metadata: dict[str, Any]
    solution: Notebook
    exercise: Exercise
    files: dict[str, bytes]
    """What the instructor hands out beside the notebook."""
    digest: str


def load_released(course: Course, exercise: str) -> Released:
    unit = course.syllabus.exercises[exercise]
    digest = checks_digest(course, exercise)
    paths = [folder / f"{exercise}.ipynb" for folder in (course.source(unit), course.release(unit))]
    source, release = read_source(course, paths[0]), read_source(course, paths[1], RELEASE_AGAIN)
    _match_checks(load_checks(course, exercise, as_written=True), source, course.shown(paths[0]))
    checks = load_checks(course, exercise)
    if _fixed_cells(release, {}) != _fixed_cells(source, checks.parts):
        raise UserError(f"{course.shown(paths[1])} differs from its source. {RELEASE_AGAIN}")
    return Released(
        id=exercise,
        template=template_of(release, source),
        metadata=json.loads(paths[1].read_bytes())["metadata"],
        solution=source,
        exercise=checks,
        files=assignment_files(course, unit),
        digest=digest,
    )


def autograded_points(course: Course, assignment: str) -> dict[str, float]:
    """By exercise, what its checks are worth."""
    names = course.assignment(assignment).exercises
    return {name: sum(load_released(course, name).exercise.parts.values()) for name in names}


def answers_file(course: Course, exercise: str) -> Path:
    """The known answers, which `verify` grades."""
    return course.hidden_checks(exercise).parent / "answers" / f"{exercise}.py"


def checks_digest(course: Course, exercise: str) -> str:
    """Of all in the course that bears on the exercise's scores, and not of its wording."""
    source, *others = _graded_against(course, exercise)
    cells = [
        (
            cell.grade_id,
            role_of(cell),
            cell.marks.get("points"),
            cell.kind == "code" and cell.source,
        )
        for cell in (read_source(course, source).cells if source.is_file() else ())
        if cell.kind == "code" or cell.marks.get("points")
    ]
    unit = course.assignment(course.syllabus.exercises[exercise])
    files = assignment_files(course, unit.id)
    return digest_of(
        [
            ascii([cells, [*files], unit.also_handed_in]).encode(),
            *map(_bytes, others),
            *files.values(),
        ]
    )


def whole_digest(course: Course, exercise: str) -> str:
    """With the wording too. It is what the records of version 0.1 hold."""
    return digest_of(map(_bytes, _graded_against(course, exercise)))


def read_source(course: Course, path: Path, if_missing: str = RESTORE) -> Notebook:
    try:
        return read_notebook(path)
    except FileNotFoundError:
        raise UserError(f"{course.shown(path)} is missing. {if_missing}") from None
    except UnreadableNotebook as error:
        raise UserError(f"{course.shown(path)}: {error}") from None


def _graded_against(course: Course, exercise: str) -> list[Path]:
    source = course.source(course.syllabus.exercises[exercise]) / f"{exercise}.ipynb"
    checks = course.visible_checks(exercise), course.hidden_checks(exercise)
    return [source, *checks, course.secret_file]


def _bytes(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def load_checks(course: Course, exercise: str, *, as_written: bool = False) -> Exercise:
    files = course.visible_checks(exercise), course.hidden_checks(exercise)
    try:
        return load_exercise(*files, as_written=as_written)
    except Exception as error:
        cause = "".join(traceback.format_exception_only(error)).rstrip()
        raise UserError(f"The checks of {exercise} cannot be loaded:\n{cause}") from error


def _match_checks(checks: Exercise, source: Notebook, file: str) -> None:
    tests = [cell for cell in source.cells if role_of(cell) == "test"]
    for cell in tests:
        if cell.grade_id not in checks.parts or re.search(r"(?m)^\s*assert\b", cell.source):
            raise UserError(
                f"The test cell {cell.grade_id} in {file} has no checks, or has `assert` lines, "
                "which loopgrader does not run. Write its tests as checks of that part, and call "
                "`looplab.check` in the cell; or delete the cell, or make it a manually graded "
                f"one. {RELEASE_AGAIN}"
            )
    if checks.parts != (points := {cell.grade_id: cell.marks.get("points") for cell in tests}):
        raise UserError(
            f"The checks of {Path(file).stem} are worth {checks.parts}, but the test cells in "
            f"{file} are worth {points}. Make them agree."
        )


def _fixed_cells(notebook: Notebook, points: dict[str, float]) -> dict[str, object]:
    """What a release must share with its source to be graded against it, with these points."""
    return {
        cell.grade_id: (
            role_of(cell),
            points.get(cell.grade_id, cell.marks.get("points")),
            role_of(cell) == "given" and cell.kind == "code" and cell.source,
        )
        for cell in notebook.cells
        if cell.grade_id
    }
