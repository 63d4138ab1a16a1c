"""A course directory that commit e0a88fd made and graded, cut down to two exercises.

`format_1.csv` is that commit's export. Student 101 is late under a plugin that takes a point from
each notebook, 102 has an override, extra credit and a comment, 103's empty file has hand scores,
104's file is cut short, and 105's manual score outlasted a resubmission.
"""

import shutil
from pathlib import Path

import pytest
from support.graded import Page
from support.submissions import EXERCISE, GRADE, UNIT
from support.term import succeed

from loopgrader.coursedir import Course
from loopgrader.scores import load_scores

HERE = Path(__file__).parent


@pytest.mark.parametrize("commands", [[], [["init", "."], ["handout", "out.zip"], GRADE]])
def test_it_opens_with_the_same_scores_overrides_and_comments(tmp_path, commands):
    shutil.unpack_archive(HERE / "format_1.zip", tmp_path)
    course = Course.open(tmp_path)
    for command in commands:
        succeed(course, *command)
    succeed(course, "export", UNIT, "-o", "now.csv")
    assert (tmp_path / "now.csv").read_text("utf-8") == (HERE / "format_1.csv").read_text("utf-8")
    marked = load_scores(course, UNIT)["102"].exercises[EXERCISE]
    assert (marked.parts["tool"].manual_score, marked.parts["final"].extra_credit) == (2.5, 0.5)
    assert marked.comments == {"tool_answer": "Return it."}
    succeed(course, "feedback", UNIT)
    assert "Return it." in Page(course.feedback_page("102", UNIT)).text(EXERCISE)
