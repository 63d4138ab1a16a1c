from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loopgrader.commands.listing import echo_lists

if TYPE_CHECKING:
    from loopgrader.intake.importing import ImportOutcome

_LAYOUTS = {"folders": "a folder per student"}


def import_(
    assignment: Annotated[str, typer.Argument(help="Such as unit1.")],
    download: Annotated[
        Path, typer.Argument(metavar="ZIP_OR_DIR", help="The platform's download.", exists=True)
    ],
    timezone: Annotated[
        str | None, typer.Option(help="The zone of Blackboard's times, such as Europe/Madrid.")
    ] = None,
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
    from loopgrader.submissions.timestamps import find_zone

    zone = find_zone(timezone) if timezone else None
    outcome = import_download(Course.open(), assignment, download, zone, skip or ())
    _report(outcome, verbose)
    typer.echo(f"Next: loopgrader grade {assignment}")


def _report(outcome: "ImportOutcome", verbose: bool) -> None:
    def label(student: str, name: str) -> str:
        return f"{student} ({name})" if name else student

    fates, students = outcome.fates, outcome.students
    routine = Counter(fate.text for fate in fates if fate.kind == "routine")
    sections = {
        "Placed": [f"{f.entry} -> {f.text}" for f in fates if verbose and f.kind == "placed"],
        "Left out as usual": [f"{f.entry}: {f.text}" for f in fates if f.kind == "routine"]
        if verbose
        else [f"{count} x {reason}" for reason, count in routine.most_common()],
        "Not placed": [f"{f.entry}: {f.text}" for f in fates if f.kind == "notable"],
        "Marked late by the platform, which gives no time, so no penalty is applied here": [
            label(s.student, s.receipt.name) for s in students if s.receipt.late
        ],
        "Worth a look": [
            f"{label(s.student, s.receipt.name)} {note}" for s in students for note in s.notes
        ],
    }
    echo_lists(sections)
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
