"""What nbval cannot see: that there are outputs to compare, and that links lead somewhere."""

import re

import nbformat
import pytest

from loopgrader.building.handout import student_files
from loopgrader.building.init import write_missing
from loopgrader.content import CONTENT
from looplab.syllabus import load_syllabus

NOTEBOOKS = sorted([*CONTENT.glob("lessons/*.ipynb"), *CONTENT.glob("exercises/*/*.ipynb")])


def test_the_manifest_lists_every_notebook():
    syllabus = load_syllabus(CONTENT)
    assert {path.stem for path in NOTEBOOKS} == {*syllabus.lessons, *syllabus.exercises}


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_stored_with_clean_outputs(path):
    code = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert not re.search(
        r"site-packages|ipykernel_\d|127\.0\.0\.1:\d|widget-view|\"stderr\"|NBVAL_|nbval-",
        path.read_text(encoding="utf-8"),
    )
    for cell in code:
        if points := cell.metadata.get("nbgrader", {}).get("points"):
            assert cell.outputs[-1].data["text/plain"] == f"{points:g}"


def test_links_work_in_the_source_and_in_a_workspace(pristine_course, tmp_path):
    def broken_links(path):
        prose = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type != "code"]
        links = re.findall(r"\]\((?!https?:|#)([^)#]+)", "\n".join(prose))
        return [(path.name, link) for link in links if not (path.parent / link).exists()]

    units = list(pristine_course.syllabus.assignments)
    write_missing(tmp_path, student_files(pristine_course, units))
    notebooks = [*NOTEBOOKS, *tmp_path.rglob("*.ipynb")]
    assert [link for path in notebooks for link in broken_links(path)] == []


def test_lesson_4s_playground_keeps_the_smallest_limit_to_itself():
    cells = nbformat.read(CONTENT / "lessons/04_stop_conditions.ipynb", 4).cells
    shown = str(next(cell for cell in cells if cell.id == "playground").outputs)
    assert "GraphRecursionError" in shown and "of at least" not in shown
