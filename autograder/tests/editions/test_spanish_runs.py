"""The Spanish edition runs as the English one does."""

import ast
import asyncio
import contextlib
import inspect
import os
import sys
from contextvars import ContextVar
from unittest import mock

import nbformat
import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.tracers.context import register_configure_hook
from support.in_process import student_namespace

from loopgrader.content import CONTENT
from looplab.syllabus import load_syllabus
from looplab.trace import trace_of

SYLLABUS = load_syllabus(CONTENT)
NOTEBOOKS = [f"lessons/{lesson}.ipynb" for lesson in SYLLABUS.lessons] + [
    f"source/{unit}/{exercise}.ipynb" for exercise, unit in SYLLABUS.exercises.items()
]


class Shapes(BaseCallbackHandler):
    """The message types and tool names that go to any model, and come from it."""

    def __init__(self):
        self.seen = []

    def note(self, messages):
        self.seen.append(
            [(m.role, m.failed, *(call.name for call in m.calls)) for m in trace_of(messages)]
        )

    def on_chat_model_start(self, serialized, messages, **details):
        self.note(messages[0])

    def on_llm_end(self, response, **details):
        self.note([response.generations[0][0].message])


WATCHING = ContextVar("shapes", default=None)
register_configure_hook(WATCHING, inheritable=True)


@contextlib.contextmanager
def beside(notebook):
    """As in its kernel, the modules next to the notebook can be imported, and are its own."""
    folder = notebook.parent
    with contextlib.chdir(folder), mock.patch("sys.path", [str(folder), *sys.path]):
        try:
            yield
        finally:
            for module in folder.glob("*.py"):
                sys.modules.pop(module.stem, None)


def shapes_by_cell(path):
    shapes = {}
    with student_namespace() as namespace, beside(path):
        del os.environ["LOOPLAB_GRADING"]
        os.environ["LOOPLAB_PROVIDER"] = "offline"
        for cell in nbformat.read(path, 4).cells:
            if cell.cell_type != "code" or cell.metadata.get("nbgrader", {}).get("grade"):
                continue
            token = WATCHING.set(watcher := Shapes())
            try:
                code = compile(cell.source, cell.id, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
                if inspect.iscoroutine(outcome := eval(code, namespace)):
                    asyncio.run(outcome)
            finally:
                WATCHING.reset(token)
            shapes[cell.id] = sorted(watcher.seen)  # parallel branches finish in any order
    return shapes


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_runs_have_the_same_messages_and_tools(pristine_course, spanish_course, name):
    assert shapes_by_cell(spanish_course.root / name) == shapes_by_cell(pristine_course.root / name)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_code_ids_and_points_are_the_same(pristine_course, spanish_course, name):
    def skeleton(course):
        for cell in nbformat.read(course.root / name, 4).cells:
            code = cell.source.replace('edition="es"', "") if cell.cell_type == "code" else ""
            names = [node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)]
            yield cell.id, cell.metadata, sorted(names)

    assert list(skeleton(spanish_course)) == list(skeleton(pristine_course))
