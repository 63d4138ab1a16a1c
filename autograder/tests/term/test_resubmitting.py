"""Later attempts, and what comes along with a notebook."""

import json
import zipfile

import pytest
from support.damage import AGENT, HELPER, USES_HELPER, from_colab
from support.downloads import moodle, saved_zip, zipped
from support.submissions import EXERCISE, FILE, GRADE, UNIT, Draft, hand_in
from support.term import exported, succeed

from loopgrader.building.handout import student_files
from loopgrader.building.init import write_missing
from loopgrader.submissions.recogniser import Recogniser
from looplab.notebooks.reader import parse_notebook
from looplab.workspace.folder import Workspace
from looplab.workspace.packing import pack

SECOND = "03_inspect_flow"


def upload(course, day, files):
    download = saved_zip(course.root.parent / "d.zip", files, when=(2026, 12, day, 9, 0, 0))
    return succeed(course, "import", UNIT, download)


def attempt(first, second):
    return {moodle(101, FILE): bytes(first), moodle(101, f"{SECOND}.ipynb"): bytes(second)}


@pytest.mark.parametrize("days", [(1, 2), (2, 1)])
def test_a_starter_never_displaces_an_answer(small, days):
    attempts = {
        1: attempt(Draft(small), Draft(small, None, SECOND)),
        2: attempt(Draft(small, None).add("print('opened')"), Draft(small, exercise=SECOND)),
    }
    for day in days:
        upload(small, day, attempts[day])
    succeed(small, *GRADE)
    assert exported(small) == {"101": ("graded", 20)}


def test_a_starter_does_not_displace_work_that_was_put_there_by_hand(small):
    path = hand_in(small, "101", Draft(small))
    upload(small, 1, {moodle(101, FILE): bytes(Draft(small, None))})
    assert path.read_bytes() == bytes(Draft(small))


def test_a_late_starter_does_not_make_the_answer_late(small):
    for day, draft in ((1, Draft(small)), (9, Draft(small, None))):
        upload(small, day, {f"ana/{FILE}": bytes(draft), "ana/timestamp.txt": f"2030-03-0{day}"})
    assert (
        (small.submitted("ana", UNIT) / "timestamp.txt").read_text("utf-8").startswith("2030-03-01")
    )


@pytest.mark.parametrize(
    ("change", "is_untouched"),
    [
        (from_colab, True),
        (lambda d: d.strip(), True),
        (lambda d: d.add("x = 1").add("My notes", kind="markdown"), True),
        (lambda d: d.wrap("tool_answer", "import os  # Later.", "print(os)"), True),
        (lambda d: d.write("agent_answer", "").copy("tool_answer"), True),
        (lambda d: d.add(AGENT), False),
        (lambda d: d.add("from helper import build_agent"), False),
        (lambda d: d.write("agent_answer", "def build_agnet(model): return 1"), False),
        (lambda d: d.write("agent_answer", "def build_agent(model:"), False),
    ],
    ids=range(9),
)
def test_untouched_means_that_it_holds_no_answer(small_pristine, change, is_untouched):
    notebook = parse_notebook(bytes(change(Draft(small_pristine, None))))
    assert Recogniser(small_pristine).is_untouched(notebook, EXERCISE) == is_untouched


def test_every_starter_is_untouched(pristine_course):
    recogniser = Recogniser(pristine_course)
    for exercise in pristine_course.syllabus.exercises:
        starter, solved = (
            Draft(pristine_course, None, exercise),
            Draft(pristine_course, exercise=exercise),
        )
        assert recogniser.is_untouched(parse_notebook(bytes(starter.strip())), exercise)
        assert not recogniser.is_untouched(parse_notebook(bytes(solved)), exercise)


def test_a_drop_is_listed_with_the_name_even_if_the_total_rises(small):
    upload(small, 1, attempt(Draft(small), Draft(small, None, SECOND)))
    assert "Lower than before" not in succeed(small, *GRADE)
    upload(small, 2, attempt(Draft(small).undo("final_answer"), Draft(small, exercise=SECOND)))
    drop = f"Lower than before:\n  101 (Sample One): {EXERCISE} from 10 to 8; the total is now 18"
    assert drop in succeed(small, *GRADE)


def test_an_imported_pdf_leaves_the_missing_exercise_in_doubt(small):
    upload(small, 1, {moodle(101, "Exercise 3.pdf"): b"%PDF"})
    upload(small, 2, {moodle(101, FILE): bytes(Draft(small))})
    assert "Exercise 3.pdf could not be used" in succeed(small, *GRADE)
    assert exported(small) == {"101": ("unreadable", None)}


def test_pack_and_import_carry_a_students_module(small, tmp_path):
    home = tmp_path / "home"
    write_missing(home, student_files(small, [UNIT]))
    own = {
        FILE: bytes(Draft(small).write("agent_answer", USES_HELPER)),
        "helper.py": f"open('data/words.txt')\n{HELPER}".encode(),
        "data/words.txt": b"a",
        "diary.txt": b"private",
    }
    (home / UNIT / FILE).unlink()
    write_missing(home / UNIT, own)
    (parcel,) = pack(Workspace(home, small.syllabus))
    names = zipfile.ZipFile(parcel.path).namelist()
    assert names == [FILE, f"{SECOND}.ipynb", "data/words.txt", "helper.py"]
    upload(small, 1, {moodle(101, "unit1.zip"): parcel.path.read_bytes()})
    succeed(small, *GRADE)
    assert exported(small) == {"101": ("graded", 10)}
    upload(small, 2, {moodle(101, "helper.py"): HELPER.replace("[tool]", "[]")})
    assert exported(small) == {"101": ("work_changed", None)}


@pytest.mark.parametrize(
    "prefix",
    [
        "sample_101_5550_",
        "Sample One_101_assignsubmission_file_",
        "unit1_101_attempt_2026-12-14-09-05-00_",
        "101/work/",
    ],
)
def test_a_loose_module_keeps_its_own_name(small, prefix):
    draft = Draft(small).write("agent_answer", USES_HELPER)
    upload(small, 1, {f"{prefix}a.ipynb": bytes(draft), f"{prefix}helper-1.py": HELPER})
    assert (small.submitted("101", UNIT) / "helper.py").read_text("utf-8") == HELPER


def test_a_students_file_cannot_pass_for_the_platforms(small):
    draft = Draft(small).add("'timestamp.txt', 'Receipt.json', 'submission_secret.txt'")
    own = dict.fromkeys(["timestamp.txt", "Receipt.json", "submission_secret.txt"], "2000-01-01")
    upload(small, 1, {moodle(101, "w.zip"): zipped({FILE: bytes(draft), **own})})
    assert sorted(p.name for p in small.submitted("101", UNIT).iterdir()) == [FILE, "receipt.json"]


@pytest.mark.parametrize(
    ("entries", "ids"),
    [
        (["team_1_4101_9001_x.ipynb"], ["4101"]),
        (["team_1_4101_9001_x.ipynb", "team_2_4102_9002_x.ipynb"], ["4101", "4102"]),
        (["team_1_LATE_4101_9001_x.ipynb", "team_2_4102_text.html"], ["4101", "4102"]),
        (["lab_2_team_14_4101_9001_3_x.ipynb"], ["4101"]),
        (["cs_101_412345_98765432_x.ipynb", "b_412399_98765001_x.ipynb"], ["412345", "412399"]),
        (["a_4101_9001_20261214_x.ipynb", "b_4102_9002_x.ipynb"], ["4101", "4102"]),
        (["a_7_8_10_x.ipynb"], ["7"]),
    ],
)
def test_a_number_in_a_canvas_name_is_not_taken_for_the_id(small, entries, ids):
    upload(small, 1, dict.fromkeys(entries, bytes(Draft(small))))
    assert small.students_with_work(UNIT) == ids


def test_a_large_or_old_notebook_is_graded(small):
    lists, lines, old = Draft(small), Draft(small), Draft(small)
    stream = {"output_type": "stream", "name": "stdout"}
    lists.cell("try")["outputs"] = [{**stream, "text": [f"{[[1], {}] * 500}\n"] * 3200}]
    lines.cell("try")["outputs"] = [{**stream, "text": ["a line of print\n"] * 3_400_000}]
    cells = [
        {"cell_type": c["cell_type"], "metadata": c["metadata"]}
        | {"input" if c["cell_type"] == "code" else "source": c["source"]}
        for c in old.cells
    ]
    files = {
        "lists": bytes(lists),
        "lines": bytes(lines),
        "old": json.dumps({"nbformat": 3, "metadata": {}, "worksheets": [{"cells": cells}]}),
    }
    assert len(files["lists"]) > 14e6 and len(files["lines"]) > 70e6
    upload(small, 1, {f"{student}/a.ipynb": data for student, data in files.items()})
    succeed(small, *GRADE)
    assert exported(small) == dict.fromkeys(files, ("graded", 10))
