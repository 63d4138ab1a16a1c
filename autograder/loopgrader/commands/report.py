from pathlib import Path
from typing import Annotated

import typer

from loopgrader.coursedir import Course


def report(
    assignment: Annotated[str, typer.Argument(help="Such as unit1.")],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="The page to write, in place of reports/ASSIGNMENT.html.",
            dir_okay=False,
        ),
    ] = None,
) -> None:
    """Write one page on the class: scores, pass rates, mistakes and signals of copying."""
    from loopgrader.pages.rendering import scores_to_show
    from loopgrader.pages.report import write_report

    course = Course.open()
    output = output or course.report(assignment)
    course.check_private_output(output, ".html")
    write_report(course, assignment, scores_to_show(course, assignment), output)
    typer.echo(f"Wrote {output}. Open it in a browser.")
