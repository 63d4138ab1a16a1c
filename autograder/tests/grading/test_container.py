"""`grade` as root where the kernel has no Landlock, as in Docker on a Mac or Windows."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from support.submissions import EXERCISE, UNIT, Draft, hand_in
from support.system import LIBRARIES, WITHOUT_LANDLOCK, needs_confinement, runtime_for_any_user
from support.term import configure, exported, keep_exercises

import loopgrader
import looplab
from loopgrader.confinement.unprivileged import USER
from loopgrader.content import CONTENT
from loopgrader.coursedir import Course

pytestmark = [needs_confinement, pytest.mark.long, pytest.mark.own_servers]

GRADE = """
from loopgrader.confinement import unprivileged
unprivileged._MARKS_OF_A_CONTAINER = ["/"]
from loopgrader.cli import run
run()
"""
# It spoils its own answer unless each of these is denied and its own folder works.
ATTEMPTS = """
import fractions, os, socket
def is_denied(attempt, *arguments):
    try:
        attempt(*arguments)
    except PermissionError:
        return True
open("own.txt", "w").close()
if not (
    os.getuid() == {user}
    and all(is_denied(open, path) for path in {private})
    and is_denied(open, "{root}/gradebook.db", "ab")
    and is_denied(socket.socket)
):
    del get_population
"""


@pytest.fixture
def container(course):
    """A folder that every user can enter, with a Python, our code and a course in it."""
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch)
        top.chmod(0o755)
        runtime_for_any_user(top / "runtime")
        for package in (loopgrader, looplab):
            shutil.copytree(package.__path__[0], top / "kit" / package.__name__)
        shutil.copytree(CONTENT, top / "kit/loopgrader/_course", dirs_exist_ok=True)
        keep_exercises(course, EXERCISE)
        shutil.copytree(course.root, top / "course").chmod(0o755)
        yield Course.open(top / "course")


def grade(course):
    top = course.root.parent
    python = top / "runtime/bin/python"
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_LANDLOCK, python, "-c", GRADE, "grade", UNIT],
        cwd=course.root,
        env={"PATH": os.defpath, "PYTHONPATH": f"{top / 'kit'}:{LIBRARIES}", "LANG": "C.UTF-8"},
        capture_output=True,
        encoding="utf-8",
    )
    return done.returncode, done.stderr


@pytest.mark.slow
def test_a_submission_is_shut_out_of_the_course_and_the_solutions(container):
    installed = container.root.parent / f"kit/loopgrader/_course/exercises/{EXERCISE}/hidden.py"
    private = list(map(str, [container.secret_file, container.hidden_checks(EXERCISE), installed]))
    attempts = ATTEMPTS.format(user=USER, private=private, root=container.root)
    hand_in(container, "ana", Draft(container).wrap("tool_answer", after=attempts))
    status, log = grade(container)
    assert status == 0 and f"Other users can no longer enter {container.root}." in log
    assert exported(container) == {"ana": ("graded", 10)}


def test_a_folder_that_ignores_owners_stops_the_run(container):
    """Such a folder treats whoever asks as its owner. The gradebook is not in its usual place."""
    hand_in(container, "ana", Draft(container))
    gradebook = (container.root / "gradebook.db").rename(container.root / "marks.db")
    configure(container, 'c.CourseDirectory.db_url = "sqlite:///marks.db"')
    for path in (container.root, *container.root.rglob("*")):
        os.chown(path, USER, USER)
    before = gradebook.read_bytes()
    status, log = grade(container)
    assert status == 1 and "probe could read hidden/secret, write marks.db" in log
    assert gradebook.read_bytes() == before
    assert not container.autograded("ana", UNIT).exists()
