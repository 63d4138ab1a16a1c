from pathlib import Path
from typing import Annotated

import typer

from loopgrader.commands.listing import echo_assumed, echo_lists
from loopgrader.coursedir import Course
from looplab.errors import UserError
from looplab.text import printable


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
    from loopgrader.pages.moodle import pack_for_moodle
    from loopgrader.pages.rendering import scores_to_show

    course = Course.open()
    if moodle_zip:
        course.check_private_output(moodle_zip, ".zip")
    with course.alone():
        scores = scores_to_show(course, assignment)
        pages = write_feedback(course, assignment, scores)
        packed = pack_for_moodle(course, assignment, scores, pages, moodle_zip)
    unscored = [scores[student] for student in pages if scores[student].score is None]
    echo_lists(
        {
            "Pages that give no total, and say why": [f"{s.label}: {s.status}" for s in unscored],
            "No page, since the id cannot be a folder's name": sorted(scores.keys() - pages),
        }
    )
    echo_assumed(sum(student.timing.is_assumed for student in scores.values()))
    typer.echo(
        f"Wrote {course.shown(course.feedback_page('ID', assignment))}. Pages: {len(pages)}."
    )
    if packed.entries:
        echo_lists({"Not in the zip, for want of a Moodle participant id": packed.without_id})
        typer.echo(
            f"Wrote {packed.path}, with {packed.entries} of them. In Moodle, choose "
            '"Upload multiple feedback files in a zip", and check the names that it lists.'
        )
    elif packed.teams:
        typer.echo(
            f"No zip for Moodle was written, since {printable(packed.teams[0])} may be a team. An "
            "older Moodle takes a group's id for a participant's, and gives the page to the wrong "
            "person. To get the zip, add --zip feedback.zip, and check the names that Moodle lists."
        )
    elif moodle_zip:
        raise UserError(
            "No zip was written: Moodle delivers by participant id, and no student has one. "
            "Import Moodle's own download, or name the folders in submitted/ after those ids."
        )
