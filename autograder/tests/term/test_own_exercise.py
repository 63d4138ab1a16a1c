"""`loopgrader new`."""

import shutil
import zipfile

import nbformat
import pytest
from support.downloads import snapshot
from support.submissions import GRADE, UNIT, grade, hand_in
from support.term import keep_exercises, refused, succeed

from loopgrader.building.answers import answered, parse_answers
from loopgrader.building.authoring import _with_entry
from loopgrader.coursedir import Course

NEW = "15_budget"


@pytest.mark.parametrize("edition", ["en", pytest.param("es", marks=pytest.mark.slow)])
def test_it_passes_verify_grades_and_keeps_its_answers_from_students(request, tmp_path, edition):
    if edition == "en":
        course = request.getfixturevalue("graded")
    else:
        root = shutil.copytree(request.getfixturevalue("spanish_course").root, tmp_path / "es")
        course = keep_exercises(Course.open(root))
    succeed(course, "new", NEW, "--assignment", UNIT, "--lesson", "02_output_anatomy")
    course = Course.open(course.root)
    assert "known answers 3" in succeed(course, "verify", NEW, *GRADE[2:])
    succeed(course, "handout", "out.zip")
    with zipfile.ZipFile(course.root / "out.zip") as archive:
        sent = b"".join(map(archive.read, archive.namelist()))
    assert (b"presupuesto de tokens" in sent) == (edition == "es")
    assert not [text for text in (b"counts_down", b"any_run", b"> budget") if text in sent]
    if edition == "en":
        known = parse_answers((course.root / f"hidden/answers/{NEW}.py").read_text("utf-8"))
        folders = course.release(UNIT), course.source(UNIT)
        notebooks = [nbformat.read(folder / f"{NEW}.ipynb", 4) for folder in folders]
        hand_in(course, "ana", nbformat.writes(answered(*notebooks, known[1])).encode(), "a.ipynb")
        scores = grade(course)[1]
        assert [(s.score, s.max_score) for s in scores.values()] == [(23, 30), (8, 30)]


def test_what_cannot_be_added_changes_nothing(small):
    (small.root / "hidden" / "15_old.py").touch()
    before = snapshot(small.root)
    for arguments, cause in [
        (["My Exercise", "--assignment", UNIT], "Try my_exercise."),
        (["../up", "--assignment", UNIT], "An id has"),
        (["02_many_tools", "--assignment", UNIT], "has 02_many_tools already"),
        (["15_old", "--assignment", UNIT], "hidden/15_old.py exists"),
        ([NEW, "--assignment", "week9"], "Choose from: unit1"),
        ([NEW, "--assignment", UNIT, "--lesson", "01_first"], "names 01_first"),
    ]:
        assert cause in refused(small, "new", *arguments)
        assert snapshot(small.root) == before


@pytest.mark.parametrize(
    ("exercises", "after"),
    [
        ("exercises = []  # mine\n", 'exercises = [{ id = "b", lesson = "l" }]  # mine\n'),
        (
            'exercises = [\r\n  { id = "a" },  # mine\r\n]\r\n',
            'exercises = [\r\n  { id = "a" },  # mine\r\n  { id = "b", lesson = "l" },\r\n]\r\n',
        ),
        (
            '[[assignments.u.exercises]]\nid = "a"\n',
            '[[assignments.u.exercises]]\nid = "a"\n'
            '[[assignments.u.exercises]]\nid = "b"\nlesson = "l"\n',
        ),
    ],
)
def test_course_toml_keeps_its_comments_and_layout(exercises, after):
    head = "[assignments.u]" + ("\r\n" if "\r" in exercises else "\n")
    saved = (head + exercises).encode("utf-8-sig")
    assert _with_entry(saved, "u", {"id": "b", "lesson": "l"}).decode() == head + after
