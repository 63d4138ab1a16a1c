"""An exercise as the course has it: the notebook that was released, and its checks."""

import json
import traceback
from dataclasses import dataclass, replace
from typing import Any, Literal

from loopgrader.coursedir import RESTORE, Course
from loopgrader.errors import UserError
from loopgrader.grading.work import checks_digest
from loopgrader.notebooks import Cell, Notebook, UnreadableNotebook, parse_notebook
from loopgrader.syntax import bound_names, defined_names
from looplab.checking.exercise import Exercise, load_exercise

Role = Literal["given", "answer", "test", "extra", "text"]
"""`extra` is a code cell that nbgrader ignores, such as a hint; `text` is any other Markdown."""


@dataclass(frozen=True, eq=False)
class Slot:
    """One cell of the released notebook."""

    position: int
    role: Role
    cell: Cell
    metadata: dict[str, Any]
    names: frozenset[str]
    """What an answer must define, or what a given or extra cell sets."""


@dataclass(frozen=True)
class Template:
    id: str
    slots: tuple[Slot, ...]
    metadata: dict[str, Any]
    solution: Notebook
    exercise: Exercise
    digest: str

    @property
    def points(self) -> dict[str, float]:
        """Each test cell's points, by grade id."""
        tests = (slot for slot in self.slots if slot.role == "test")
        return {slot.cell.grade_id: slot.metadata["nbgrader"]["points"] for slot in tests}


def load_template(course: Course, exercise: str) -> Template:
    unit = course.syllabus.exercises[exercise]
    digest = checks_digest(course, exercise)
    source, content = _read(course, f"source/{unit}/{exercise}.ipynb")
    release, released = _read(course, f"release/{unit}/{exercise}.ipynb")
    originals = {cell.grade_id: cell for cell in source.cells if cell.grade_id}
    slots = tuple(
        _slot(position, cell, raw["metadata"], originals.get(cell.grade_id, cell))
        for position, (cell, raw) in enumerate(zip(release.cells, released["cells"], strict=True))
    )
    template = Template(
        exercise, slots, released["metadata"], source, _checks(course, exercise), digest
    )
    roles = [cell["metadata"].get("nbgrader", {}) for cell in content["cells"]]
    in_source = {role["grade_id"]: role["points"] for role in roles if _is_test(role)}
    if template.exercise.parts != in_source:
        raise UserError(
            f"The checks of {exercise} are worth {template.exercise.parts}, but the test cells in "
            f"source/{unit}/{exercise}.ipynb are worth {in_source}. Make them agree."
        )
    if template.points != in_source or {s.cell.grade_id for s in slots} - {""} != set(originals):
        raise UserError(
            f"release/{unit}/{exercise}.ipynb differs from its source. {regenerate(unit)}"
        )
    return template


def regenerate(assignment: str) -> str:
    return f"Undo the change, or run `nbgrader generate_assignment {assignment} --force`."


def _read(course: Course, name: str) -> tuple[Notebook, dict[str, Any]]:
    try:
        data = (course.root / name).read_bytes()
        return parse_notebook(data), json.loads(data)
    except FileNotFoundError:
        raise UserError(f"{name} is missing. {RESTORE}") from None
    except UnreadableNotebook as error:
        raise UserError(f"{name}: {error}") from None


def _checks(course: Course, exercise: str) -> Exercise:
    try:
        return load_exercise(course.visible_checks(exercise), course.hidden_checks(exercise))
    except Exception as error:
        cause = "".join(traceback.format_exception_only(error)).rstrip()
        raise UserError(f"The checks of {exercise} cannot be loaded:\n{cause}") from error


def _is_test(role: dict[str, Any]) -> bool:
    """A cell that is graded and is also an answer is graded by hand."""
    return bool(role.get("grade") and not role.get("solution"))


def _slot(position: int, cell: Cell, metadata: dict[str, Any], original: Cell) -> Slot:
    marks = metadata.get("nbgrader", {})
    role: Role = "extra" if cell.kind == "code" else "text"
    names = bound_names(cell.source) if role == "extra" else set()
    if marks.get("solution"):
        role, names = "answer", defined_names(original.source)
    elif _is_test(marks):
        role = "test"
    elif cell.grade_id:
        role, cell = "given", replace(cell, source=original.source)
        names = defined_names(cell.source) if cell.kind == "code" else set()
    return Slot(position, role, cell, metadata, frozenset(names))
