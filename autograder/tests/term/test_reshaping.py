"""Splitting, joining and reweighting by editing `course.toml`, once grading has begun."""

import csv
import json
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest
from support.downloads import snapshot
from support.submissions import EXERCISE, FILE, GRADE, UNIT, Draft, grade, hand_in
from support.term import edit, mark, refused, set_due, succeed, use_late_plugin

from loopgrader.coursedir import Course
from loopgrader.scores import load_scores

SECOND = "03_inspect_flow"


def _id(exercise):
    return f'"{exercise}"' if isinstance(exercise, str) else '"{}", points = {}'.format(*exercise)


def arrange(course, top="points = 10", **units):
    """An exercise is its id, or its id and its points."""
    lines = [top]
    for unit, exercises in units.items():
        entries = ", ".join(
            f'{{ lesson = "01_first_agent", id = {one} }}' for one in map(_id, exercises)
        )
        lines += [
            f"[assignments.{unit}]",
            'title = "T"',
            "lessons = []",
            f"exercises = [{entries}]",
        ]
    (course.root / "course.toml").write_text("\n".join(lines), encoding="utf-8")
    return Course.open(course.root)


def standings(course, unit):
    return {
        name: s.status if s.score is None else s.score
        for name, s in load_scores(course, unit).items()
    }


def files(course):
    return {name: held[0] for name, held in snapshot(course.root).items() if held is not True}


def test_work_marks_and_penalties_follow_a_split_and_come_back(graded):
    use_late_plugin(graded)
    set_due(graded, datetime(2030, 3, 2))
    mark(graded, "ana", "count", SECOND, manual_score=1)
    with graded.gradebook() as gradebook:
        gradebook.find_comment("count_answer", SECOND, UNIT, "ana").manual_comment = "Neat."
        gradebook.db.commit()
    handed_in = (graded.submitted("ana", UNIT) / f"{SECOND}.ipynb").read_bytes()
    assert standings(graded, UNIT) == {"ana": 17, "ben": 7}

    split = arrange(graded, week1=[EXERCISE], week2=[SECOND])
    output = succeed(split, "release", "week2")
    assert "So did the deadline" in output and "backups/gradebook-" in output
    assert standings(split, "week1") == {"ana": 9, "ben": 7}
    assert standings(split, "week2") == {"ana": 8, "ben": "no_submission"}
    assert (split.submitted("ana", "week2") / f"{SECOND}.ipynb").read_bytes() == handed_in
    assert not split.release(UNIT).exists() and not (split.source(UNIT) / FILE).exists()

    joined = arrange(graded, week1=[SECOND, EXERCISE])
    succeed(joined, "release")
    scores = grade(joined, "week1")[1]
    assert {name: score.score for name, score in scores.items()} == {"ana": 17, "ben": 7}
    assert scores["ana"].exercises[SECOND].comments == {"count_answer": "Neat."}


def test_the_terms_and_an_extension_follow_a_split_and_are_backed_up(graded):
    succeed(graded, "due", UNIT, "2030-02-27 12:00 UTC", "--per-day", "10", "--grace", "15")
    succeed(graded, "due", UNIT, "2030-03-01 12:00", "--student", "ana")
    before = standings(graded, UNIT)
    assert before["ana"] == 18

    split = arrange(graded, week1=[EXERCISE], week2=[SECOND])
    succeed(split, "release")
    assert standings(split, "week1") == {"ana": 9, "ben": before["ben"]}
    assert standings(split, "week2")["ana"] == 9
    assert "15 minutes of grace, late work loses 10%" in succeed(split, "due", "week2")
    (backup,) = split.root.glob("backups/*.db")
    with closing(sqlite3.connect(backup)) as copy:
        assert list(copy.execute("select grace, per_day from loopgrader_deadline")) == [(15, 10)]


def test_two_assignments_swap_exercises_with_the_files_that_they_use(graded):
    hand_in(graded, "ana", Draft(graded, exercise=SECOND).add("import helper"), f"{SECOND}.ipynb")
    hand_in(graded, "ana", b"x = 1", "helper.py")
    hand_in(graded, "cai", b"{ cut short", f"{SECOND}.ipynb")
    succeed(arrange(graded, unit1=[EXERCISE], week2=[SECOND]), "release")
    swapped = arrange(graded, unit1=[SECOND], week2=[EXERCISE])
    succeed(swapped, "release")
    assert [p.parent.name for p in swapped.root.glob("submitted/ana/*/helper.py")] == [UNIT]
    assert standings(swapped, "week2")["ben"] == 8
    assert (swapped.submitted("cai", UNIT) / f"{SECOND}.ipynb").read_bytes() == b"{ cut short"


@pytest.mark.parametrize("cause", ["differ. Take away", "is late for one of the two"])
def test_a_move_that_would_lose_work_or_a_penalty_is_refused(graded, cause):
    succeed(arrange(graded, unit1=[EXERCISE, SECOND], week2=[]), "release")
    hand_in(graded, "ana", Draft(graded, None, SECOND), f"{SECOND}.ipynb", "week2")
    if "late" in cause:
        set_due(graded, datetime(2030, 3, 2))
    arrange(graded, unit1=[EXERCISE], week2=[SECOND])
    before = files(graded)
    assert cause in refused(graded, "release")
    assert files(graded) == before


def test_source_that_was_moved_by_hand_takes_the_marks_along_too(graded):
    mark(graded, "ben", "final", manual_score=1)
    shutil.move(graded.source(UNIT), graded.source("renamed"))
    renamed = arrange(graded, renamed=[EXERCISE, SECOND])
    succeed(renamed, "release")
    assert standings(renamed, "renamed") == {"ana": 20, "ben": 9}


def test_points_scale_the_checks_and_the_manual_scores(graded):
    mark(graded, "ben", "final", manual_score=0.5, extra_credit=1)
    source = graded.visible_checks(EXERCISE).read_bytes()
    weighted = arrange(graded, "points = 5", unit1=[(EXERCISE, 7), SECOND])
    assert f"loopgrader grade {UNIT}" in succeed(weighted, "release")
    assert standings(weighted, UNIT)["ana"] == "checks_changed"
    succeed(weighted, *GRADE)
    succeed(weighted, "export", UNIT, "-o", "grades.csv")
    rows = csv.DictReader((graded.root / "grades.csv").read_text(encoding="utf-8").splitlines())
    assert [(row["score"], row["max_score"]) for row in rows] == [("12", "12"), ("6.65", "12")]
    released = json.loads((graded.release(UNIT) / FILE).read_bytes())
    assert "worth 7 points" in "".join(released["cells"][1]["source"])

    succeed(arrange(graded, unit1=[EXERCISE, SECOND]), "release")
    assert graded.visible_checks(EXERCISE).read_bytes() == source
    with graded.gradebook() as gradebook:
        marked = gradebook.find_grade("final", EXERCISE, UNIT, "ben")
        assert (marked.manual_score, marked.extra_credit, marked.max_score) == (0.5, 1, 1)
    assert len(list(graded.root.glob("backups/*.db"))) == 2


@pytest.mark.slow
def test_a_scaled_score_for_an_earlier_file_still_waits_to_be_confirmed(graded):
    mark(graded, "ben", "final", manual_score=0.5)
    hand_in(graded, "ben", Draft(graded))
    assert grade(graded)[1]["ben"].status == "manual_score_outdated"
    weighted = arrange(graded, unit1=[(EXERCISE, 20), SECOND])
    succeed(weighted, "release")
    assert grade(weighted)[1]["ben"].status == "manual_score_outdated"


def test_an_exercise_that_the_directory_never_had_comes_from_the_installation(small):
    for path in small.root.rglob("*06_no_tools*"):
        path.unlink()
    shutil.rmtree(small.root / ".loopgrader")
    grown = arrange(small, unit1=[EXERCISE, SECOND], week2=["06_no_tools"])
    assert "Added from the installed course:\n  06_no_tools" in succeed(grown, "release")
    assert (grown.release("week2") / "06_no_tools.ipynb").is_file()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('agent" }', 'agent", point = 20 }', "unknown key `point`. Did you mean points?"),
        ('agent" }', 'agent", points = -1 }', "01_one_tool needs `points`"),
        ('agent" }', 'agent", points = 7,5 }', "points = 7,5"),
        ("lessons = []", "lessons = []\npoints = 5", "[assignments.unit1] has the unknown key"),
        ("lessons = []", 'lessons = "01_first_agent"', "needs `lessons` such as"),
        ("lessons = []", 'lessons = ["01_first_agent.ipynb"]', "Did you mean 01_first_agent?"),
        ("exercises", "excercises", "has the keys title, lessons, excercises"),
        ("exercises = [", 'exercises = ["02_many_tools", ', "needs an `id`, as in"),
        ("01_one_tool", "01_One_tool", "Did you mean 01_one_tool?"),
        (SECOND, EXERCISE, "listed twice"),
        ("assignments.", "assignment.", "such as [assignments.week1]"),
        ("unit1", "lessons", "cannot name a folder"),
        ("unit1", "week1.5", "[assignments.week1] needs"),
        ('"Unit"', "“Unit”", "title = “Unit”"),
        ("points = 10", 'points = 10\nedition = "es"', 'must say edition = "en"'),
    ],
)
def test_a_slip_in_course_toml_is_named(small_pristine, tmp_path, old, new, cause):
    for name in ("course.toml", "loopgrader.toml", "nbgrader_config.py", "gradebook.db"):
        shutil.copy(small_pristine.root / name, tmp_path)
    for name in ("hidden", ".loopgrader"):
        shutil.copytree(small_pristine.root / name, tmp_path / name)
    (tmp_path / "lessons").symlink_to(small_pristine.root / "lessons")
    edit(tmp_path / "course.toml", old, new)
    assert cause in refused(Course.open(tmp_path), "release")
