"""Carry a plan out, and grade again what had been graded."""

from collections.abc import Mapping
from dataclasses import replace

from loopgrader.building.given import Given
from loopgrader.building.release import ReleaseOutcome, release_within
from loopgrader.coursedir import Course
from loopgrader.gradebook.scores import StudentScore, load_scores
from loopgrader.journal import journalled
from loopgrader.named_files import UPGRADE
from loopgrader.outline import read_outline
from loopgrader.upgrading.plan import Plan

Scores = Mapping[str, Mapping[str, StudentScore]]
"""By assignment and student."""


def apply(course: Course, plan: Plan) -> ReleaseOutcome:
    """All or nothing. Hold `Course.alone` around it."""
    with journalled(course.root) as journal:
        for name, data in plan.writes.items():
            journal.write(course.root / name, data)
        for name, data in plan.offered.items():
            journal.write(course.root / UPGRADE / name, data)
        Given(course).add(journal, plan.marks)
        # Read afresh, since course.toml may be among the writes.
        return release_within(replace(course), journal) if plan.writes else ReleaseOutcome()


def scores_so_far(course: Course) -> Scores:
    """Of the assignments whose grading has begun."""
    registered = read_outline(course.root).rows
    units = (unit for unit in course.syllabus.assignments if unit in registered)
    scores = {unit: load_scores(course, unit) for unit in units}
    return {unit: one for unit, one in scores.items() if any(map(was_graded, one.values()))}


def was_graded(score: StudentScore) -> bool:
    return bool(score.record) or any(one.parts for one in score.exercises.values())


def to_grade_again(course: Course, scores: Scores) -> dict[str, list[str]]:
    """Work that came since the last grading is left for the instructor's next."""
    students = {
        unit: [
            student
            for student in course.students_with_work(unit)
            if was_graded(score := scores[unit][student]) and score.status != "work_changed"
        ]
        for unit in scores
        if unit in course.syllabus.assignments
    }
    return {unit: names for unit, names in students.items() if names}
