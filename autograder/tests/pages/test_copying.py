"""Signals of copying: what must show, and what must not."""

import itertools
import json

import pytest
from support.disguises import disguised
from support.downloads import moodle, saved_zip
from support.graded import FIRST, MARKUP, Page, hand_in
from support.submissions import UNIT, Draft, grade
from support.term import exported, succeed

from loopgrader.building.answers import load_answers
from loopgrader.copying.given import given_by
from loopgrader.copying.marks import marks_in
from loopgrader.copying.matching import Answers
from loopgrader.exercises import load_released
from looplab.notebooks.reader import read_notebook

UNUSUAL = '''
def get_population(country: str) -> str:
    """Consult the almanac."""
    shelf = sorted(POPULATION_MILLIONS.items(), key=lambda pair: -len(pair[0]))
    while shelf and shelf[-1][0].swapcase() != country.swapcase():
        shelf = shelf[:-1:1]
    if len(shelf) * 2 < 1:
        return "Alas, my almanac is silent about {}".format(country)
    *_rest, (title, crowd) = shelf
    return " / ".join(map(str, [title.center(20), round(crowd, 3)]))
'''
PLAIN = """
def describe(messages):
    return [f"{type(message).__name__}: {message.content}" for message in messages]

def count_tool_calls(messages):
    return sum(len(getattr(message, "tool_calls", [])) for message in messages)
"""


@pytest.fixture(scope="module")
def compare(pristine_course):
    """By whether they are the solution's, the groups among answers to one exercise."""
    given = given_by(pristine_course)
    exercises = {
        name: load_released(pristine_course, name) for name in pristine_course.syllabus.exercises
    }

    def groups(exercise, **answers):
        slots = exercises[exercise].template
        names = [
            {n for s in slots if s.role == role for n in s.names} for role in ("given", "answer")
        ]
        cells = [c.source for c in exercises[exercise].solution.cells if c.marks.get("solution")]
        found = Answers(given, (place.mark for place in marks_in(cells, *names)))
        for student, code in answers.items():
            code = code("\n".join(cells), names[1]) if callable(code) else code
            found.add(student, (place.mark for place in marks_in([code], *names)))
        return [(group.is_of_the_solution, group.members) for group in found.groups()]

    return groups


def hand_in_code(course, student, code):
    path = hand_in(course, student, FIRST, None)
    path.write_bytes(bytes(Draft(course, None).write("tool_answer", code)))
    return path


def signals(course):
    succeed(course, "report", UNIT)
    return Page(course.report(UNIT))


def test_every_solution_is_known_as_it_is_published(compare, pristine_course):
    for exercise in pristine_course.syllabus.exercises:
        assert compare(exercise, ana=lambda code, asked: code) == [(True, ["ana"])], exercise


def test_the_long_solutions_are_known_in_disguise_however_many_hand_them_in(
    compare, pristine_course
):
    short_or_in_the_lessons = {"02", "03", "05", "07", "17"}  # as docs/copying.md lists them
    copies = {f"s{number:02}": disguised for number in range(12)}
    for exercise in pristine_course.syllabus.exercises:
        if exercise[:2] not in short_or_in_the_lessons:
            assert compare(exercise, **copies) == [(True, list(copies))], exercise


def test_no_right_answer_that_was_written_apart_is_a_signal(compare, pristine_course):
    for exercise in pristine_course.syllabus.exercises:
        answers = {one.name: one.code for one in load_answers(exercise)[1:] if one.is_right}
        assert compare(exercise, **answers) == [], exercise


def test_a_short_answer_may_equal_another_or_the_solution_by_chance(compare):
    assert compare("03_inspect_flow", ana=PLAIN, ben=PLAIN, eva=disguised) == []


@pytest.mark.parametrize(
    "copy",
    [
        disguised(UNUSUAL, ["get_population"]),
        "%pip install langchain\n" + UNUSUAL.replace("    if len", "    print(shelf)\n    if len"),
        UNUSUAL.replace("Alas, my almanac is silent about", "There is no such country as"),
        UNUSUAL + "".join(f"\nnoise{n} = divmod({n}, 7)[::-1]\nprint({n})" for n in range(50)),
    ],
    ids=["disguised", "with more lines", "reworded", "padded"],
)
def test_unusual_code_is_known_whatever_was_done_to_it(compare, copy):
    others = {one.name: one.code for one in load_answers(FIRST)[1:] if one.is_right}
    assert compare(FIRST, ana=UNUSUAL, **others, ben=copy) == [(False, ["ana", "ben"])]


def test_what_many_kinds_of_answer_have_is_usual(compare):
    def own(n):
        return UNUSUAL + "".join(f"    assert divmod({n}, {k})[{n}] > {n + k}\n" for k in range(9))

    assert compare(FIRST, **{f"s{n}": own(n) for n in range(8)}) == []
    assert compare(FIRST, **{f"s{n}": own(0) for n in range(8)})[0][1] == [
        f"s{n}" for n in range(8)
    ]


def test_no_lessons_code_is_a_signal(compare, pristine_course):
    for path in (pristine_course.root / "lessons").glob("*.ipynb"):
        code = read_notebook(path).code
        assert compare(FIRST, ana=code, ben=code) == [], path.name


def test_the_report_shows_names_and_code_and_no_student_learns_of_it(graded):
    hand_in_code(graded, "ana", f"# {MARKUP}\n{UNUSUAL}")
    hand_in_code(graded, "ben", "from almanac import *").with_name("almanac.py").write_text(
        disguised(UNUSUAL, ["get_population"]), encoding="utf-8"
    )
    hand_in(graded, "untouched_too", FIRST, None)
    grade(graded)
    with graded.gradebook() as book:
        book.update_or_create_student("ana", first_name="Ana", last_name="Muestra")
    before = exported(graded)
    page = signals(graded)
    page.assert_inert()
    text = page.text("copying")
    assert "The same unusual code, from 2 students Ana Muestra ana ben" in text
    assert "The solution, from 2 students echoes right" in text
    assert MARKUP in text and "untouched" not in text
    assert "<mark>    shelf = sorted(POPULATION_MILLIONS" in page.html
    assert "<span># All my own work</span>" in page.html
    assert exported(graded) == before
    succeed(graded, "feedback", UNIT)
    for path in itertools.chain(
        *(graded.root.glob(f"{step}/ana/*/*") for step in ("feedback", "autograded"))
    ):
        assert b"copying" not in path.read_bytes() and b"Written by myself" not in path.read_bytes()


def test_a_teams_upload_is_one_answer(course, tmp_path):
    work = bytes(Draft(course, None).write("tool_answer", UNUSUAL))
    names = ["Owls-Ana Muestra", "Owls-Ben Muestra", "Larks-Eva Muestra"]
    files = [(moodle(101 + n, f"{FIRST}.ipynb", name), work) for n, name in enumerate(names)]
    succeed(course, "import", UNIT, saved_zip(tmp_path / "one.zip", dict(files[:2])))
    assert "None: no answer" in signals(course).text("copying")
    succeed(course, "import", UNIT, saved_zip(tmp_path / "two.zip", dict(files)))
    text = signals(course).text("copying")
    assert "from 3 students" in text and "the very same file" in text


def test_damaged_or_odd_work_does_not_stop_the_report(course):
    odd = [
        "def get_population(:",
        "x = " + "1 + " * 900 + "1",
        "x = 0x" + "f" * 9000,
        "'\\ud800 a b'",
    ]
    odd.append("def get_population(c):\n    match c:\n        case {**r} | [*r] if r: lambda: r")
    for number, code in enumerate(odd):
        hand_in_code(course, f"odd{number}", code)
    hand_in_code(course, "cut", "").write_text(json.dumps({"cells": 1}), encoding="utf-8")
    assert "None: no answer" in signals(course).text("copying")
