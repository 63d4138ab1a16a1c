"""A score follows from the work, the checks, manual scores, dates and policy as they are now."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from support.damage import AGENT
from support.graded import Page
from support.submissions import EXERCISE, FILE, GRADE, UNIT, Draft, grade, hand_in, start
from support.term import (
    configure,
    edit,
    exported,
    mark,
    refused,
    set_due,
    source_cells,
    succeed,
    use_late_plugin,
)

from loopgrader.coursedir import Course
from loopgrader.scores import load_scores

ZERO = 'c.LateSubmissionPlugin.penalty_method = "zero"'
SECOND = "03_inspect_flow"


@pytest.fixture
def user_config(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path))
    return tmp_path / "nbgrader_config.py"


def test_a_manual_score_does_not_undo_a_late_penalty(graded):
    configure(graded, ZERO)
    set_due(graded, "2030-03-01 12:00:00 UTC")
    succeed(graded, *GRADE)
    mark(graded, "ben", "final", manual_score=1)
    mark(graded, "ana", "tool", extra_credit=2)
    assert exported(graded) == {"ana": ("graded", 0), "ben": ("graded", 0)}
    assert "Lower than before" not in succeed(graded, *GRADE)


def test_the_penalty_follows_the_date_the_time_and_the_plugin(graded):
    use_late_plugin(graded)
    set_due(graded, "2030-03-01 12:00:00 UTC")
    assert "Deadline used: 2030-03-01 12:00:00 UTC" in succeed(graded, *GRADE)
    assert exported(graded)["ana"] == ("graded", 18)
    set_due(graded, "2030-02-25 12:00:00 UTC")
    assert exported(graded)["ana"] == ("graded", 10)
    hand_in(graded, "ana", b"2030-02-27 11:00:00 UTC", "timestamp.txt")
    assert exported(graded)["ana"] == ("graded", 16)
    use_late_plugin(graded, points=2)
    assert load_scores(graded, UNIT)["ana"].score == 12
    set_due(graded, None)
    assert exported(graded)["ana"] == ("graded", 20)


def test_a_plugin_that_raises_is_named(graded):
    use_late_plugin(graded, points="per_day")
    set_due(graded, "2030-03-01 12:00:00 UTC")
    assert "late.py has a mistake. NameError" in refused(graded, "export", UNIT, "-o", "out.csv")


def test_the_users_own_settings_count(graded, user_config, tmp_path):
    set_due(graded, "2030-03-01 12:00:00 UTC")
    moved = shutil.move(graded.root / "gradebook.db", tmp_path / "elsewhere.db")
    user_config.write_text(f"{ZERO}\nc.CourseDirectory.db_url = {f'sqlite:///{moved}'!r}", "utf-8")
    assert exported(graded)["ana"] == ("graded", 0)
    assert not (graded.root / "gradebook.db").exists()
    user_config.write_text("c.X = (", "utf-8")
    assert f"{user_config} has a mistake" in refused(graded, "export", UNIT, "-o", "out.csv")


def test_nbgraders_folder_settings_count(user_config, tmp_path):
    user_config.write_text(
        'c.CourseDirectory.submitted_directory = "inbox"\n'
        'c.CourseDirectory.source_directory = "masters"\n'
        'c.CourseDirectory.directory_structure = "{nbgrader_step}/{assignment_id}/{student_id}"\n',
        "utf-8",
    )
    course = Course(tmp_path, "en")
    succeed(course, "init", "course")
    course = Course.open(tmp_path / "course")
    (tmp_path / "download/ana").mkdir(parents=True)
    (tmp_path / "download/ana" / FILE).write_bytes(bytes(Draft(course)))
    succeed(course, "import", UNIT, tmp_path / "download")
    succeed(course, *GRADE)
    succeed(course, "feedback", UNIT)
    assert exported(course) == {"ana": ("graded", 10)}
    for name in (f"inbox/unit1/ana/{FILE}", f"masters/unit1/{FILE}", "feedback/unit1/ana"):
        assert (course.root / name).exists()
    assert "can reach students" in refused(course, "export", UNIT, "-o", "inbox/grades.csv")


@pytest.mark.parametrize("name", ["Exercise 3.pdf", "scan.jpg", "tarea.docx", "mine.py"])
def test_a_file_that_may_be_the_missing_exercise_gives_a_status(graded, name):
    for student in ("ana", "ben"):
        hand_in(graded, student, b"?", name)
    assert exported(graded) == {"ana": ("graded", 20), "ben": ("work_changed", None)}
    assert name in succeed(graded, *GRADE)
    assert exported(graded) == {"ana": ("graded", 20), "ben": ("unreadable", None)}


def test_a_starter_does_not_hide_the_answers_in_a_file_that_was_not_asked_for(graded):
    hand_in(graded, "ben", Draft(graded, None, SECOND), f"{SECOND}.ipynb")
    hand_in(graded, "ben", b"?", "Report.PDF")
    assert grade(graded)[1]["ben"].status == "unreadable"
    edit(
        graded.root / "course.toml",
        "lessons = []",
        'lessons = []\nalso_handed_in = ["report*.pdf"]',
    )
    assert grade(Course.open(graded.root))[1]["ben"].score == 8


def test_two_exercises_in_one_notebook_are_no_zero(graded):
    both = Draft(graded)
    both.cells += Draft(graded, exercise=SECOND).strip().cells
    hand_in(graded, "ben", both)
    assert grade(graded)[1]["ben"].status == "unreadable"


def test_removed_work_has_no_score_unless_the_class_was_archived(graded):
    shutil.move(graded.submitted("ben", UNIT), graded.root / "ben")
    assert exported(graded) == {"ana": ("graded", 20), "ben": ("no_submission", None)}
    shutil.rmtree(graded.root / "submitted")
    assert exported(graded)["ana"] == ("graded", 20)


def test_export_replaces_no_file_of_the_course(graded):
    assert "is no CSV file" in refused(graded, "export", UNIT, "-o", "hidden/secret")


def test_hand_scores_for_an_empty_file_wait_when_the_good_one_comes(graded):
    hand_in(graded, "cam", b"")
    succeed(graded, *GRADE)
    for part in ("tool", "agent", "final", "hidden"):
        mark(graded, "cam", part, manual_score=1)
    assert exported(graded)["cam"] == ("graded", 4)
    hand_in(graded, "cam", Draft(graded))
    assert f"cam, {EXERCISE}: " in succeed(graded, *GRADE).partition("manual_score_outdated")[2]
    mark(graded, "cam", "tool")  # Resolve
    for part in ("agent", "final"):
        mark(graded, "cam", part, manual_score=None)
    succeed(graded, *GRADE, "--force")
    assert exported(graded)["cam"] == ("manual_score_outdated", None)
    mark(graded, "cam", "hidden", manual_score=3)
    assert exported(graded)["cam"] == ("graded", 1 + 2 + 1 + 3)


def test_a_manual_score_stands_while_its_part_fares_the_same(graded):
    mark(graded, "ben", "final", manual_score=0.5)
    hand_in(graded, "ben", Draft(graded).undo("final_answer").add("print('again')"))
    assert grade(graded)[1]["ben"].score == 8.5


def test_a_slip_in_a_check_is_a_status(graded):
    line = "    expect.equal(run.value, reply"
    slip = f"    run.value is None and question.lowr()\n{line}"
    edit(graded.visible_checks(EXERCISE), line, slip)
    silent = "def final_answer(agent, question):\n    agent.invoke({'messages': [question]})"
    hand_in(graded, "ben", Draft(graded).write("final_answer", silent))
    assert "lowr" in succeed(graded, *GRADE)
    assert exported(graded) == {"ana": ("graded", 20), "ben": ("grader_error", None)}


@pytest.mark.own_servers
def test_a_missing_package_does_not_stick(graded, tmp_path, monkeypatch):
    needs = f"import sample_lib\n{AGENT}".replace("    return", "    sample_lib.x\n    return")
    hand_in(graded, "ana", Draft(graded).write("agent_answer", needs))
    assert "needs the module sample_lib" in succeed(graded, *GRADE)
    assert exported(graded)["ana"] == ("missing_package", None)
    (tmp_path / "site/sample-1.dist-info").mkdir(parents=True)
    (tmp_path / "site/sample_lib.py").write_text("x = 1", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert grade(graded)[1]["ana"].score == 20


def test_a_wording_edit_changes_no_score_and_blames_nobody(graded):
    succeed(graded, "feedback", UNIT)
    old = Draft(Course.open(shutil.copytree(graded.root, graded.root.with_name("old"))))
    with source_cells(graded) as cells:
        cells[0].source += "\n\nGood luck."
    succeed(graded, "release")
    assert exported(graded)["ana"] == ("graded", 20)
    assert grade(graded)[0].graded == []
    assert graded.feedback_page("ana", UNIT).exists()
    with source_cells(graded) as cells:
        next(cell for cell in cells if cell.id == "given").source += "  # In millions."
    succeed(graded, "release")
    hand_in(graded, "cam", old)
    hand_in(graded, "dan", old.wrap("given", after="# Mine."))
    scores = grade(graded)[1]
    assert scores["cam"].exercises[EXERCISE].record.repairs == ()
    assert "was edited" in scores["dan"].exercises[EXERCISE].record.repairs[0].english


def damages(record):
    notebook = record["notebooks"][EXERCISE]
    yield notebook, "status", "fine"
    yield notebook, "status", "missing"
    yield notebook, "exercise", "other"
    yield notebook, "results", []
    yield notebook, "time_limit", "soon"
    yield notebook, "problem", {"message": "{lost}", "details": {}}
    yield notebook["results"][0], "points", "two"
    yield notebook["results"][0], "points", 9
    yield record, "notebooks", 7


@pytest.mark.parametrize("case", range(9))
def test_one_damaged_record_costs_one_regrade(graded, case):
    path = graded.autograded("ben", UNIT) / "loopgrader.json"
    record = json.loads(path.read_bytes())
    table, key, value = list(damages(record))[case]
    table[key] = value
    path.write_text(json.dumps(record), encoding="utf-8")
    assert exported(graded) == {"ana": ("graded", 20), "ben": ("not_graded", None)}
    succeed(graded, "feedback", UNIT)
    if case in (0, 7):
        assert grade(graded)[1]["ben"].score == 8


def test_a_locked_gradebook_is_named(graded):
    configure(graded, 'c.CourseDirectory.db_url = "sqlite:///gradebook.db?timeout=0.1"')
    with closing(sqlite3.connect(graded.root / "gradebook.db")) as other:
        other.execute("begin exclusive")
        for command in (["export", UNIT, "-o", "out.csv"], ["feedback", UNIT], ["release"]):
            assert "gradebook.db cannot be used: database is locked" in refused(graded, *command)
        other.rollback()
        other.execute("begin immediate")
        hand_in(graded, "cam", Draft(graded))
        assert "Close whatever else has it open" in refused(graded, *GRADE)
    assert grade(graded)[1]["cam"].score == 10


@pytest.mark.parametrize("table", ["grade", "student", "sqlite_autoindex_grade_2"])
def test_a_partly_corrupt_gradebook_has_a_way_on_that_works(graded, table):
    path = graded.root / "gradebook.db"
    with closing(sqlite3.connect(path)) as db:
        (page,) = db.execute(
            "select rootpage from sqlite_master where name = ?", [table]
        ).fetchone()
        (size,) = db.execute("pragma page_size").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    assert "move it away" in refused(graded, "export", UNIT, "-o", "out.csv")
    path.rename(graded.root / "damaged.db")
    succeed(graded, "release")
    succeed(graded, *GRADE)
    assert exported(graded) == {"ana": ("graded", 20), "ben": ("graded", 8)}


def test_two_feedback_runs_at_once_both_finish(graded):
    for process in [start(graded, "loopgrader", "feedback", UNIT) for _ in range(2)]:
        output = process.communicate()[0]
        assert process.returncode == 0, output
    assert "20 / 20" in Page(graded.feedback_page("ana", UNIT)).text("header")


def test_a_damaged_zip_is_reported_once_and_by_name(graded):
    hand_in(graded, "cam", b"PK cut", "work.zip")
    with graded.gradebook() as gradebook:
        gradebook.add_student("cam", first_name="Sample", last_name="Three")
    assert "cam (Sample Three), The answers may be in work.zip" in succeed(graded, *GRADE)
    succeed(graded, "report", UNIT)
    assert Page(graded.report(UNIT)).text().count("work.zip") == 1
