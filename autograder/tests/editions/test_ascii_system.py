"""The Spanish edition, where neither the console nor files default to UTF-8."""

import os
import subprocess
import sys
import zipfile

import pytest
from support.graded import FIRST, hand_in

from loopgrader.scores import load_scores
from looplab.errors import UserError

ASCII_SYSTEM = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
# One process, since each costs seconds of imports.
COMMANDS = """
import os, zipfile
from loopgrader.cli import app
from looplab.__main__ import main

app(["init", "course", "--edition", "es"], standalone_mode=False)
os.chdir("course")
app(["handout", "../handout.zip"], standalone_mode=False)
zipfile.ZipFile("../handout.zip").extractall("../workspace")
os.chdir("../workspace")
main([])
"""


def test_a_course_and_its_handout_keep_their_accents(spanish_course, tmp_path):
    ended = subprocess.run(
        [sys.executable, "-c", COMMANDS],
        cwd=tmp_path,
        env={**os.environ, **ASCII_SYSTEM},
        capture_output=True,
        check=False,
    )
    assert ended.returncode == 0, ended.stderr
    assert b"Sin empezar" in ended.stdout
    with zipfile.ZipFile(tmp_path / "handout.zip") as handout:
        assert "conexión" in handout.read("README.md").decode()
        for name in ("course.toml", "start.ipynb", "lessons/01_first_agent.ipynb"):
            assert (tmp_path / "workspace" / name).read_bytes() == (
                spanish_course.root / name
            ).read_bytes()


@pytest.mark.parametrize("system", [ASCII_SYSTEM, {"PYTHONIOENCODING": "cp1252"}])
def test_a_student_with_any_name_is_graded(course, system):
    hand_in(course, "josé_李", FIRST)
    command = [sys.executable, "-m", "loopgrader", "grade", "unit1", "--unconfined"]
    ended = subprocess.run(
        command, cwd=course.root, env={**os.environ, **system}, capture_output=True, check=False
    )
    assert ended.returncode == 0, ended.stderr
    assert load_scores(course, "unit1")["josé_李"].score == 10


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such a name.")
def test_a_folder_name_that_is_not_utf8_is_named(course):
    course.submitted(os.fsdecode(b"jos\xe9"), "unit1").mkdir(parents=True)
    with pytest.raises(UserError, match=r"submitted/jos\? is not UTF-8"):
        course.students_with_work("unit1")
