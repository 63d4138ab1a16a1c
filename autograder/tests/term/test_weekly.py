"""A student who gets the course a week at a time."""

import shutil
import zipfile

import pytest
from support.submissions import EXERCISE, FILE, UNIT, Draft
from support.term import succeed

from loopgrader.coursedir import Course
from looplab.__main__ import main
from looplab.i18n import in_edition

WEEKS = """
points = 10
[assignments.week1]
title = "One"
lessons = ["01_first_agent"]
exercises = [{ id = "01_one_tool", lesson = "01_first_agent", points = 7 }]
[assignments.reading]
title = "No exercise"
lessons = ["02_output_anatomy"]
exercises = []
[assignments.week2]
title = "Two"
lessons = ["03_internal_loop"]
exercises = [{ id = "03_inspect_flow", lesson = "03_internal_loop" }]
"""


def looplab(capsys, *arguments):
    with in_edition("en"):
        code = main(list(map(str, arguments)))
    output = capsys.readouterr().out
    assert code == 0, output
    return output


def handout(course, unit, tmp_path):
    succeed(course, "handout", tmp_path / f"{unit}.zip", "--assignment", unit)
    return tmp_path / f"{unit}.zip"


@pytest.mark.parametrize(
    ("edition", "done"), [("en", "Done"), pytest.param("es", "Hecho", marks=pytest.mark.slow)]
)
def test_the_start_page_update_and_pack(request, tmp_path, monkeypatch, capsys, edition, done):
    whole = request.getfixturevalue("pristine_course" if edition == "en" else "spanish_course")
    course = Course.open(shutil.copytree(whole.root, tmp_path / "course"))
    (course.root / "course.toml").write_text(WEEKS, encoding="utf-8")
    with zipfile.ZipFile(handout(course, "week1", tmp_path)) as archive:
        archive.extractall(home := tmp_path / "home")
    course = Course.open(course.root)
    monkeypatch.chdir(home)
    assert "week2" not in looplab(capsys)
    assert [path.stem for path in home.glob("lessons/*.ipynb")] == ["01_first_agent"]
    assert f"](../week1/{FILE})" in (home / "lessons/01_first_agent.ipynb").read_text("utf-8")

    (home / "week1" / FILE).write_bytes(bytes(Draft(course)))
    looplab(capsys, "update", handout(course, "week2", tmp_path))
    page = looplab(capsys)
    assert "week2: Two" in page and f"{done} · 4.2\u00a0/\u00a04.2" in page
    assert "reading: No exercise" in page
    assert len(list(home.glob("lessons/*.ipynb"))) == 3
    looplab(capsys, "pack")
    assert [path.name for path in (home / "hand_in").iterdir()] == ["week1.zip"]


def test_answers_follow_a_unit_that_is_split_after_it_went_out(
    small, tmp_path, monkeypatch, capsys
):
    with zipfile.ZipFile(handout(small, UNIT, tmp_path)) as archive:
        archive.extractall(home := tmp_path / "home")
    monkeypatch.chdir(home)
    looplab(capsys)
    (home / UNIT / FILE).write_bytes(bytes(Draft(small).add("my_own = 1")))
    (small.root / "course.toml").write_text(WEEKS, encoding="utf-8")
    looplab(capsys, "update", handout(small, "week1", tmp_path))
    assert "my_own = 1" in (home / "week1" / f"{EXERCISE}.ipynb").read_text(encoding="utf-8")
    assert not (home / UNIT / FILE).exists()
