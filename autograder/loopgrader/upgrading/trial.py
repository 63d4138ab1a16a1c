"""Upgrade and grade a copy of the course, to learn whose scores would change."""

import os
import shutil
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from loopgrader.building.given import STATE
from loopgrader.coursedir import STRUCTURE, Course, Step, is_within
from loopgrader.gradebook.backup import BACKUPS, back_up
from loopgrader.gradebook.scores import StudentScore, load_scores
from loopgrader.grading.grader import Grader, Options
from loopgrader.journal import SET_ASIDE
from loopgrader.nbgrader_setup import CONFIG
from loopgrader.outline import read_outline
from loopgrader.scratch import scratch_folder
from loopgrader.upgrading.applying import Scores, apply, to_grade_again
from loopgrader.upgrading.plan import plan_upgrade
from looplab.errors import UserError

_NOT_NEEDED = (*get_args(Step), "reports", "__pycache__", BACKUPS, SET_ASIDE)


@dataclass(frozen=True)
class Change:
    assignment: str
    before: StudentScore
    after: StudentScore | None
    """None if the assignment is gone."""


def try_out(
    course: Course,
    keep: Collection[str],
    before: Scores,
    grade: Callable[[Course, str, list[str]], object],
) -> list[Change]:
    with scratch_folder(course.root / ".upgrading") as scratch:
        trial = _copy(course, scratch)
        plan = plan_upgrade(trial, keep)
        try:
            apply(trial, plan)
            _verify(trial := replace(trial), plan.mixed)
        except UserError as error:
            raise UserError(
                f"The course would not work after the upgrade, so nothing was changed. {error}\n"
                "To leave an exercise as it is, add --keep ID."
            ) from error
        for unit, students in to_grade_again(trial, before).items():
            grade(trial, unit, students)
        return [change for unit in before for change in _changes(trial, unit, before)]


def _verify(trial: Course, exercises: list[str]) -> None:
    """Only the course's own solutions run here, so nothing needs confining."""
    for unit in trial.syllabus.assignments.values():
        if mixed := [name for name in exercises if name in unit.exercises]:
            with Grader(trial, unit.id, Options(confined=False)) as grader:
                grader.verify(mixed)


def _changes(trial: Course, unit: str, before: Scores) -> Iterator[Change]:
    def figures(score: StudentScore) -> object:
        return score.score, {name: (e.score, e.max_score) for name, e in score.exercises.items()}

    after = load_scores(trial, unit) if unit in trial.syllabus.assignments else {}
    for student, old in before[unit].items():
        new = after.get(student)
        has_points = any(
            one.score is not None for s in (old, new) if s for one in s.exercises.values()
        )
        if has_points and (new is None or figures(new) != figures(old)):
            yield Change(unit, old, new)


def _copy(course: Course, root: Path) -> Course:
    """In nbgrader's usual layout, so that no setting can lead back to the real folders."""
    root.chmod(0o700)
    tops = {top for step in get_args(Step) for top in course.tops(step)}

    def not_needed(folder: str, names: list[str]) -> list[str]:
        paths = (Path(folder, name) for name in names)
        return [
            path.name
            for path in paths
            if (path.parent == course.root and path.name in (*_NOT_NEEDED, CONFIG))
            or (path.match(".*") and path.is_dir() and path.name != STATE)
            or path.match(".*.lock")
            or path.match("gradebook.db*")
            or path in tops
            or os.path.exists(path / "pyvenv.cfg")  # noqa: PTH110
        ]

    def copy(source: Path, target: Path, *, links: bool = False) -> None:
        if source.is_dir():
            shutil.copytree(source, target, links, not_needed, _link, True, dirs_exist_ok=True)

    copy(course.root, root)
    folders = {f"{step}_directory": step for step in get_args(Step)}
    folders |= {"directory_structure": STRUCTURE, "db_url": f"sqlite:///{root / 'gradebook.db'}"}
    lines = "".join(f"\nc.CourseDirectory.{key} = {value!a}" for key, value in folders.items())
    (root / CONFIG).write_bytes((course.root / CONFIG).read_bytes() + lines.encode())
    with course.gradebook() as gradebook:
        back_up(root, gradebook).rename(root / "gradebook.db")
    trial = _apart(Course(root, course.edition))
    for unit in {*course.syllabus.assignments, *read_outline(course.root).rows}:
        copy(course.source(unit), trial.source(unit))
        copy(course.release(unit), trial.release(unit))
        for student in course.students_with_work(unit):
            copy(course.submitted(student, unit), trial.submitted(student, unit), links=True)
        for student in course.students_in("autograded", unit):
            copy(course.autograded(student, unit), trial.autograded(student, unit))
    return trial


def _apart(trial: Course) -> Course:
    """nbgrader's outdated names for these settings would outrank ours."""
    with trial.gradebook() as gradebook:
        database = Path(gradebook.engine.url.database or "/")
    places = [database, *(top for step in get_args(Step) for top in trial.tops(step))]
    if not all(is_within(place, trial.root) for place in places):
        raise UserError(f"In {CONFIG}, set the folders and `db_url` under c.CourseDirectory.")
    return trial


def _link(source: str, target: str) -> None:
    """Files are replaced and never written in place, so the copy may share them."""
    try:
        os.link(os.path.realpath(source), target)
    except OSError:
        shutil.copy2(source, target)
