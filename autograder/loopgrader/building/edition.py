"""The course's source as one edition's files, laid out as a course directory keeps them."""

import re
from pathlib import Path

import nbformat

from loopgrader.building.translation import translated
from loopgrader.content import CONTENT, files_under
from looplab.syllabus import MANIFEST, Syllabus, load_syllabus

SHARED_FILES = (MANIFEST, "start.ipynb", "handout.md", ".env.example")


def course_layout() -> dict[str, Path]:
    """Each file of a course directory, with the source that it is made from."""
    layout = {name: CONTENT / name for name in SHARED_FILES}
    for path in files_under(CONTENT / "lessons"):
        layout[path.relative_to(CONTENT).as_posix()] = path
    for exercise, unit in load_syllabus(CONTENT).exercises.items():
        folder = CONTENT / "exercises" / exercise
        layout[f"source/{unit}/{exercise}.ipynb"] = folder / f"{exercise}.ipynb"
        layout[f"source/{unit}/checks/{exercise}.py"] = folder / "checks.py"
        layout[f"hidden/{exercise}.py"] = folder / "hidden.py"
    return layout


def course_files(edition: str) -> dict[str, bytes]:
    syllabus = load_syllabus(CONTENT)
    files = {}
    for name, path in course_layout().items():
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
