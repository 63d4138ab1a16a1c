from typing import Annotated

import typer

from looplab.running.limits import Limits


def grade(
    assignment: Annotated[str, typer.Argument(help="Such as unit1.")],
    student: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this student. May be repeated.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=256, help="Notebooks at a time. Default: cores + 1.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work too.")] = False,
    time_limit: Annotated[
        float,
        typer.Option(
            min=0.5, help="CPU seconds for a statement or check. Other time limits follow."
        ),
    ] = Limits.cpu_seconds,
    unconfined: Annotated[
        bool,
        typer.Option("--unconfined", help="Let students' code reach your files and the network."),
    ] = False,
) -> None:
    """Grade the work in submitted/, and list who needs attention.

    Only new or changed work is graded. Manual scores and comments stay.
    """
    from loopgrader.commands.grade_progress import grade_with_progress
    from loopgrader.coursedir import Course
    from loopgrader.grading.grader import Options

    options = Options(jobs, not unconfined, Limits.with_time(time_limit))
    _scores, summary = grade_with_progress(Course.open(), assignment, options, student or (), force)
    typer.echo(summary)
    typer.echo(f"\nNext: loopgrader export {assignment} -o grades.csv")
