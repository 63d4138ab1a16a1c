"""The course's source as one edition's files, laid out as a course directory keeps them."""

import re
from pathlib import Path

import nbformat

from loopgrader.building.translation import translated
from loopgrader.content import CONTENT
from loopgrader.coursedir import SHARED_FILES, Course
from loopgrader.named_files import installed_lesson_files
from looplab.notebooks.companions import CHECKS
from looplab.syllabus import MANIFEST, Syllabus, load_syllabus


def course_layout(course: Course) -> dict[str, Path]:
    """Each installed file that the course's syllabus calls for, by its place in the course."""
    syllabus, layout = _syllabus(course), {name: CONTENT / name for name in SHARED_FILES}
    layout |= installed_lesson_files(syllabus.needed_lessons)
    for exercise, unit in syllabus.exercises.items():
        folder = CONTENT / "exercises" / exercise
        if folder.is_dir():
            notebook = f"{exercise}.ipynb"
            layout[course.shown(course.find_source(unit, notebook))] = folder / notebook
            checks = course.find_source(unit, f"{CHECKS}/{exercise}.py")
            layout[course.shown(checks)] = folder / "checks.py"
            layout[course.shown(course.hidden_checks(exercise))] = folder / "hidden.py"
    return layout


def _syllabus(course: Course) -> Syllabus:
    return course.syllabus if (course.root / MANIFEST).exists() else load_syllabus(CONTENT)


def course_files(course: Course) -> dict[str, bytes]:
    syllabus, edition = load_syllabus(CONTENT), course.edition
    files = {}
    for name, path in course_layout(course).items():
        text = translated(path, edition)
        if path.suffix == ".ipynb":
            text = _for_students(text, syllabus)
        files[name] = text.encode()
    return files


def _for_students(text: str, syllabus: Syllabus) -> str:
    """Clear the outputs, which would spoil the predictions, and point links at a workspace."""
    notebook = nbformat.reads(text, as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        else:
            cell.source = re.sub(
                r"\]\(\.\./(?:exercises/)?(\w+)/\1\.ipynb",
                lambda link: f"](../{syllabus.exercises[link[1]]}/{link[1]}.ipynb",
                cell.source,
            ).replace("](../../", "](../")
    return str(nbformat.writes(notebook)) + "\n"
