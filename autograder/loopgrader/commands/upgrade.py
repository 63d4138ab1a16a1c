import sys
from typing import TYPE_CHECKING, Annotated

import typer

from loopgrader.commands.listing import echo_lists
from loopgrader.commands.release import echo_release
from loopgrader.coursedir import Course
from loopgrader.named_files import UPGRADE
from looplab.errors import UserError
from looplab.running.limits import Limits

if TYPE_CHECKING:
    from loopgrader.gradebook.scores import StudentScore
    from loopgrader.upgrading.plan import Plan
    from loopgrader.upgrading.trial import Change


def upgrade(
    keep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="An assignment, exercise or lesson to leave. Repeatable."
        ),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Go ahead if scores change.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would change.")] = False,
    time_limit: Annotated[float, typer.Option(min=0.5, help="As for grade.")] = Limits.cpu_seconds,
    unconfined: Annotated[bool, typer.Option("--unconfined", help="As for grade.")] = False,
) -> None:
    """Take in the installed version's lessons and exercises, and keep your edits.

    It first grades a copy of the course, and asks before any score changes.
    """
    from loopgrader.commands.grade_progress import grade_with_progress
    from loopgrader.grading.grader import Options
    from loopgrader.upgrading.applying import apply, scores_so_far, to_grade_again
    from loopgrader.upgrading.plan import plan_upgrade
    from loopgrader.upgrading.trial import try_out

    def grade(course: Course, unit: str, students: list[str]) -> None:
        options = Options(confined=not unconfined, limits=Limits.with_time(time_limit))
        grade_with_progress(course, unit, options, students)

    course = Course.open()
    with course.alone():
        plan = plan_upgrade(course, keep or ())
        _echo_plan(plan)
        before = scores_so_far(course) if plan.writes else {}
        changes = try_out(course, keep or (), before, grade) if before or plan.mixed else []
        echo_lists({"Scores that would change": list(map(_described, changes))})
        if before and not changes:
            typer.echo("No score changes.")
        if dry_run:
            typer.echo("Nothing was changed.")
            return
        if changes and not (yes or (sys.stdin.isatty() and typer.confirm("Go ahead?"))):
            raise UserError(
                "Nothing was changed. Add --yes to accept these scores, or --keep "
                f"{changes[0].assignment} to leave that assignment as it was handed out."
            )
        outcome = apply(course, plan)
    outcome.reshaped.clear()
    echo_release(outcome)
    course = Course.open()
    for unit, students in to_grade_again(course, before).items():
        grade(course, unit, students)
    if plan.writes:
        typer.echo("Upgraded. Next, so that students get it: loopgrader handout handout.zip")
    else:
        typer.echo("There is nothing to take in." if plan.clashes or keep else "Up to date.")


def _echo_plan(plan: "Plan") -> None:
    waiting = [name for name in plan.offered if name not in plan.clashes]
    echo_lists(
        {
            "Takes our version": [name for name in plan.writes if name not in plan.combined],
            "Takes our changes, and keeps yours to other cells": plan.combined,
            "Keeps your edits, where we changed nothing": plan.edited,
            f"Keeps yours, since we both changed it. Ours goes under {UPGRADE}/": plan.clashes,
            f"Keeps the rest of those exercises too. Ours goes under {UPGRADE}/": waiting,
            "New in this version, and yours once course.toml names it": plan.unnamed,
        }
    )


def _described(change: "Change") -> str:
    def standing(score: "StudentScore | None") -> str:
        if score is None or score.score is None:
            return score.status if score else "no longer in the course"
        return f"{score.score:g} / {score.max_score:g}"

    old, new = change.before, change.after
    exercises = [
        name
        for name, one in (new.exercises if new else {}).items()
        if name not in old.exercises or old.exercises[name].score != one.score
    ]
    where = f" ({', '.join(exercises)})" if exercises else ""
    return f"{change.assignment}, {old.label}: {standing(old)} -> {standing(new)}{where}"
