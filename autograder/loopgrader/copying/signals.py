"""An assignment's signals of copying, each with the code that a person needs to judge it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from loopgrader.copying.given import Given, given_by
from loopgrader.copying.marks import Mark, Place, marks_in
from loopgrader.copying.matching import Answers, Group
from loopgrader.coursedir import Course
from loopgrader.exercises import read_source
from loopgrader.gradebook.scores import StudentScore
from loopgrader.submissions.receipt import read_receipt
from looplab.disk import digest_of
from looplab.errors import UserError
from looplab.notebooks.companions import companions, files_in, modules, read_own
from looplab.notebooks.reader import parse_notebook
from looplab.notebooks.template import role_of, template_of

_MOST_LINES, _LONGEST_LINE = 150, 300


@dataclass(frozen=True)
class Listing:
    student: str
    """Empty for the solution."""
    file: str
    lines: list[tuple[str, bool]]
    """Each with whether the other listing has it too, and the course did not give it."""


@dataclass(frozen=True)
class Signal:
    exercise: str
    students: tuple[str, ...]
    is_of_the_solution: bool
    is_one_file: bool
    """Whether all handed in the very same bytes."""
    listings: tuple[Listing, Listing]


@dataclass(frozen=True)
class _Answer:
    file: str
    cells: list[str]
    digest: str = ""


def find_signals(
    course: Course, assignment: str, scores: Mapping[str, StudentScore]
) -> tuple[list[Signal], list[str]]:
    """With the exercises that could not be compared, for want of their source or release."""
    given = given_by(course)
    signals: list[Signal] = []
    left_out = []
    for name in course.assignment(assignment).exercises:
        try:
            exercise = _Exercise(course, assignment, name, scores)
        except UserError:
            left_out.append(name)
        else:
            signals += exercise.signals(given)
    return signals, left_out


class _Exercise:
    def __init__(
        self, course: Course, assignment: str, name: str, scores: Mapping[str, StudentScore]
    ) -> None:
        self._course, self._assignment, self._name, self._scores = course, assignment, name, scores
        path = course.source(assignment) / f"{name}.ipynb"
        source = read_source(course, path)
        template = template_of(read_source(course, course.release(assignment) / path.name), source)
        answers = [c.source for c in source.cells if c.kind == "code" and role_of(c) == "answer"]
        self._solution = _Answer(course.shown(path), answers)
        self._released = {slot.cell.source.strip() for slot in template}
        self._given, self._asked = (
            {name for slot in template if slot.role == role for name in slot.names}
            for role in ("given", "answer")
        )

    def signals(self, given: Given) -> Iterator[Signal]:
        answers, digests = Answers(given, self._marks(self._solution)), {}
        for student in self._scores:
            if answer := self._read(student):
                answers.add(student, self._marks(answer))
                digests[student] = answer.digest
        for group in answers.groups():
            uploads = {(self._team_of(student), digests[student]) for student in group.members}
            if group.is_of_the_solution or len(uploads) > 1:
                yield from self._signal(group, digests, given)

    def _signal(self, group: Group, digests: dict[str, str], given: Given) -> Iterator[Signal]:
        """Two answers are read again, so that the class's code is never all in memory."""
        first = group.members[0]
        other = next((s for s in group.members if digests[s] != digests[first]), group.members[-1])
        pair = ("", first) if group.is_of_the_solution else (first, other)
        left, right = (self._read(student) if student else self._solution for student in pair)
        if left and right:
            shared = set(filter(given.weight, set(self._marks(left)) & set(self._marks(right))))
            listings = self._listing(pair[0], left, shared), self._listing(pair[1], right, shared)
            is_one_file = not group.is_of_the_solution and digests[other] == digests[first]
            members = tuple(group.members)
            yield Signal(self._name, members, group.is_of_the_solution, is_one_file, listings)

    def _read(self, student: str) -> _Answer | None:
        """The student's own code: not what this release, or an earlier one, came with."""
        record = self._scores[student].exercises[self._name].record
        path = self._course.submitted(student, self._assignment) / (
            (record and record.file) or f"{self._name}.ipynb"
        )
        if not (data := read_own(path)):
            return None
        with suppress(UserError):
            notebook = parse_notebook(data)
            cells = [
                cell.source
                for cell in notebook.cells
                if cell.kind == "code" and role_of(cell) in ("answer", "extra")
                if cell.source.strip() not in self._released and not cell.fits_checksum
            ]
            beside = [name for name in files_in(path.parent) if name.endswith(".py")]
            cells += modules(companions(notebook.code, beside, lambda n: read_own(path.parent / n)))
            return _Answer(self._course.shown(path), cells, digest_of([data]))
        return None

    def _team_of(self, student: str) -> str:
        """Some Moodles give each member a copy of the team's upload, named `TEAM-MEMBER`."""
        with suppress(UserError):
            receipt = read_receipt(self._course.submitted(student, self._assignment))
            if receipt and receipt.platform == "moodle" and "-" in receipt.name:
                return receipt.name.partition("-")[0] + "-"
            if receipt and receipt.team:
                return receipt.name
        return student

    def _places(self, answer: _Answer) -> list[Place]:
        return marks_in(answer.cells, self._given, self._asked)

    def _marks(self, answer: _Answer) -> Iterator[Mark]:
        return (place.mark for place in self._places(answer))

    def _listing(self, student: str, answer: _Answer, shared: set[Mark]) -> Listing:
        places = self._places(answer)
        marked = {(p.cell, n) for p in places if p.mark in shared for n in p.lines}
        with_code = {place.cell for place in places if place.mark.kind == "statement"}
        lines = (
            (line[:_LONGEST_LINE], (cell, number) in marked)
            for cell in sorted(with_code)
            for number, line in enumerate(answer.cells[cell].split("\n"))
            if line.strip()
        )
        return Listing(student, answer.file, list(islice(lines, _MOST_LINES)))
