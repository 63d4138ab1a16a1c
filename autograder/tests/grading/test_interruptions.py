"""The real command, killed or run twice at once, ends as an unbroken run does."""

import os
import random
import shutil
import sqlite3
import time
from contextlib import closing

import psutil
import pytest
from support.submissions import GRADE, UNIT, Draft, command, grade, hand_in, start

from loopgrader.coursedir import Course
from loopgrader.samples import write_sample_class
from loopgrader.scores import load_scores

pytestmark = pytest.mark.long

GRADES = """
select student_id, notebook.name, base_cell.name, auto_score, needs_manual_grade from grade
join base_cell on base_cell.id = cell_id join notebook on notebook.id = base_cell.notebook_id
join submitted_notebook on submitted_notebook.id = grade.notebook_id
join submitted_assignment on submitted_assignment.id = submitted_notebook.assignment_id
"""


def gradebook_of(course):
    with closing(sqlite3.connect(course.root / "gradebook.db")) as db:
        assert db.execute("pragma integrity_check").fetchall() == [("ok",)]
        return sorted(db.execute(GRADES), key=str)


def unbroken(course):
    twin = Course.open(shutil.copytree(course.root, course.root.with_name("twin")))
    return grade(twin)[1], gradebook_of(twin)


def kill(process):
    """Kill the grader alone, and see that everything it started ends too."""
    started = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.communicate()
    deadline = time.monotonic() + 60
    while any(map(is_alive, started)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_killed_while_a_notebook_runs_it_leaves_nothing_behind(course, tmp_path):
    hand_in(course, "first", Draft(course))
    hand_in(course, "second", Draft(course).add("import time; open('here', 'w'); time.sleep(200)"))
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    process = start(course, "loopgrader", *GRADE, TMPDIR=str(scratch))
    while process.poll() is None and not any("here" in files for _, _, files in os.walk(scratch)):
        time.sleep(0.02)
    kill(process)
    assert list(scratch.glob("*/*")) == []
    assert {student.score for student in load_scores(course, UNIT).values()} <= {None, 10}
    assert [student.score for student in grade(course)[1].values()] == [10, 10]


def test_killed_at_random_moments_it_ends_with_the_same_gradebook(course):
    write_sample_class(course, UNIT, 40, mishaps=True)
    scores, expected = unbroken(course)
    chance = random.Random(0)
    for _ in range(10):
        process = start(course, "loopgrader", *GRADE)
        written = len(list(course.root.glob("autograded/*")))
        while process.poll() is None and len(list(course.root.glob("autograded/*"))) == written:
            time.sleep(0.01)
        time.sleep(chance.uniform(0, 0.7))
        if process.poll() is None:
            kill(process)
        for student in load_scores(course, UNIT).values():
            assert student.score in (None, scores[student.id].score)
    command(course, "loopgrader", *GRADE)
    assert gradebook_of(course) == expected


def test_two_runs_at_once_end_with_the_same_gradebook(course):
    write_sample_class(course, UNIT, 6)
    expected = unbroken(course)[1]
    for process in [start(course, "loopgrader", *GRADE) for _ in range(2)]:
        output = process.communicate()[0]
        assert process.returncode == 0, output
    assert gradebook_of(course) == expected
