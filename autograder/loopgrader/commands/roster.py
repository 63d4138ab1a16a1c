from pathlib import Path
from typing import Annotated

import typer

from loopgrader.commands.listing import echo_lists, identity_lists
from loopgrader.coursedir import Course
from looplab.errors import UserError


def roster(
    file: Annotated[
        Path | None,
        typer.Argument(
            help="CSV or .xlsx: your own list, a Moodle worksheet or a Canvas gradebook.",
            exists=True,
            dir_okay=False,
            show_default=False,
        ),
    ] = None,
    merge: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="ID OTHER", help="These are one student, who keeps the first id."),
    ] = None,
    merge_by_name: Annotated[
        bool,
        typer.Option(
            "--merge-by-name",
            help="Ids of one name are one student, unless something shows that they are two.",
        ),
    ] = False,
) -> None:
    """Say who is in the class, so that each has one id all term. With no file, list them.

    Nobody is removed, and it is safe to run again.
    """
    from loopgrader.intake.rosters import change_class
    from loopgrader.sheets.people import read_people

    if merge and merge_by_name:
        raise UserError("Give either --merge or --merge-by-name.")
    course, rows = Course.open(), read_people(file) if file else []
    outcome, known, unlisted = change_class(course, rows, merge or (), merge_by_name)
    everyone = sorted(known.students.values(), key=lambda student: student.id)
    is_listing = not (file or merge or merge_by_name)
    echo_lists(
        {
            "The class": [f"{s.label} {s.email}".strip() for s in everyone if is_listing],
            "Recognised by their name alone": outcome.by_name,
            "In the class, and not in this file": [student.label for student in unlisted],
            **identity_lists(outcome),
        }
    )
    read = f"Read {file.name}. Listed: {len(rows)} ({len(outcome.added)} new). " if file else ""
    typer.echo(f"{read}Students in the class: {len(everyone)}.")
