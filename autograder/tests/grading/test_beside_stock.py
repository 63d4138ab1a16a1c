"""`loopgrader grade` and stock nbgrader on the same work, and on each other's results."""

import csv
import shutil

import pytest
from support.submissions import EXERCISE, FILE, UNIT, Draft, command, grade, hand_in

from loopgrader.building.answers import load_answers
from loopgrader.content import CONTENT
from loopgrader.coursedir import Course
from loopgrader.scores import load_scores
from looplab.syllabus import load_syllabus

pytestmark = pytest.mark.long


def both(course, exercise, answers):
    """Each answer's score in each test cell, by stock nbgrader in `course` and by loopgrader."""
    unit = course.syllabus.exercises[exercise]
    for answer in answers:
        student = answer.name if answer else "starter"
        hand_in(course, student, Draft(course, answer, exercise), f"{exercise}.ipynb", unit)
    twin = Course.open(shutil.copytree(course.root, course.root.with_name("twin")))
    command(course, "nbgrader", "autograde", unit)
    return [
        {
            student.id: (student.score, student.exercises[exercise].parts)
            for student in scores.values()
        }
        for scores in (load_scores(course, unit), grade(twin, unit)[1])
    ]


@pytest.mark.slow
@pytest.mark.parametrize("exercise", load_syllabus(CONTENT).exercises)
def test_every_known_answer_gets_the_same_score(course, exercise):
    stock, ours = both(course, exercise, [*load_answers(exercise), None])
    assert ours == stock
    assert (ours["solution"][0], ours["starter"][0]) == (10, 0)


def test_a_sample_agrees_and_stocks_results_are_read_with_care(course, unsolved):
    answer = next(answer for answer in load_answers(EXERCISE) if answer.name == "hard_coded")
    stock, ours = both(course, EXERCISE, [answer])
    assert ours == stock
    assert 6 <= ours["hard_coded"][0] < 10

    hand_in(course, "hard_coded", Draft(course, exercise="02_many_tools"), "renamed.ipynb")
    assert load_scores(course, UNIT)["hard_coded"].status == "not_graded"
    hand_in(course, "hard_coded", unsolved)
    assert load_scores(course, UNIT)["hard_coded"].status == "work_changed"
    assert grade(course)[1]["hard_coded"].score == 10


def test_stock_feedback_and_export_work_on_loopgraders_results(course, right):
    right.undo("final_answer").add("<script>alert('own')</script>", kind="markdown")
    hand_in(course, "sample", right)
    hand_in(course, "sample", b"2030-01-01 00:00:00 UTC", "timestamp.txt")
    score = grade(course)[1]["sample"].score
    command(course, "nbgrader", "generate_feedback", UNIT)
    command(course, "nbgrader", "export")

    page = (course.feedback("sample", UNIT) / FILE).with_suffix(".html").read_text(encoding="utf-8")
    assert f"Score: {score} / 10.0" in page and "This part is not started yet." in page
    assert "<script>alert" not in page and "check_hidden" not in page
    with (course.root / "grades.csv").open(encoding="utf-8") as file:
        (row,) = (row for row in csv.DictReader(file) if row["assignment"] == UNIT)
    assert float(row["score"]) == score > 0
