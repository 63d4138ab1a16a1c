"""`release`, `new` and `upgrade` are all or nothing, wherever they are killed."""

import os
import shutil
import sqlite3
import time
from contextlib import closing

import pytest
from support.downloads import snapshot
from support.submissions import EXERCISE, UNIT, start
from support.term import edit, mark, succeed

from loopgrader import journal
from loopgrader.building.given import Given, marks_in
from loopgrader.coursedir import Course

SECOND = '{ id = "03_inspect_flow", lesson = "01_first_agent"'


def state(root):
    """A backup is of no consequence, nor is SQLite's own journal."""
    with closing(sqlite3.connect(root / "gradebook.db")) as database:
        rows = sorted(database.iterdump())
    skipped = ("gradebook.db", "backups", ".upgrading")
    found = {n: held for n, held in snapshot(root).items() if not n.startswith(skipped)}
    return rows, {name: held[0] for name, held in found.items() if held is not True}


def split_and_reweight(course):
    mark(course, "ana", "count", "03_inspect_flow", manual_score=1)
    week = (
        f']\n[assignments.week2]\ntitle = "Two"\nlessons = []\nexercises = [{SECOND}, points = 20'
    )
    edit(course.root / "course.toml", f", {SECOND}", week)
    return ["release"]


def add_an_exercise(course):
    return ["new", "15_mine", "--assignment", UNIT]


def take_in_a_fix(course):
    """The course was given another wording of a statement and of a lesson."""
    shutil.rmtree(course.root / "autograded")
    with course.gradebook() as gradebook:
        for student in ("ana", "ben"):
            gradebook.remove_submission(UNIT, student)
    older = {
        f"exercises/{EXERCISE}/{EXERCISE}.ipynb": course.source(UNIT) / f"{EXERCISE}.ipynb",
        "lessons/01_first_agent.ipynb": course.root / "lessons/01_first_agent.ipynb",
    }
    with journal.journalled(course.root) as changes:
        for key, path in older.items():
            edit(path, '"# ', '"# Old ')
            Given(course).add(changes, {key: marks_in(key, path.read_bytes())})
    succeed(course, "release")
    return ["upgrade"]


@pytest.mark.parametrize("prepare", [split_and_reweight, add_an_exercise, take_in_a_fix])
def test_the_directory_at_every_step_opens_as_before_or_as_after(
    graded, prepare, tmp_path, monkeypatch
):
    """A kill leaves what is on the disk at that moment, so a copy stands for it."""
    command, copies = prepare(graded), []

    def link_or_copy(source, target):
        in_place = source.endswith(("log", ".db", "-journal"))
        (shutil.copy if in_place else os.link)(source, target)

    def copying_first(step):
        def run(*arguments, **keywords):
            copy = tmp_path / f"killed{len(copies)}"
            copies.append(shutil.copytree(graded.root, copy, copy_function=link_or_copy))
            return step(*arguments, **keywords)

        return run

    for unused in graded.root.glob("*/unit2"):
        shutil.rmtree(unused)
    before = state(graded.root)
    with monkeypatch.context() as patch:
        patch.setattr(journal.Journal, "_log", copying_first(journal.Journal._log))
        patch.setattr(journal, "_replace", copying_first(journal._replace))
        patch.setattr(journal, "_forget", copying_first(journal._forget))
        succeed(graded, *command)
    after = state(graded.root)
    assert before != after
    opened = [state(Course.open(copy).root) for copy in copies]
    assert opened == [before] * (len(copies) - 1) + [after]


def test_an_edit_made_after_the_kill_is_not_taken_back(small):
    path = small.root / "handout.md"
    original = path.read_bytes()
    journal.Journal(small.root).write(path, b"The command's")
    path.write_bytes(b"The instructor's")
    Course.open(small.root)
    assert path.read_bytes() == b"The instructor's"
    assert [kept.read_bytes() for kept in small.root.glob("set_aside/*/*")] == [original]


@pytest.mark.slow
def test_a_real_kill(graded):
    split_and_reweight(graded)
    before, process = state(graded.root), start(graded, "loopgrader", "release")
    while not graded.submitted("ana", "week2").exists() and process.poll() is None:
        time.sleep(0.001)
    process.kill()
    process.communicate()
    Course.open(graded.root)
    is_undone = state(graded.root) == before
    assert ("Moved" in succeed(graded, "release")) == is_undone
    with graded.gradebook() as gradebook:
        assert gradebook.find_grade("count", "03_inspect_flow", "week2", "ana").manual_score == 2
