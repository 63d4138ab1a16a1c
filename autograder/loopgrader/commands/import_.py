from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loopgrader.commands.listing import echo_lists, identity_lists
from looplab.errors import UserError

if TYPE_CHECKING:
    from loopgrader.intake.importing import Imported, ImportOutcome
    from loopgrader.submissions.receipt import Attempt

_LAYOUTS = {"folders": "a folder per student"}


def import_(
    assignment: Annotated[str, typer.Argument(help="Such as unit1.")],
    download: Annotated[
        Path, typer.Argument(metavar="ZIP_OR_DIR", help="The platform's download.", exists=True)
    ],
    sheet: Annotated[
        Path | None,
        typer.Option(
            help="The assignment's grading worksheet, for identities, times and drafts.",
            exists=True,
            dir_okay=False,
        ),
    ] = None,
    timezone: Annotated[
        str | None,
        typer.Option(
            help="The zone of the platform's times, such as Europe/Madrid. For Moodle and for a "
            "sheet, the default is the deadline's."
        ),
    ] = None,
    day_first: Annotated[
        bool | None,
        typer.Option(
            "--day-first/--month-first",
            help="How to read 02/03/2030, if the sheet's other dates do not tell.",
            show_default=False,
        ),
    ] = None,
    accept_drafts: Annotated[
        bool, typer.Option("--accept-drafts", help="Count the sheet's drafts as handed in.")
    ] = False,
    skip: Annotated[
        list[str] | None,
        typer.Option(metavar="ENTRY", help="Leave this entry unopened. May be repeated."),
    ] = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="List every entry.")] = False,
) -> None:
    """Put a download from Moodle, Canvas or Blackboard, or a folder per student, into submitted/.

    The latest attempt wins, and earlier ones are kept in attempts/. It is safe to run again.
    """
    from loopgrader.coursedir import Course
    from loopgrader.intake.importing import import_download
    from loopgrader.sheets.people import read_people
    from loopgrader.submissions.dates import find_zone

    zone = find_zone(timezone) if timezone else None
    if sheet is None and (accept_drafts or day_first is not None):
        raise UserError("--accept-drafts, --day-first and --month-first need a --sheet.")
    rows = read_people(sheet, with_times=True, day_first=day_first) if sheet else []
    rows = [replace(row, draft=False) for row in rows] if accept_drafts else rows
    outcome = import_download(Course.open(), assignment, download, zone, skip or (), rows)
    _report(outcome, verbose)
    typer.echo(f"Next: loopgrader grade {assignment}")


def _report(outcome: "ImportOutcome", verbose: bool) -> None:
    fates, students = outcome.fates, outcome.students
    routine = Counter(fate.text for fate in fates if fate.kind == "routine")
    sections = {
        "Placed": [f"{f.entry} -> {f.text}" for f in fates if verbose and f.kind == "placed"],
        "Left out as usual": [f"{f.entry}: {f.text}" for f in fates if f.kind == "routine"]
        if verbose
        else [f"{count} x {reason}" for reason, count in routine.most_common()],
        "Not placed": [f"{f.entry}: {f.text}" for f in fates if f.kind == "notable"],
        "Marked late by the platform, which gives no time": [
            s.label for s in students if s.receipt.late and not _latest(s).timestamp
        ],
        "Worth a look": [f"{s.label} {note}" for s in students for note in s.notes],
        "Handed in by the sheet, but not in the download": outcome.absent,
        "New to the class": outcome.enrolled.added if outcome.enrolled.had_roster else [],
        "Recognised by their name alone": outcome.enrolled.by_name if verbose else [],
        **identity_lists(outcome.enrolled),
    }
    echo_lists(sections)
    if by_name := len(outcome.enrolled.by_name):
        typer.echo(f"Recognised by a name that nobody else in the class has: {by_name}.")
    for line in _about_times(outcome):
        typer.echo(line)
    if outcome.uncertain_times:
        typer.echo(
            "The download does not say which time zone it uses, so each time is taken as early "
            "as it can have been. For exact late penalties, import again with --timezone."
        )
    changes = Counter(student.change for student in students)
    layout = _LAYOUTS.get(outcome.platform, outcome.platform.title())
    placed = sum(fate.kind == "placed" for fate in fates)
    typer.echo(
        f"Read as {layout}. Students: {len(students)} ({changes['new']} new, "
        f"{changes['updated']} updated, {changes['unchanged']} unchanged). Entries: {placed} "
        f"placed, {len(fates) - placed} left out{'' if verbose else ' (-v lists each)'}."
    )


def _latest(imported: "Imported") -> "Attempt":
    from loopgrader.submissions.history import counted

    return counted(imported.receipt.attempts)


def _about_times(outcome: "ImportOutcome") -> Iterator[str]:
    attempts, zone = list(map(_latest, outcome.students)), outcome.policy.zone
    if any(attempt.timed_by == "zip" for attempt in attempts):
        yield "Times are the dates in the zip, which knows no drafts. --sheet gives both."
    if any(attempt.clock for attempt in attempts):
        yield (
            f"Times are read in the deadline's zone, {zone}. For another, add --timezone."
            if zone
            else "Times have no zone yet. They take that of `loopgrader due`, or add --timezone."
        )
    untimed = [a for a in attempts if not a.timestamp and (a.platform != "canvas" or a.late)]
    if untimed and outcome.policy.penalises:
        yield (
            f"Late work has a penalty, and no time is known for {len(untimed)} of these. Import "
            "again with --sheet."
        )
