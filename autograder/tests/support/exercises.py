"""A course's exercises, and the real grader's verdicts on their notebooks."""

import contextlib
import json

import nbformat
from support.system import CAN_CONFINE

from loopgrader.grading.grader import Grader, Options
from loopgrader.submissions.work import Found
from looplab.checking.exercise import load_exercise
from looplab.notebooks.reader import parse_notebook


def notebooks_of(course, exercise):
    """The released notebook and its source."""
    unit = course.syllabus.exercises[exercise]
    folders = course.release(unit), course.source(unit)
    return [nbformat.read(folder / f"{exercise}.ipynb", 4) for folder in folders]


def exercise_of(course, exercise):
    return load_exercise(course.visible_checks(exercise), course.hidden_checks(exercise))


@contextlib.contextmanager
def judging(course):
    """Gives `judge(exercise, notebook)`, which returns each check's result by name."""
    graders = {}

    def judge(exercise, notebook):
        unit = course.syllabus.exercises[exercise]
        if unit not in graders:
            graders[unit] = stack.enter_context(Grader(course, unit, Options(confined=CAN_CONFINE)))
        found = Found("", notebook=parse_notebook(json.dumps(notebook).encode()))
        graded = graders[unit].submit(exercise, found).result()
        assert graded.record.status == "graded", (graded.record.problem, graded.error)
        return {result.name: result for result in graded.record.results}

    with contextlib.ExitStack() as stack:
        yield judge
