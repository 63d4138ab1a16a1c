from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loopgrader.commands.listing import echo_lists
from loopgrader.coursedir import PAGE, Course
from looplab.errors import UserError

if TYPE_CHECKING:
    from loopgrader.gradebook.scores import StudentScore


def feedback(
    assignment: Annotated[str, typer.Argument(help="Such as unit1.")],
    moodle_zip: Annotated[
        Path | None,
        typer.Option(
            "--zip",
            help="Write Moodle's zip of feedback files here. Folders that were not imported from "
            "Moodle must be named after participant ids.",
            dir_okay=False,
        ),
    ] = None,
) -> None:
    """Write a page for each student under feedback/, and a zip of them for a Moodle class."""
    from loopgrader.pages.feedback import write_feedback
    from loopgrader.pages.rendering import scores_to_show

    course = Course.open()
    if moodle_zip:
        course.check_private_output(moodle_zip, ".zip")
    scores = scores_to_show(course, assignment)
    pages = write_feedback(course, assignment, scores)
    unscored = [scores[student] for student in pages if scores[student].score is None]
    echo_lists(
        {
            "Pages that give no total, and say why": [
                f"{s.id} {s.name}".strip() + f": {s.status}" for s in unscored
            ],
            "No page, since the id cannot be a folder's name": sorted(scores.keys() - pages),
        }
    )
    typer.echo(f"Wrote feedback/ID/{assignment}/{PAGE}. Pages: {len(pages)}.")
    _pack(course, assignment, scores, pages, moodle_zip)


def _pack(
    course: Course,
    assignment: str,
    scores: "dict[str, StudentScore]",
    pages: dict[str, Path],
    requested: Path | None,
) -> None:
    from loopgrader.pages.moodle import entry_name, participant_id, write_moodle_zip
    from loopgrader.submissions.receipt import read_receipt

    entries, left_out = {}, []
    for student, page in pages.items():
        folder = course.submitted(student, assignment)
        if not folder.is_dir():
            continue
        if number := participant_id(student, read_receipt(folder), trust_folders=bool(requested)):
            entries[entry_name(scores[student].name, number, assignment)] = page
        else:
            left_out.append(student)
    if entries:
        output = requested or course.moodle_zip(assignment)
        write_moodle_zip(output, entries)
        echo_lists({"Not in the zip, for want of a Moodle participant id": left_out})
        typer.echo(
            f"Wrote {output}, with {len(entries)} of them. In Moodle, choose "
            '"Upload multiple feedback files in a zip", and check the names that it lists.'
        )
    elif requested:
        raise UserError(
            "No zip was written: Moodle delivers by participant id, and no student has one. "
            "Import Moodle's own download, or name the folders in submitted/ after those ids."
        )
