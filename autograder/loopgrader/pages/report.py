"""One page on the whole class, for the instructor."""

import os
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from statistics import mean, median
from urllib.parse import quote

from loopgrader.copying.signals import find_signals
from loopgrader.coursedir import Course
from loopgrader.gradebook.scores import StudentScore
from loopgrader.gradebook.statuses import STATUSES
from loopgrader.pages import tallies
from loopgrader.pages.rendering import render, topics_of
from loopgrader.pages.statements import causes_of
from looplab.disk import write_whole
from looplab.i18n import in_edition


def write_report(
    course: Course, assignment: str, scores: dict[str, StudentScore], output: Path
) -> None:
    students = list(scores.values())
    graded = [student for student in students if student.score is not None]
    totals = [student.score or 0 for student in graded]
    unscored: dict[str, list[StudentScore]] = defaultdict(list)
    for student in students:
        if student.score is None:
            unscored[student.status].append(student)
    lowest_first = sorted(graded, key=lambda student: student.score or 0)
    topics = topics_of(course, assignment)
    signals, not_compared = find_signals(course, assignment, scores)
    with in_edition("en"):
        html = render(
            "report",
            unit=course.assignment(assignment),
            written=f"{datetime.now():%Y-%m-%d %H:%M}",
            topics=topics,
            students=students,
            graded=graded,
            without_record=sum(student.record is None for student in graded),
            mean=mean(totals) if totals else None,
            median=median(totals) if totals else None,
            bands=tallies.distribution(graded),
            exercises={name: tallies.exercise_tally(students, name) for name in topics},
            mistakes=tallies.mistakes(students),
            unscored=unscored,
            statuses=STATUSES,
            causes_of=causes_of,
            percent=tallies.percent,
            concerns=[(s, reasons) for s in lowest_first if (reasons := tallies.concerns(s))],
            scores=scores,
            cases=tallies.cases(signals),
            not_compared=not_compared,
            links=_links(course, assignment, list(scores), output),
        )
    write_whole(output, html)


def _links(course: Course, assignment: str, students: list[str], output: Path) -> dict[str, str]:
    """To the feedback pages that exist, relative so that the course can be moved."""
    folder = output.resolve().parent
    if not folder.is_relative_to(course.root):
        return {}
    pages = {student: course.feedback_page(student, assignment) for student in students}
    return {
        student: quote(Path(os.path.relpath(page, folder)).as_posix(), errors="replace")
        for student, page in pages.items()
        if page.is_file()
    }
