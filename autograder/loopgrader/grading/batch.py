"""Grade an assignment's submissions into `autograded/` and the gradebook."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from loopgrader.coursedir import Course
from loopgrader.grading.grader import Grader, Options
from looplab.errors import UserError
from looplab.running.launchers import CAN_FORK

if TYPE_CHECKING:
    from loopgrader.grading.class_run import BatchOutcome


def grade_assignment(
    course: Course,
    assignment: str,
    options: Options | None = None,
    students: Collection[str] = (),
    force: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> "BatchOutcome":
    """Grade what has changed, for these students or for all.

    `progress` is told how many students are done, and how many there are to do.
    """
    options = options or Options()
    course.assignment(assignment)
    with course.alone():
        with Grader(course, assignment, options) as grader:
            # nbgrader takes as long to import as the fork server takes to warm up meanwhile.
            if CAN_FORK:
                grader.warm_up()
            from loopgrader.grading.class_run import ClassRun
            from loopgrader.pages.refreshing import refresh_pages

            chosen = _chosen(course, assignment, students)
            with course.gradebook() as gradebook:
                run = ClassRun(course, gradebook, assignment, grader, force)
                outcome = run.grade(chosen, progress)
        outcome.rewritten = refresh_pages(course, assignment)
    return outcome


def _chosen(course: Course, assignment: str, students: Collection[str]) -> list[str]:
    everyone = course.students_with_work(assignment)
    if unknown := sorted(set(students) - set(everyone)):
        raise UserError(
            f"There is no folder {course.shown(course.submitted(unknown[0], assignment))}."
        )
    if not everyone:
        raise UserError(
            f"Nothing is handed in for {assignment}. Bring work in with `loopgrader import "
            f"{assignment} DOWNLOAD.zip`, or put notebooks in "
            f"{course.shown(course.submitted('STUDENT', assignment))}/."
        )
    return sorted(set(students)) or everyone
