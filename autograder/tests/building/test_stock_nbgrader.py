"""A course from `init` is an ordinary nbgrader course."""

import csv
import html
import shutil
import subprocess
import sys

import nbformat
import pytest
from support.exercises import notebooks_of

from loopgrader.building.answers import SOLUTION, answered

pytestmark = pytest.mark.long


def test_the_stock_commands_work_and_score_60_and_0(course):
    def nbgrader(*args):
        command = [sys.executable, "-m", "nbgrader", *args]
        done = subprocess.run(command, cwd=course.root, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    nbgrader("generate_assignment", "unit1", "--force")
    for student in ("solved", "untouched"):
        shutil.copytree(course.release("unit1"), course.submitted(student, "unit1"))
    for exercise in course.assignment("unit1").exercises:
        solved = answered(*notebooks_of(course, exercise), SOLUTION)
        nbformat.write(solved, course.submitted("solved", "unit1") / f"{exercise}.ipynb")

    assert "Success!" in nbgrader("validate", "submitted/solved/unit1/01_one_tool.ipynb")
    assert "VALIDATION FAILED" in nbgrader("validate", "release/unit1/01_one_tool.ipynb")

    nbgrader("autograde", "unit1")
    nbgrader("export", "--assignment", "unit1")
    with (course.root / "grades.csv").open(encoding="utf-8") as file:
        scores = {
            row["student_id"]: (row["score"], row["max_score"]) for row in csv.DictReader(file)
        }
    assert scores == {"solved": ("60.0", "60.0"), "untouched": ("0.0", "60.0")}

    nbgrader("generate_feedback", "unit1", "--student", "untouched", "--notebook", "01_one_tool")
    folder = course.feedback("untouched", "unit1")
    page = html.unescape((folder / "01_one_tool.html").read_text(encoding="utf-8"))
    assert "The tool knows the whole table" in page
    assert "million inhabitants" not in page
    assert "UNSEEN" not in page
    assert not list(folder.rglob("*hidden*"))
