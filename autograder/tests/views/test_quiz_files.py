from collections import Counter
from pathlib import Path

import pytest

import looplab
from looplab.syllabus import load_syllabus
from looplab.views.quiz import load_quiz

COURSE = Path(__file__).parents[3] / "course"
QUIZZES = COURSE / "lessons" / "quizzes"
LESSONS = load_syllabus(COURSE).lessons
SLACK = 10

SAMPLE = """
[[questions]]
ask = "Is `<b>` bold?"
options = [
    { text = "Yes", why = "It stays text." },
    { text = "No", why = "It is escaped.", right = true },
]
"""


def lengths(question):
    (right,) = (len(option.text) for option in question.options if option.right)
    return right, [len(option.text) for option in question.options if not option.right]


@pytest.mark.parametrize("lesson", LESSONS)
def test_each_lesson_asks_two_or_three_explained_questions(lesson):
    notebook = (COURSE / "lessons" / f"{lesson}.ipynb").read_text(encoding="utf-8")
    assert f'looplab.quiz(\\"{lesson}\\")' in notebook
    questions = load_quiz(QUIZZES / f"{lesson}.toml")
    assert len(questions) in (2, 3)
    for question in questions:
        assert len({option.text for option in question.options}) in (3, 4), question.ask
        assert all(option.why.strip() for option in question.options), question.ask


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_right_options_length_gives_nothing_away(lesson):
    questions = load_quiz(QUIZZES / f"{lesson}.toml")
    for question in questions:
        right, wrong = lengths(question)
        assert min(wrong) - SLACK <= right <= max(wrong) + SLACK, question.ask
    assert sum(right > max(wrong) for right, wrong in map(lengths, questions)) <= 1
    assert sum(right < min(wrong) for right, wrong in map(lengths, questions)) <= 1


def test_the_right_options_place_gives_nothing_away():
    places = Counter(
        [option.right for option in question.options].index(True)
        for lesson in LESSONS
        for question in load_quiz(QUIZZES / f"{lesson}.toml")
    )
    assert len(places) >= 3
    assert max(places.values()) <= places.total() / 2


@pytest.fixture
def quiz_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "quizzes").mkdir()
    return tmp_path / "quizzes" / "sample.toml"


def test_an_explanation_is_folded_under_its_option(quiz_file, outputs):
    quiz_file.write_text(SAMPLE, encoding="utf-8-sig", newline="\r\n")
    looplab.quiz("sample")
    html = outputs[0]["text/html"]
    assert "<code>&lt;b&gt;</code>" in html
    assert "No</summary><p><b>✓ Right.</b> It is escaped." in html
    assert "Yes</summary><p><b>✗ Not quite.</b> It stays text." in html


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [(", right = true", "", "Exactly one"), ("why", "because", "because"), ("]]", "]", "line 2")],
)
def test_a_faulty_file_is_named_with_its_fault(quiz_file, old, new, cause):
    quiz_file.write_text(SAMPLE.replace(old, new), encoding="utf-8")
    with pytest.raises(ValueError, match=f"sample.toml.*{cause}"):
        load_quiz(quiz_file)
