"""`loopgrader roster`: take in a list of the class, or join the ids of one student."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from loopgrader.coursedir import Course
from loopgrader.gradebook.classlist import TEAM, ClassList, Student
from loopgrader.gradebook.editing import editing
from loopgrader.intake.enrolling import Enrolled, Enrolment, are_distinct
from loopgrader.pages.refreshing import refresh_pages
from loopgrader.submissions.people import Listed, run_together
from looplab.errors import UserError


def change_class(
    course: Course, rows: Sequence[Listed], merge: Sequence[str] = (), by_name: bool = False
) -> tuple[Enrolled, ClassList, list[Student]]:
    """Also returns the class, and those in it whom the rows leave out."""
    with course.alone():
        with editing(course) as (gradebook, journal):
            enrolment = Enrolment(course, gradebook)
            known = enrolment.known
            groups = [[known.find(text) for text in merge]] if merge else []
            if groups and groups[0][0] is groups[0][1]:
                raise UserError(f"Both are {groups[0][0].label} already.")
            for kept, *others in groups or (_doubles(known, rows) if by_name else ()):
                for other in others:
                    enrolment.merge(kept, other)
                enrolment.vouch_for(kept)
            listed = set(enrolment.take_rows(rows))
            enrolment.save(journal)
        for assignment in course.syllabus.assignments if enrolment.outcome.moved else ():
            refresh_pages(course, assignment)
    everyone = known.students.values()
    teams = {team for student in everyone for team in student.by_assignment(TEAM).values()}
    others = [s for s in everyone if rows and s not in listed and s.id not in teams]
    return enrolment.outcome, known, others


def _doubles(known: ClassList, rows: Sequence[Listed]) -> list[list[Student]]:
    """Ids of one name, unless anything shows that two people have it."""
    listed = Counter(run_together(row.person.name) for row in rows)
    return [
        sorted(group, key=lambda student: student.has_a_platforms_id)
        for group in known.namesakes()
        if listed[run_together(group[0].name)] < 2
        if not any(
            one.work.keys() & other.work.keys() or are_distinct(one, other)
            for one, other in combinations(group, 2)
        )
    ]
