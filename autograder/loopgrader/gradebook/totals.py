"""Each student's total over the term."""

from dataclasses import dataclass

from loopgrader.coursedir import Course
from loopgrader.gradebook.classlist import TEAM, ClassList, Student
from loopgrader.gradebook.ledger import Ledger
from loopgrader.gradebook.scores import read_scores

MISSING, UNCLEAR = "no_submission", "unclear_identity"
TERM_STATUSES = {
    MISSING: "Nothing was handed in. To count that as 0, add --missing-as-zero.",
    UNCLEAR: (
        "Several ids have this name, and only the name says whose some work is. Give each "
        "assignment's worksheet to `loopgrader roster`, or join two ids with its --merge."
    ),
}


@dataclass(frozen=True)
class Total:
    student: Student
    scores: dict[str, float | None]
    """By assignment."""
    problems: dict[str, str]
    """The status of each assignment that has no score."""
    is_unclear: bool
    zeros: list[str]
    """The assignments that count 0 because nothing was handed in."""

    @property
    def status(self) -> str:
        """What the instructor can mend comes before missing work."""
        worst = sorted(self.problems.values(), key=MISSING.__eq__)
        return UNCLEAR if self.is_unclear else next(iter(worst), "graded")

    @property
    def score(self) -> float | None:
        return (
            round(sum(filter(None, self.scores.values())), 6) if self.status == "graded" else None
        )


@dataclass(frozen=True)
class Term:
    worth: dict[str, float]
    """By assignment."""
    totals: list[Total]
    unstarted: list[str]
    """The assignments that nobody has handed in."""
    assumed_on_time: int


def load_term(course: Course, missing_as_zero: bool = False) -> Term:
    with course.gradebook() as gradebook:
        known = ClassList(course, gradebook)
        results: dict[str, dict[str, tuple[str, float | None]]] = {}
        worth, assumed = dict.fromkeys(course.syllabus.assignments, 0.0), 0
        for unit in worth:
            results[unit] = {}
            for one in read_scores(course, Ledger(gradebook, unit)):
                results[unit][one.id], worth[unit] = (one.status, one.score), one.max_score
                assumed += one.timing.is_assumed
    unclear = {student for group in known.unclear() for student in group}
    teams = {t for student in known.students.values() for t in student.by_assignment(TEAM).values()}
    totals = []
    for name in sorted(known.students.keys() - teams):
        student, own = known.students[name], {unit: results[unit][name] for unit in results}
        for unit, team in student.by_assignment(TEAM).items():
            if unit in own and own[unit][0] == MISSING:
                own[unit] = results[unit].get(team, own[unit])
        is_zero = missing_as_zero and student not in unclear
        zeros = [unit for unit, (status, _score) in own.items() if is_zero and status == MISSING]
        own |= dict.fromkeys(zeros, ("graded", 0.0))
        problems = {unit: status for unit, (status, score) in own.items() if score is None}
        points = {unit: score for unit, (_status, score) in own.items()}
        totals.append(Total(student, points, problems, student in unclear, zeros))
    unstarted = [u for u in results if all(status == MISSING for status, _ in results[u].values())]
    return Term(worth, totals, unstarted, assumed)
