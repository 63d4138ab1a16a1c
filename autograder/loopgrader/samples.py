"""A sample class, made from the exercises' known answers. No two notebooks are the same."""

import json
import random
from typing import Any

import nbformat

from loopgrader.building.answers import Answer, answered, load_answers
from loopgrader.coursedir import Course


class SampleNotebooks:
    """One exercise's notebook, as it would be handed in with each known answer."""

    def __init__(self, course: Course, exercise: str) -> None:
        unit = course.syllabus.exercises[exercise]
        self._release, self._source = (
            nbformat.read(folder / f"{exercise}.ipynb", 4)
            for folder in (course.release(unit), course.source(unit))
        )
        self.answers = load_answers(exercise, course.edition)
        self._texts: dict[Answer | None, str] = {}

    def notebook(self, answer: Answer | None) -> dict[str, Any]:
        """A new copy, as JSON data. With no answer, it is the notebook as released."""
        if answer not in self._texts:
            filled = answered(self._release, self._source, answer) if answer else self._release
            self._texts[answer] = json.dumps(filled)
        return dict(json.loads(self._texts[answer]))


def write_sample_class(
    course: Course, assignment: str, size: int, *, mishaps: bool = False, all_right: bool = False
) -> list[str]:
    """Write `size` submissions, the same on every run, and return the students' ids.

    With `mishaps`, the first few have the accidents that stock nbgrader cannot grade.
    With `all_right`, every answer is one of the right ones.
    """
    exercises = {
        name: SampleNotebooks(course, name) for name in course.assignment(assignment).exercises
    }
    students = [f"sample{number:03}" for number in range(1, size + 1)]
    for position, student in enumerate(students):
        chance = random.Random(f"{student}/{assignment}")
        skill = 1 if all_right else chance.uniform(0.45, 1)
        folder = course.submitted(student, assignment)
        folder.mkdir(parents=True, exist_ok=True)
        unlucky = list(exercises)[position % len(exercises)]
        for exercise, samples in exercises.items():
            notebook = samples.notebook(_pick(samples.answers, skill, chance))
            _personalise(notebook, student, chance)
            mishap = position if mishaps and exercise == unlucky else None
            for name, text in _saved(exercise, notebook, mishap).items():
                (folder / name).write_text(text, encoding="utf-8")
    return students


def _pick(answers: list[Answer], skill: float, chance: random.Random) -> Answer | None:
    is_right = chance.random() < skill
    if not is_right and chance.random() < 0.1:
        return None
    return chance.choice([answer for answer in answers if answer.is_right == is_right])


def _personalise(notebook: dict[str, Any], student: str, chance: random.Random) -> None:
    """Differ in code and not only in comments, so that no cache could pass for speed."""
    cells = notebook["cells"]
    for cell in cells:
        role = cell["metadata"].get("nbgrader", {})
        if role.get("solution") and "raise NotImplementedError" not in cell["source"]:
            cell["source"] += f"\n\nattempt_by_{student} = {chance.randrange(10**6)}"
    scratch = nbformat.v4.new_code_cell(f'print("Notes of {student}", {chance.randrange(10**6)})')
    cells.insert(chance.randrange(2, len(cells)), {**scratch, "id": "scratch"})


def _saved(exercise: str, notebook: dict[str, Any], mishap: int | None) -> dict[str, str]:
    name, cells = f"{exercise}.ipynb", notebook["cells"]
    roles = [cell["metadata"].get("nbgrader", {}) for cell in cells]
    match mishap:
        case 1:
            name = f"{exercise} (1).ipynb"
        case 2:
            for cell in cells:
                cell["metadata"] = {}
        case 3:
            del cells[next(n for n, role in enumerate(roles) if role.get("grade"))]
        case 4:
            first = next(n for n, role in enumerate(roles) if role.get("solution"))
            cells.insert(first, {**cells[first], "id": "copy"})
        case 5:
            return {name: json.dumps(notebook)[:2000]}
        case 6:
            cells.append(nbformat.v4.new_code_cell("while True:\n    pass", id="endless"))
        case 7:
            return {}
    return {name: json.dumps(notebook, indent=1)}
