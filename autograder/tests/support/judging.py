"""Judge a notebook in this process, through JSON as the grader's transport does."""

import contextlib
import io
import itertools
import json
import linecache
import os
import sys
import types
from unittest import mock

import nbformat

from looplab.checking import cells
from looplab.checking.exercise import load_exercise
from looplab.checking.observer import Observer
from looplab.i18n import current_edition, use_edition

_cell_numbers = itertools.count()


def notebooks_of(course, exercise):
    """The released notebook and its source."""
    unit = course.syllabus.exercises[exercise]
    folders = course.release(unit), course.source(unit)
    return [nbformat.read(folder / f"{exercise}.ipynb", 4) for folder in folders]


def exercise_of(course, exercise):
    return load_exercise(course.visible_checks(exercise), course.hidden_checks(exercise))


@contextlib.contextmanager
def student_namespace():
    module, edition = types.ModuleType("student"), current_edition()
    try:
        with (
            mock.patch.dict(os.environ, LOOPLAB_GRADING="1"),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            # Pydantic and TypedDict resolve annotations through the module of a class.
            sys.modules["student"] = module
            yield vars(module)
    finally:
        del sys.modules["student"]
        cells.forget_failures()
        use_edition(edition)


def run_cell(source, namespace):
    name = f"<cell {next(_cell_numbers)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    try:
        exec(compile(source, name, "exec"), namespace)
    except Exception as error:
        cells.note_cell(name, source, error)


def transport_to(namespace):
    observer = Observer(namespace)
    return lambda request: json.loads(json.dumps(observer(json.loads(json.dumps(request)))))


def judge(notebook, exercise, secret=""):
    """Each check's result, by name. Only nbgrader's cells run."""
    results = {}
    with student_namespace() as namespace:
        for cell in notebook.cells:
            role = cell.metadata.get("nbgrader")
            if role and role["grade"]:
                for check in exercise.checks_of(role["grade_id"]):
                    results[check.name] = check.run(transport_to(namespace), secret)
            elif role:
                run_cell(cell.source, namespace)
    return results
