"""One page a student: the score, each check's diagnosis, and the instructor's word."""

from dataclasses import dataclass
from pathlib import Path

from loopgrader.coursedir import Course
from loopgrader.gradebook.scores import ExerciseScore, StudentScore
from loopgrader.pages.exchange import own_pages, prepare_for_exchange
from loopgrader.pages.rendering import Topic, render, topics_of
from loopgrader.pages.statements import STATEMENTS, problem_of
from looplab.checking.results import CheckResult
from looplab.disk import write_whole
from looplab.i18n import _, in_edition


@dataclass(frozen=True)
class Section:
    """What a student may see of one exercise."""

    id: str
    topic: Topic
    scored: ExerciseScore | None
    """None if no score is to be shown."""
    notice: str
    results: list[CheckResult]
    repairs: list[str]
    comments: dict[str, str]
    """By part."""

    @property
    def is_complete(self) -> bool:
        """Nothing to revisit: a late penalty says nothing of what was learnt."""
        parts = self.scored.parts.values() if self.scored else ()
        return bool(parts) and all((part.score or 0) >= part.max_score for part in parts)


def write_feedback(
    course: Course, assignment: str, scores: dict[str, StudentScore]
) -> dict[str, Path]:
    """Write each student's page, and remove the pages of anyone who has left the course."""
    for gone in set(course.students_in("feedback", assignment)) - scores.keys():
        for page in own_pages(course.feedback(gone, assignment)):
            page.unlink()
    unit, topics = course.assignment(assignment), topics_of(course, assignment)
    # An id that was typed into the gradebook could name a path elsewhere.
    pages = {s: course.feedback_page(s, assignment) for s in scores if Path(s).name == s != ".."}
    with in_edition(course.edition):
        for student in map(scores.__getitem__, pages):
            sections = [_section(student, name, topic) for name, topic in topics.items()]
            notice = _(STATEMENTS.get(student.status, ""))
            html = render("feedback", unit=unit, student=student, sections=sections, notice=notice)
            write_whole(pages[student.id], html)
            prepare_for_exchange(course, student.id, assignment, html)
    return pages


def _section(student: StudentScore, name: str, topic: Topic) -> Section:
    exercise = student.exercises[name]
    is_scored = exercise.status == "graded" or student.status == "graded"
    # In any other state the record describes an earlier file, or earlier checks.
    record = exercise.record
    if record and exercise.status not in ("graded", record.status):
        record = None
    notice = _(STATEMENTS.get(exercise.status, ""))
    if record and record.status == exercise.status:
        notice = problem_of(record)
    elif exercise.status == student.status:
        notice = ""  # The top of the page has said it.
    if exercise.is_earlier:
        notice = _("An earlier attempt counts here, since your late one would give no more points.")
    return Section(
        id=name,
        topic=topic,
        scored=exercise if is_scored else None,
        notice=notice,
        results=[result.redacted() for result in record.results] if record and is_scored else [],
        repairs=[note.translated for note in record.repairs] if record else [],
        comments={cell.removesuffix("_answer"): text for cell, text in exercise.comments.items()},
    )
