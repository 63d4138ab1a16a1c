"""Whatever was done and in whatever order, a score is that of a course built from scratch."""

import os
import shutil
import tempfile
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from support.downloads import saved_folder
from support.submissions import EXERCISE, GRADE, OPTIONS, UNIT, Draft
from support.term import configure, edit, exported, mark, succeed, use_late_plugin

from benchmarks.reshaping import make_older
from loopgrader.building.answers import SOLUTION, load_answers
from loopgrader.coursedir import Course
from loopgrader.grading.batch import grade_assignment
from loopgrader.intake.importing import import_download
from loopgrader.scores import load_scores

pytestmark = pytest.mark.long

SECOND = "03_inspect_flow"
FIRST_DAY = datetime(2030, 3, 1)
ANSWERS = {answer.name: answer for answer in load_answers(EXERCISE)}
ROSTER = "id,Name,Email\nana,Ana Paz,a@x.org\nben,Ben Dos,b@x.org\ncai,Cai Tres,c@x.org\n"
HIDDEN_LABEL = '"""`final_answer` works however many tools the agent calls"""'
GRADING = partial(grade_assignment, assignment=UNIT, options=OPTIONS)
WORK = {
    "right": (EXERCISE, SOLUTION),
    "hard_coded": (EXERCISE, ANSWERS["hard_coded"]),
    "prints": (EXERCISE, ANSWERS["prints_its_result"]),
    "starter": (EXERCISE, None),
    "second": (SECOND, SOLUTION),
    "second starter": (SECOND, None),
}

students = st.sampled_from(["ana", "ben"])
uploads = st.sets(st.sampled_from([*WORK, "empty", "pdf"]), min_size=1, max_size=2)
terms = st.tuples(st.sampled_from([10, 100]), st.sampled_from([0, 1500]))
parts = st.sampled_from(["tool", "hidden"])


class Term(RuleBasedStateMachine):
    pristine = scratch = None
    compared = 0

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(dir=self.scratch))
        self.new_course("course")
        self.downloads, self.events = [], []
        self.due, self.policy, self.is_lenient, self.extension = None, "none", False, {}
        self.terms, self.second_points, self.has_own = (), 10, False
        self.expected = None

    def new_course(self, name):
        shutil.rmtree(self.folder / name, ignore_errors=True)
        return Course.open(shutil.copytree(self.pristine.root, self.folder / name))

    def happen(self, event):
        """A mark belongs to the attempt that was graded when it was given, so order counts."""
        event(self.course)
        self.events.append(event)

    @initialize(first=uploads, policy=st.sampled_from(["zero", "per day"]), terms=st.none() | terms)
    def begin(self, first, policy, terms):
        self.upload("ana", {"right", "second"})
        self.upload("ben", first)
        self.change_policy(policy)
        self.move_the_deadline(0)
        if terms:
            self.set_terms(terms)
        self.regrade(force=False)

    @rule(student=students, kinds=uploads)
    def upload(self, student, kinds):
        number = len(self.downloads)
        files = {"timestamp.txt": str(FIRST_DAY + timedelta(days=number)).encode()}
        for kind in sorted(kinds):
            if kind in WORK:
                exercise, answer = WORK[kind]
                files[f"{kind}.ipynb"] = bytes(Draft(self.pristine, answer, exercise))
            else:
                files["Exercise 3.pdf" if kind == "pdf" else f"{EXERCISE}.ipynb"] = b""
        self.downloads.append(saved_folder(self.folder / f"d{number}" / student, files).parent)
        self.happen(partial(import_download, assignment=UNIT, download=self.downloads[-1]))
        self.expected = None

    @rule(force=st.booleans())
    def regrade(self, force):
        grade_assignment(self.course, UNIT, OPTIONS, force=force)
        self.events.append(GRADING)
        stale = {"not_graded", "work_changed", "checks_changed"}
        assert not stale & {student.status for student in load_scores(self.course, UNIT).values()}

    @rule(
        student=students,
        part=parts,
        score=st.sampled_from([None, 0, 2.5]),
        extra=st.sampled_from([None, 1]),
    )
    def override(self, student, part, score, extra):
        self.happen(
            partial(mark, student=student, part=part, manual_score=score, extra_credit=extra)
        )
        self.expected = None

    @rule(day=st.none() | st.integers(-2, 4))
    def move_the_deadline(self, day):
        self.due = None if day is None else FIRST_DAY + timedelta(days=day)
        succeed(self.course, "due", UNIT, f"{self.due} UTC" if self.due else "none")
        self.terms = self.terms if self.due else ()
        self.expected = None

    @precondition(lambda self: self.due)
    @rule(terms=terms)
    def set_terms(self, terms):
        self.terms = "--per-day", terms[0], "--grace", terms[1]
        succeed(self.course, "due", UNIT, *self.terms)
        self.expected = None

    @precondition(lambda self: self.due)
    @rule(student=students, days=st.integers(1, 3))
    def extend(self, student, days):
        self.extension[student] = self.due + timedelta(days=days)
        succeed(self.course, "due", UNIT, f"{self.extension[student]} UTC", "--student", student)
        self.expected = None

    @rule()
    def take_a_roster(self):
        (self.folder / "class.csv").write_text(ROSTER, encoding="utf-8")
        succeed(self.course, "roster", self.folder / "class.csv")

    @rule(points=st.sampled_from([10, 25]))
    def reweight(self, points):
        self.weigh_the_second(self.course, self.second_points, points)
        self.second_points, self.expected = points, None

    @precondition(lambda self: not self.has_own)
    @rule()
    def add_an_exercise(self):
        self.add_own(self.course)
        self.has_own, self.expected = True, None

    @rule()
    def upgrade(self):
        """From a release whose hidden check gave its point away, and which has graded the class."""
        make_older(self.course, f"hidden/{EXERCISE}.py", HIDDEN_LABEL, f"{HIDDEN_LABEL}; return")
        self.regrade(force=False)
        succeed(self.course, "upgrade", "--yes", *GRADE[2:])

    @rule(policy=st.sampled_from(["none", "zero", "per day"]))
    def change_policy(self, policy):
        self.policy = policy
        self.write_policy(self.course)
        self.expected = None

    @rule()
    def edit_a_check(self):
        self.is_lenient = not self.is_lenient
        self.write_checks(self.course)
        self.expected = None

    @rule()
    def export(self):
        scores = load_scores(self.course, UNIT).values()
        expected = {s.id: (s.status, s.score) for s in scores}
        assert exported(self.course) == expected
        totals = exported(self.course, "--all")
        assert {student: totals[student][1] for student in expected} == {
            student: score for student, (_status, score) in expected.items()
        }

    @invariant()
    def each_score_is_that_of_a_new_course(self):
        self.expected = self.expected or self.from_scratch()
        for student in load_scores(self.course, UNIT).values():
            if student.status == "graded":
                Term.compared += 1
                assert student.score == pytest.approx(self.expected[student.id])

    def from_scratch(self):
        """The scores as nbgrader's own gradebook adds them up, straight after grading."""
        course = self.new_course("scratch")
        self.write_policy(course)
        self.write_checks(course)
        self.weigh_the_second(course, 10, self.second_points)
        if self.has_own:
            self.add_own(course)
        course = Course.open(course.root)
        marks = [n for n, event in enumerate(self.events) if event.func is mark]
        for position, event in enumerate(self.events):
            if event is not GRADING or (marks and position < marks[-1]):
                event(course)
        self.write_dates(course)
        grade_assignment(course, UNIT, OPTIONS)
        with course.gradebook() as gradebook:
            rows = gradebook.assignment_submissions(UNIT)
            return {row.student.id: row.score - row.late_submission_penalty for row in rows}

    def write_policy(self, course):
        shutil.copy(self.pristine.root / "nbgrader_config.py", course.root)
        if self.policy == "per day":
            use_late_plugin(course)
        else:
            configure(course, f"c.LateSubmissionPlugin.penalty_method = {self.policy!r}")

    def write_checks(self, course):
        shutil.copy(self.pristine.visible_checks(EXERCISE), course.visible_checks(EXERCISE))
        if self.is_lenient:
            first = '@visible("tool", points=2)\n'
            edit(
                course.visible_checks(EXERCISE),
                first,
                f"{first}@(lambda check: lambda student: None)\n",
            )

    def write_dates(self, course):
        if self.due:
            succeed(course, "due", UNIT, f"{self.due} UTC", *self.terms)
            for student, until in self.extension.items():
                if until > self.due:
                    succeed(course, "due", UNIT, f"{until} UTC", "--student", student)

    def weigh_the_second(self, course, old, new):
        entry = f'id = "{SECOND}"'
        entries = [
            entry if points == 10 else f"points = {points}, {entry}" for points in (old, new)
        ]
        edit(course.root / "course.toml", *entries)
        succeed(course, "release")

    def add_own(self, course):
        succeed(course, "new", "budget", "--assignment", UNIT)

    @property
    def course(self):
        return Course.open(self.folder / "course")


def test_no_history_leaves_a_stale_score(small_pristine, tmp_path):
    Term.pristine, Term.scratch = small_pristine, tmp_path
    run_state_machine_as_test(
        Term,
        settings=settings(
            derandomize=True,
            max_examples=int(os.environ.get("TERM_EXAMPLES", 5)),
            stateful_step_count=12,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
    assert Term.compared > 20
