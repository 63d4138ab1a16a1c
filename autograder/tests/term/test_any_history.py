"""Whatever was done and in whatever order, a score is that of a course built from scratch."""

import os
import shutil
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)
from support.downloads import saved_folder
from support.submissions import EXERCISE, OPTIONS, UNIT, Draft
from support.term import configure, edit, exported, mark, set_due, use_late_plugin

from loopgrader.building.answers import SOLUTION, load_answers
from loopgrader.coursedir import Course
from loopgrader.grading.batch import grade_assignment
from loopgrader.intake.importing import import_download
from loopgrader.scores import load_scores

pytestmark = pytest.mark.long

SECOND = "03_inspect_flow"
FIRST_DAY = datetime(2030, 3, 1)
ANSWERS = {answer.name: answer for answer in load_answers(EXERCISE)}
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
parts = st.sampled_from(["tool", "hidden"])


class Term(RuleBasedStateMachine):
    pristine = scratch = None
    compared = 0

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(dir=self.scratch))
        self.course = self.new_course("course")
        self.downloads, self.marks = [], {}
        self.due, self.policy, self.is_lenient, self.extension = None, "none", False, {}
        self.expected = None

    def new_course(self, name):
        shutil.rmtree(self.folder / name, ignore_errors=True)
        return Course.open(shutil.copytree(self.pristine.root, self.folder / name))

    @initialize(first=uploads, policy=st.sampled_from(["zero", "per day"]))
    def begin(self, first, policy):
        self.upload("ana", {"right", "second"})
        self.upload("ben", first)
        self.change_policy(policy)
        self.move_the_deadline(0)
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
        import_download(self.course, UNIT, self.downloads[-1])
        self.expected = None

    @rule(force=st.booleans())
    def regrade(self, force):
        grade_assignment(self.course, UNIT, OPTIONS, force=force)
        stale = {"not_graded", "work_changed", "checks_changed"}
        assert not stale & {student.status for student in load_scores(self.course, UNIT).values()}

    @rule(
        student=students,
        part=parts,
        score=st.sampled_from([None, 0, 2.5]),
        extra=st.sampled_from([None, 1]),
    )
    def override(self, student, part, score, extra):
        self.marks[student, part] = {"manual_score": score, "extra_credit": extra}
        mark(self.course, student, part, **self.marks[student, part])
        self.expected = None

    @rule(day=st.none() | st.integers(-2, 4))
    def move_the_deadline(self, day):
        self.due = None if day is None else FIRST_DAY + timedelta(days=day)
        set_due(self.course, self.due)
        self.expected = None

    @rule(student=students, days=st.integers(0, 3))
    def extend(self, student, days):
        self.extension[student] = timedelta(days=days)
        self.grant_extensions(self.course)
        self.expected = None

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
        assert exported(self.course) == {s.id: (s.status, s.score) for s in scores}

    @invariant()
    def each_score_is_that_of_a_new_course(self):
        self.expected = self.expected or self.from_scratch()
        for student in load_scores(self.course, UNIT).values():
            if student.status == "graded":
                Term.compared += 1
                assert student.score == self.expected[student.id]

    def from_scratch(self):
        """The scores as nbgrader's own gradebook adds them up, straight after grading."""
        course = self.new_course("scratch")
        self.write_policy(course)
        self.write_checks(course)
        set_due(course, self.due)
        for download in self.downloads:
            import_download(course, UNIT, download)
        with course.gradebook() as gradebook:
            for student in course.students_with_work(UNIT):
                gradebook.add_submission(UNIT, student)
        for (student, part), values in self.marks.items():
            mark(course, student, part, **values)
        self.grant_extensions(course)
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

    def grant_extensions(self, course):
        with course.gradebook() as gradebook:
            for student, extension in self.extension.items():
                gradebook.find_submission(UNIT, student).extension = extension
            gradebook.db.commit()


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
