"""A small graded class whose every score is known."""

import json
import shutil
from html.parser import HTMLParser

from support.submissions import OPTIONS

from loopgrader.coursedir import Course
from loopgrader.grading.batch import grade_assignment
from loopgrader.samples import SampleNotebooks

FIRST, SECOND, THIRD = "01_one_tool", "02_many_tools", "03_inspect_flow"
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(1)>"


def hand_in(course, student, exercise, answer="solution", extra=""):
    """`answer` names one of the exercise's known answers; `extra` is added to its first part."""
    samples = SampleNotebooks(course, exercise)
    notebook = samples.notebook({known.name: known for known in samples.answers}.get(answer))
    cell = next(c for c in notebook["cells"] if c["metadata"].get("nbgrader", {}).get("solution"))
    cell["source"] += f"\n{extra}"
    path = course.submitted(student, "unit1") / f"{exercise}.ipynb"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return path


def graded_class(pristine, folder):
    course = Course.open(shutil.copytree(pristine.root, folder))
    hand_in(course, "right", FIRST)
    path = hand_in(course, "right", SECOND)
    path.rename(path.with_name("my work (1).ipynb"))
    hand_in(course, "prints", FIRST, "prints_its_result")
    hand_in(course, "prints", SECOND)
    hand_in(course, "prints", THIRD).write_text('{"cells": [', encoding="utf-8")
    hand_in(course, "prints_too", FIRST, "prints_its_result")
    hand_in(course, "untouched", FIRST, None)
    echoing = f"""
@tool
def get_population(country: str) -> str:
    "Echo."
    return "ECHO " + country + " {MARKUP}"
"""
    hand_in(course, "echoes", FIRST, extra=echoing)
    grade_assignment(course, "unit1", OPTIONS)
    return course


class Page(HTMLParser):
    """An HTML file's text, whole and by the ids of its sections, and its tags."""

    def __init__(self, path):
        super().__init__()
        self.html = path.read_text(encoding="utf-8")
        self.tags, self._pieces, self._section = [], [], None
        self.feed(self.html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        if tag in ("section", "header", "nav", "style"):
            self._section = dict(attrs).get("id", tag)

    def handle_data(self, data):
        if self._section != "style":
            self._pieces.append((self._section, data))

    def text(self, section=None):
        pieces = (text for where, text in self._pieces if section in (None, where))
        return " ".join("".join(pieces).split())

    def assert_inert(self):
        assert not {"script", "img", "link", "iframe"} & {tag for tag, _ in self.tags}
        attributes = [pair for _, attrs in self.tags for pair in attrs.items()]
        assert not [name for name, _ in attributes if name.startswith("on") or name == "src"]
        assert all(value.startswith(("#", "../")) for name, value in attributes if name == "href")
        assert "default-src 'none'" in self.html
