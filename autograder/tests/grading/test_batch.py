"""Grading a class into the gradebook, and grading it again."""

import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from filelock import FileLock
from support.submissions import EXERCISE, FILE, GRADE, OPTIONS, UNIT, Draft, grade, hand_in, start
from support.system import needs_confinement
from support.term import edit
from typer.testing import CliRunner

from loopgrader.cli import app
from loopgrader.coursedir import Course
from loopgrader.grading import batch, class_run
from loopgrader.samples import write_sample_class
from loopgrader.scores import load_scores
from loopgrader.submissions.record import read_record
from looplab.errors import UserError
from looplab.running.limits import Limits

WRONG = "def final_answer(agent, question):\n    return agent.invoke({'messages': [question]})"


@pytest.fixture(scope="module")
def first_run(pristine_course, tmp_path_factory):
    course = Course.open(
        shutil.copytree(pristine_course.root, tmp_path_factory.mktemp("run") / "c")
    )
    right = Draft(pristine_course)
    hand_in(course, "right", b"\xef\xbb\xbf" + bytes(right), f"{EXERCISE} (1).ipynb")
    hand_in(course, "right", b"2030-01-02 12:00:00 UTC", "timestamp.txt")
    hand_in(
        course, "right", Draft(pristine_course, exercise="02_many_tools"), "02_many_tools.ipynb"
    )
    hand_in(course, "=wrong", Draft(pristine_course).write("final_answer", WRONG))
    hand_in(course, "cut", bytes(right)[:999])
    hand_in(course, "empty", b"")
    hand_in(course, "lesson", (course.root / "start.ipynb").read_bytes(), "start.ipynb")
    hand_in(course, "undated", right)
    hand_in(course, "undated", b"last week", "timestamp.txt")
    with course.gradebook() as gradebook:
        gradebook.add_student("absent", first_name="Sample", last_name="Absent")
    submitted = contents(course.root / "submitted")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(course.root)
        result = CliRunner().invoke(app, [*GRADE, "--jobs", "2"])
    assert result.exit_code == 0, result.output
    assert contents(course.root / "submitted") == submitted
    return course, result.output


@pytest.fixture
def graded(first_run, tmp_path):
    return Course.open(shutil.copytree(first_run[0].root, tmp_path / "graded"))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def verdicts(scores):
    return {student.id: (student.status, student.score) for student in scores.values()}


def test_each_student_has_a_score_or_a_reason(first_run):
    scores = load_scores(first_run[0], UNIT)
    wrong = scores["=wrong"].score
    assert 5 <= wrong < 10
    assert verdicts(scores) == {
        "=wrong": ("graded", wrong),
        "absent": ("no_submission", None),
        "cut": ("unreadable", None),
        "empty": ("unreadable", None),
        "lesson": ("no_notebook", None),
        "right": ("graded", 20),
        "undated": ("bad_timestamp", None),
    }
    assert scores["absent"].name == "Sample Absent"
    final = next(
        r for r in scores["=wrong"].record.notebooks[EXERCISE].results if r.part == "final"
    )
    assert final.evidence.trace[0].text == "What is the capital of Peru?"
    with first_run[0].gradebook() as gradebook:
        assert gradebook.find_submission(UNIT, "right").score == 20
        assert gradebook.find_submission(UNIT, "cut").needs_manual_grade


def test_the_summary_says_who_needs_attention_and_why(first_run):
    for line in (
        f"right, {EXERCISE}: The file {EXERCISE} (1).ipynb was recognised",
        "=wrong: not handed in, counted as 0: 02_many_tools",
        f"cut, {FILE}: The file is cut short",
        f"empty, {FILE}: The file is empty.",
        "lesson, start.ipynb",
        "no_submission: Nothing was handed in.\n    absent (Sample Absent)",
        "No deadline is set",
    ):
        assert line in first_run[1]


def test_unchanged_work_is_skipped_even_if_the_gradebook_lost_it(graded, pristine_course):
    before = verdicts(load_scores(graded, UNIT))
    shutil.copy(pristine_course.root / "gradebook.db", graded.root)
    assert load_scores(graded, UNIT)["right"].status == "not_graded"
    outcome, scores = grade(graded)
    assert (outcome.graded, outcome.notebooks) == ([], 0)
    assert verdicts(scores).items() <= before.items()


def test_a_worse_resubmission_counts_and_manual_marks_survive(graded, unsolved):
    with graded.gradebook() as gradebook:
        mark = gradebook.find_grade("tool", EXERCISE, UNIT, "right")
        mark.manual_score, mark.extra_credit = 1, 0.5
        gradebook.find_comment("tool_answer", EXERCISE, UNIT, "right").manual_comment = "Neat."
        gradebook.db.commit()
    hand_in(graded, "right", unsolved.strip(), f"{EXERCISE} (1).ipynb")
    assert verdicts(load_scores(graded, UNIT))["right"] == ("work_changed", None)
    outcome, scores = grade(graded)
    assert (outcome.graded, outcome.notebooks) == (["right"], 1)
    assert verdicts(scores)["right"] == ("manual_score_outdated", None)
    with graded.gradebook() as gradebook:  # as Formgrader's Resolve button does
        gradebook.find_grade("tool", EXERCISE, UNIT, "right").needs_manual_grade = False
        gradebook.db.commit()
    scores = grade(graded, force=True)[1]
    assert scores["right"].score == 11.5
    assert scores["right"].exercises[EXERCISE].comments == {"tool_answer": "Neat."}


def test_changed_checks_regrade_their_exercise_only(graded):
    edit(graded.hidden_checks("02_many_tools"), "\n", "\n# Changed.\n")
    assert load_scores(graded, UNIT)["right"].status == "checks_changed"
    outcome, scores = grade(graded)
    assert (outcome.notebooks, scores["right"].score) == (1, 20)


def test_force_regrades_the_chosen_student(graded):
    outcome, _scores = grade(graded, students=["right"], force=True)
    assert (outcome.graded, outcome.notebooks) == (["right"], 2)
    with pytest.raises(UserError, match="submitted/nobody"):
        grade(graded, students=["nobody"])


def test_manual_scores_resolve_an_unreadable_file(graded):
    assert (graded.autograded("cut", UNIT) / FILE).exists()
    with graded.gradebook() as gradebook:
        for mark in gradebook.find_submission_notebook(EXERCISE, UNIT, "cut").grades:
            assert load_scores(graded, UNIT)["cut"].score is None
            mark.manual_score = 1
            gradebook.db.commit()
    assert verdicts(grade(graded)[1])["cut"] == ("graded", 4)


def test_late_penalties_follow_the_due_date_and_extensions(graded):
    with (graded.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
    graded = Course.open(graded.root)
    with graded.gradebook() as gradebook:
        gradebook.update_or_create_assignment(UNIT, duedate=datetime(2030, 1, 1, 12))
    late = load_scores(graded, UNIT)["right"]
    assert (late.score, late.late_penalty, late.seconds_late) == (0, 20, 86400)
    with graded.gradebook() as gradebook:
        gradebook.find_submission(UNIT, "right").extension = timedelta(days=2)
        gradebook.db.commit()
    assert load_scores(graded, UNIT)["right"].score == 20


def test_a_deleted_timestamp_takes_its_lateness_along(graded):
    with graded.gradebook() as gradebook:
        gradebook.update_or_create_assignment(UNIT, duedate=datetime(2030, 1, 1, 12))
    (graded.submitted("right", UNIT) / "timestamp.txt").unlink()
    assert grade(graded)[1]["right"].seconds_late == 0


def test_without_autograded_an_old_score_is_not_taken_for_new_work(graded, unsolved):
    shutil.rmtree(graded.root / "autograded")
    hand_in(graded, "right", unsolved)
    assert verdicts(load_scores(graded, UNIT))["right"] == ("not_graded", None)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (f"checks/{EXERCISE}.py", '"Spain", 47', '"Spain", 48', "does not get full marks"),
        (f"checks/{EXERCISE}.py", "points=2", "points=5", "Make them agree"),
        (f"checks/{EXERCISE}.py", "HINTS = {", "HINTS = {{", "cannot be loaded"),
    ],
)
def test_a_broken_course_grades_nobody(course, right, file, old, new, message):
    hand_in(course, "right", right)
    edit(course.source(UNIT) / file, old, new)
    with pytest.raises(UserError, match=message):
        grade(course)
    assert read_record(course.autograded("right", UNIT)) is None


def test_points_that_differ_in_the_gradebook_stop_the_run(graded):
    with graded.gradebook() as gradebook:
        gradebook.update_or_create_grade_cell("tool", EXERCISE, UNIT, max_score=9)
    with pytest.raises(UserError, match="the gradebook has"):
        grade(graded)


def test_a_check_that_breaks_is_a_status_and_never_a_zero(graded):
    line = "    expect.equal(run.value, reply"
    edit(graded.visible_checks(EXERCISE), line, f"    1 / isinstance(run.value, str)\n{line}")
    outcome, scores = grade(graded)
    assert verdicts(scores)["=wrong"] == ("grader_error", None)
    assert isinstance(outcome.errors[f"=wrong/{EXERCISE}"], ZeroDivisionError)
    assert scores["right"].score == 20


@pytest.mark.parametrize(("module", "step"), [(class_run, "_put"), (class_run, "save")])
def test_a_run_cut_short_is_not_trusted_and_is_finished_later(graded, unsolved, module, step):
    hand_in(graded, "=wrong", unsolved)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(module, step, lambda *arguments: sys.exit())
        grade(graded)
    assert verdicts(load_scores(graded, UNIT))["=wrong"] == ("not_graded", None)
    assert verdicts(grade(graded)[1])["=wrong"] == ("graded", 0)


def test_a_second_run_waits_for_the_first(graded):
    with FileLock(graded.root / ".grading.lock"):
        second = start(graded, "loopgrader", *GRADE)
        assert "Waiting" in second.stdout.readline()
    assert "6 unchanged" in second.communicate()[0]


def test_a_higher_time_limit_regrades_only_what_ran_out_of_time(graded, right):
    hand_in(graded, "slow", right.add("import threading\nthreading.Event().wait(2)"))
    runs = [
        batch.grade_assignment(
            graded, UNIT, replace(OPTIONS, limits=Limits.with_time(seconds))
        ).graded
        for seconds in (0.5, 3, 0.5)
    ]
    assert runs == [["slow"], ["slow"], []]


@needs_confinement
def test_one_folder_is_graded_without_a_gradebook(first_run):
    script = (
        "import sys\n"
        "from loopgrader.coursedir import Course\n"
        "from loopgrader.grading.grader import grade_folder\n"
        "course = Course.open()\n"
        "record = grade_folder(course, 'unit1', course.submitted('right', 'unit1'))\n"
        "print(sum(item.score for item in record.notebooks.values()))\n"
        "print('loopgrader.gradebook' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=first_run[0].root)
    assert output.split() == [b"20", b"False"]


def test_no_two_sample_notebooks_are_the_same(course):
    write_sample_class(course, UNIT, 20)
    files = contents(course.root / "submitted")
    assert len(set(files.values())) == len(files) == 20 * len(course.assignment(UNIT).exercises)


def test_the_demo_grades_a_class_and_leaves_other_folders_alone(tmp_path):
    (tmp_path / "notes.txt").touch()
    refused = CliRunner().invoke(app, ["demo", str(tmp_path)])
    assert refused.exit_code == 1
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
    output = CliRunner().invoke(app, ["demo", str(tmp_path / "demo")]).output
    assert "graded 20 submissions" in output and "unreadable" in output
    pages = [page for page in tmp_path.resolve().rglob("*.html") if page.as_uri() in output]
    assert len(pages) == 2
