from typing import TYPE_CHECKING, Annotated

import typer

from loopgrader.commands.listing import echo_lists
from loopgrader.coursedir import Course

if TYPE_CHECKING:
    from loopgrader.building.release import ReleaseOutcome


def release(
    assignments: Annotated[
        list[str] | None, typer.Argument(help="Only these assignments.", show_default=False)
    ] = None,
) -> None:
    """Bring release/ and the gradebook into line with course.toml and your edits in source/.

    It changes everything or nothing, and keeps manual scores and comments.
    """
    from loopgrader.building import release as building

    course = Course.open()
    echo_release(building.release(course, assignments or ()))
    typer.echo(f"Released {', '.join(assignments or course.syllabus.assignments)}.")


def echo_release(outcome: "ReleaseOutcome") -> None:
    echo_lists(
        {
            "Added from the installed course": outcome.supplied,
            "Moved": outcome.moved,
            "Not for students, since course.toml does not name it under `files`": outcome.left_out,
            "Moved out of release/, since course.toml does not name it": outcome.set_aside,
            "No longer counted, though your manual marks stay in the gradebook": outcome.kept_marks,
            "Your manual scores were scaled with the new points of": outcome.scaled,
            "These cells' points changed, and your manual scores did not": outcome.unscaled,
            "The gradebook as it was before is in": [outcome.backup] if outcome.backup else [],
            "Their grading had begun, so bring the scores up to date": [
                f"loopgrader grade {unit}" for unit in outcome.reshaped
            ],
        }
    )
