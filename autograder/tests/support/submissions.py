"""Submissions of the first exercise, to be damaged at will, and ways to grade them."""

import functools
import json
import os
import subprocess
import sys
import sysconfig

from support.system import CAN_CONFINE

from loopgrader.building.answers import SOLUTION
from loopgrader.grading.batch import grade_assignment
from loopgrader.grading.grader import Options
from loopgrader.samples import SampleNotebooks
from loopgrader.scores import load_scores
from loopgrader.submissions.work import Found
from looplab.notebooks.reader import parse_notebook
from looplab.running.limits import Limits

EXERCISE = "01_one_tool"
FILE = f"{EXERCISE}.ipynb"
UNIT = "unit1"
OPTIONS = Options(confined=CAN_CONFINE)
GRADE = ("grade", UNIT, *([] if CAN_CONFINE else ["--unconfined"]))
QUICK = Options(confined=CAN_CONFINE, limits=Limits(cpu_seconds=1, waiting_seconds=1.5))


_samples = functools.cache(SampleNotebooks)


class Draft:
    """A notebook that a student is working on. Cells are named by their ids."""

    def __init__(self, course, answer=SOLUTION, exercise=EXERCISE):
        self._samples = _samples(course, exercise)
        self.content = self._samples.notebook(answer)
        self.cells = self.content["cells"]

    def cell(self, name):
        return next(cell for cell in self.cells if cell.get("id") == name)

    def write(self, name, source):
        self.cell(name)["source"] = source
        return self

    def starter(self, name):
        return next(c["source"] for c in self._samples.notebook(None)["cells"] if c["id"] == name)

    def undo(self, name):
        return self.write(name, self.starter(name))

    def wrap(self, name, before="", after=""):
        return self.write(name, f"{before}\n{self.cell(name)['source']}\n{after}")

    def add(self, source, before=None, kind="code"):
        cell = {"cell_type": kind, "id": f"own{len(self.cells)}", "metadata": {}, "source": source}
        if kind == "code":
            cell |= {"outputs": [], "execution_count": None}
        return self._insert(cell, before)

    def copy(self, name, before=None, source=None):
        original = self.cell(name)
        copied = {**original, "id": f"copy{len(self.cells)}"}
        return self._insert({**copied, "source": source or original["source"]}, before)

    def delete(self, *names):
        for name in names:
            self.cells.remove(self.cell(name))
        return self

    def move(self, name, before=None):
        cell = self.cell(name)
        return self.delete(name)._insert(cell, before)

    def retype(self, name, kind):
        self.cell(name)["cell_type"] = kind
        return self

    def strip(self):
        self.content["metadata"] = {}
        for cell in self.cells:
            cell["metadata"] = {}
            del cell["id"]
        return self

    def _insert(self, cell, before):
        self.cells.insert(self.cells.index(self.cell(before)) if before else len(self.cells), cell)
        return self

    def __bytes__(self):
        return json.dumps(self.content).encode()


def hand_in(course, student, data, name=FILE, unit=UNIT):
    path = course.submitted(student, unit) / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(bytes(data))
    return path


def run(grader, draft):
    return grader.submit(EXERCISE, Found(FILE, notebook=parse_notebook(bytes(draft)))).result()


def printed(graded):
    """All that the student's cells printed, as the autograded notebook has it."""
    outputs = (
        out for cell in json.loads(graded.notebook)["cells"] for out in cell.get("outputs", ())
    )
    return "".join(output.get("text", "") for output in outputs)


def grade(course, unit=UNIT, **keywords):
    """The outcome of a run, and the scores after it."""
    return grade_assignment(course, unit, OPTIONS, **keywords), load_scores(course, unit)


def start(course, tool, *arguments, **keywords):
    """`loopgrader` or `nbgrader` in a process of its own, as an instructor runs it."""
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    return subprocess.Popen(
        [sys.executable, "-m", tool, *arguments],
        cwd=course.root,
        env={**os.environ, "PATH": path, **keywords},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def command(course, tool, *arguments):
    process = start(course, tool, *arguments)
    output = process.communicate()[0]
    assert process.returncode == 0, output
    return output
