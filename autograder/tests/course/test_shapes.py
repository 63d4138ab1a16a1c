"""No answer, however oddly shaped, makes a check of the course raise."""

import random

import pytest
from support.exercises import judging, notebooks_of

from loopgrader.building.answers import SOLUTION, answered
from loopgrader.content import CONTENT
from looplab.notebooks.template import asked_names
from looplab.syllabus import load_syllabus

pytestmark = pytest.mark.long

ODD = ["7", "'text'", "[]", "[7]", "{}", "{'messages': [], 'properties': 7}", "object()"]
FORMS = [
    "{name} = {odd}",
    "{name} = lambda *args, **kwargs: {odd}",
    # It does the work, and then gives something else.
    "{name} = spoilt({name}, lambda: {odd})",
]
SPOILT = """
def spoilt(function, odd):
    class Graph:
        def __init__(self, graph):
            self.graph = graph
        def invoke(self, *args, **kwargs):
            result = self.graph.invoke(*args, **kwargs)
            return result if "__interrupt__" in result else odd()
    def wrapper(*args, **kwargs):
        result = function(*args, **kwargs)
        return Graph(result) if hasattr(result, "get_graph") else odd()
    return wrapper
"""


@pytest.fixture(scope="module")
def judge(pristine_course):
    with judging(pristine_course) as judge:
        yield judge


@pytest.mark.parametrize("exercise", load_syllabus(CONTENT).exercises)
def test_an_oddly_shaped_answer_gets_a_verdict(pristine_course, judge, exercise):
    release, source = notebooks_of(pristine_course, exercise)
    solved, chance = answered(release, source, SOLUTION), random.Random(exercise)
    mistakes = set()
    for cell, starter in zip(solved.cells, release.cells, strict=True):
        right = cell.source
        for name in sorted(asked_names(starter.source, right)) if right != starter.source else ():
            for form in FORMS:
                for odd in ("None", chance.choice(ODD)):
                    cell.source = "\n".join([right, SPOILT, form.format(name=name, odd=odd)])
                    mistakes |= {result.mistake for result in judge(exercise, solved).values()}
        cell.source = right
    assert "returns_nothing" in mistakes
