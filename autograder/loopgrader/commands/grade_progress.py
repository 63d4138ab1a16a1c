"""Grade on a terminal: a progress bar, then the summary."""

import time
from collections.abc import Collection
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from loopgrader.coursedir import Course
from loopgrader.grading.batch import grade_assignment
from loopgrader.grading.grader import Options

if TYPE_CHECKING:
    from loopgrader.gradebook.scores import StudentScore


def grade_with_progress(
    course: Course,
    assignment: str,
    options: Options,
    students: Collection[str] = (),
    force: bool = False,
) -> tuple["dict[str, StudentScore]", str]:
    """Returns the scores and the summary."""
    began = time.monotonic()
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    quiet = not console.is_terminal
    with Progress(*columns, console=console, transient=True, disable=quiet) as bar:
        task = bar.add_task(f"Grading {assignment}", total=None)
        outcome = grade_assignment(
            course,
            assignment,
            options,
            students,
            force,
            lambda done, total: bar.update(task, completed=done, total=total),
        )
    # These import nbgrader, which must not hold up the start of the fork server.
    from loopgrader.commands.grade_summary import summary
    from loopgrader.gradebook.scores import load_scores

    scores = load_scores(course, assignment, students or None)
    return scores, summary(assignment, scores, outcome, time.monotonic() - began)
