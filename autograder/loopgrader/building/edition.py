"""The course's source as one edition's files, laid out as a course directory keeps them."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from loopgrader.building.translation import translated
from loopgrader.content import CONTENT
from loopgrader.coursedir import SHARED_FILES, Course
from loopgrader.exercises import answers_file
from loopgrader.named_files import installed_lesson_files
from looplab.notebooks.companions import CHECKS
from looplab.syllabus import MANIFEST, Syllabus, load_syllabus

_EXERCISE_LINK = re.compile(r"\]\(\.\./[^()\n]+?/(\w+)\.ipynb")


def course_layout(course: Course, syllabus: Syllabus | None = None) -> dict[str, Path]:
    """Each installed file that a syllabus, or else the course's, calls for, by its place."""
    own = course.syllabus if (course.root / MANIFEST).exists() else load_syllabus(CONTENT)
    syllabus, units = syllabus or own, own.exercises
    layout = {name: CONTENT / name for name in SHARED_FILES}
    layout |= installed_lesson_files(syllabus.needed_lessons)
    for exercise, unit in syllabus.exercises.items():
        if (folder := CONTENT / "exercises" / exercise).is_dir():
            places = exercise_places(course, exercise, units.get(exercise, unit))
            layout |= {course.shown(place): folder / name for name, place in places.items()}
    return layout


def exercise_places(course: Course, exercise: str, unit: str) -> dict[str, Path]:
    """By its name in the exercise's folder, where a course directory keeps each file."""
    return {
        f"{exercise}.ipynb": course.find_source(unit, f"{exercise}.ipynb"),
        "checks.py": course.find_source(unit, f"{CHECKS}/{exercise}.py"),
        "hidden.py": course.hidden_checks(exercise),
        "answers.py": answers_file(course, exercise),
    }


def installed_file(path: Path, edition: str) -> bytes:
    text = translated(path, edition)
    return _for_students(text) if path.suffix == ".ipynb" else text.encode()


def notebook_bytes(notebook: object) -> bytes:
    """As Jupyter saves it."""
    return (json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()


def relinked(text: str, units: Mapping[str, str]) -> str:
    """With each link to one of these exercises pointed at its assignment's folder."""

    def link(match: re.Match[str]) -> str:
        unit = units.get(match[1], "").replace(" ", "%20")
        return f"](../{unit}/{match[1]}.ipynb" if unit else match[0]

    return _EXERCISE_LINK.sub(link, text)


def _for_students(text: str) -> bytes:
    """Clear the outputs, which would spoil the predictions, and point links at a workspace."""
    notebook, units = json.loads(text), load_syllabus(CONTENT).exercises
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
        else:
            source = relinked(source, units).replace("](../../", "](../")
        cell["source"] = source.splitlines(keepends=True)
    return notebook_bytes(notebook)
