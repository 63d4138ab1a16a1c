import re
from typing import TYPE_CHECKING, Annotated

import typer

from loopgrader.commands.listing import echo_lists
from loopgrader.coursedir import Course
from looplab.errors import UserError

if TYPE_CHECKING:
    from loopgrader.intake.scheduling import Schedule


def _percent(text: str) -> float:
    if (
        not re.fullmatch(r"\d{1,3}([.,]\d+)? ?%?", text)
        or (percent := float(text.strip(" %").replace(",", "."))) > 100
    ):
        raise typer.BadParameter(f"{text!r} is no percentage from 0 to 100.")
    return percent


def due(
    assignment: Annotated[str, typer.Argument(help="Such as unit1.")],
    when: Annotated[
        list[str] | None,
        typer.Argument(
            help='Such as "2030-03-01 23:59 America/Lima", or `none`. Without it, the deadline '
            "stays.",
            show_default=False,
        ),
    ] = None,
    per_day: Annotated[
        float | None,
        typer.Option(
            metavar="PERCENT",
            parser=_percent,
            help="The share of the points earned that each day begun costs.",
        ),
    ] = None,
    grace: Annotated[
        int | None,
        typer.Option(metavar="MINUTES", min=0, max=10**6, help="Lateness begins after these."),
    ] = None,
    student: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Give this student an extension until WHEN."),
    ] = None,
) -> None:
    """Set or show a deadline and its penalty, or one student's extension.

    Scores follow at once. A late attempt never costs what the work before it had earned.
    """
    from loopgrader.intake.scheduling import Request, schedule

    if student and (per_day is not None or grace is not None):
        raise UserError(
            "--per-day and --grace hold for the whole class. Set them without --student."
        )
    if student is not None and not when:
        raise UserError("Give the extension's date, or `none` to take it away.")
    request = Request(" ".join(when) if when else None, per_day, grace, student)
    _report(assignment, schedule(Course.open(), assignment, request))


def _report(assignment: str, outcome: "Schedule") -> None:
    policy = outcome.policy
    echo_lists(
        {
            "Scores that changed": outcome.changed,
            "Extensions": [f"{who}: {policy.shown(until)}" for who, until in outcome.extensions],
            "Written again, to match": outcome.rewritten,
        }
    )
    if outcome.retimed:
        typer.echo(f"Moodle's times are now read in {policy.zone}. Students: {outcome.retimed}.")
    if outcome.untimed:
        typer.echo(
            f"Without a score until their time is known: {outcome.untimed}. Import the download "
            "again with --sheet."
        )
    if policy.due is None:
        typer.echo(f"{assignment} has no deadline, so nothing is late.")
    else:
        typer.echo(f"{assignment} is due {policy.shown(policy.due)}. {policy.rule}")
