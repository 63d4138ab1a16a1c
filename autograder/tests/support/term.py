"""What an instructor does over a term, between one grading and the next."""

import contextlib
import csv
import json

import nbformat
from support.downloads import loopgrader
from support.submissions import EXERCISE, UNIT

LATE_PLUGIN = """
import math
from nbgrader.plugins import BasePlugin

class PerDay(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return {points} * math.ceil(total_seconds_late / 86400)
"""


def succeed(course, *arguments):
    with contextlib.chdir(course.root):
        done = loopgrader(*arguments)
    assert done.exit_code == 0, done.output
    return done.output


def refused(course, *arguments):
    with contextlib.chdir(course.root):
        done = loopgrader(*arguments)
    assert done.exit_code == 1, done.output
    return done.output


def exported(course, what=UNIT):
    """Each student's status and score, as the command writes them."""
    succeed(course, "export", what, "-o", "grades.csv")
    with (course.root / "grades.csv").open(encoding="utf-8", newline="") as file:
        return {
            row["student_id"]: (row["status"], float(row["score"]) if row["score"] else None)
            for row in csv.DictReader(file)
        }


def configure(course, line):
    with (course.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write(f"{line}\n")


def use_late_plugin(course, points=1):
    """One in the course's folder, named as nbgrader's manual does it."""
    (course.root / "late.py").write_text(LATE_PLUGIN.format(points=points), encoding="utf-8")
    configure(course, 'c.AssignLatePenalties.plugin_class = "late.PerDay"')


def set_due(course, when):
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(UNIT, duedate=when)


def mark(course, student, part, exercise=EXERCISE, **values):
    """As Formgrader saves a grade."""
    with course.gradebook() as gradebook:
        grade = gradebook.find_grade(part, exercise, UNIT, student)
        for name, value in values.items():
            setattr(grade, name, value)
        grade.needs_manual_grade = grade.manual_score is grade.auto_score is None
        gradebook.db.commit()


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


@contextlib.contextmanager
def source_cells(course, exercise=EXERCISE):
    path = course.source(UNIT) / f"{exercise}.ipynb"
    notebook = nbformat.read(path, 4)
    yield notebook.cells
    nbformat.write(notebook, path)


def graded_cell(name, source, points, *, essay):
    marks = {"grade": True, "solution": essay, "locked": not essay, "task": False}
    marks |= {"grade_id": name, "points": points, "schema_version": 3}
    make = nbformat.v4.new_markdown_cell if essay else nbformat.v4.new_code_cell
    return make(source, id=name, metadata={"nbgrader": marks})


def keep_exercises(course, *exercises):
    """Cut the course down to these, which makes each grading quicker."""
    entries = ", ".join(f'{{ id = {json.dumps(e)}, lesson = "01_first_agent" }}' for e in exercises)
    (course.root / "course.toml").write_text(
        'points = 10\n[assignments.unit1]\ntitle = "Unit"\nlessons = []\n'
        f"exercises = [{entries}]\n",
        encoding="utf-8",
    )
    succeed(course, "release")
    return type(course).open(course.root)
