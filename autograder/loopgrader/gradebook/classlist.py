"""Who is in the class, and all that each is known by: from the gradebook and the receipts."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from nbgrader import api
from sqlalchemy import select

from loopgrader.coursedir import Course
from loopgrader.gradebook.scores import label
from loopgrader.gradebook.tables import ALIASES, read_rows
from loopgrader.submissions.people import KINDS, compared, run_together, spellings
from loopgrader.submissions.receipt import read_receipt
from looplab.errors import UserError

FORMER, NUMBER, TEAM = "former", "moodle:", "team:"
"""Kinds of alias beside `KINDS`. The last two end in an assignment's id."""
KIND_OF_ID = {"canvas": "canvas", "blackboard": "username", "folders": "folder"}


class Origin(NamedTuple):
    """Of one assignment's work. Empty if it was not imported."""

    platform: str = ""
    platform_id: str = ""


@dataclass(eq=False)
class Student:
    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    aliases: set[tuple[str, str]] = field(default_factory=set)
    """Each kind and value that a roster or a sheet has given."""
    work: dict[str, Origin] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()

    @property
    def label(self) -> str:
        return label(self.id, self.name)

    @property
    def keys(self) -> set[tuple[str, str]]:
        """Whatever singles them out across assignments, apart from their id."""
        keys = {(KIND_OF_ID.get(platform, ""), key) for platform, key in self.work.values()}
        keys |= {*self.aliases, ("email", self.email)}
        return {(kind, compared(key)) for kind, key in keys if kind in KINDS and key}

    @property
    def numbers(self) -> dict[str, str]:
        """Moodle's, by assignment."""
        held = {unit: key for unit, (platform, key) in self.work.items() if platform == "moodle"}
        return self.by_assignment(NUMBER) | held

    @property
    def has_a_platforms_id(self) -> bool:
        """Such an id says nothing elsewhere: another platform gives the number to someone else."""
        numbers = {*self.numbers.values(), *(key for kind, key in self.keys if kind == "canvas")}
        return self.id.partition("-")[0] in numbers and ("id", self.id) not in self.aliases

    def by_assignment(self, prefix: str) -> dict[str, str]:
        return {k.removeprefix(prefix): v for k, v in self.aliases if k.startswith(prefix)}

    @property
    def unconfirmed(self) -> list[str]:
        """The assignments in which only a name says that the work from Moodle is theirs."""
        confirmed = self.by_assignment(NUMBER)
        return [unit for unit, number in self.numbers.items() if confirmed.get(unit) != number]


class ClassList:
    def __init__(self, course: Course, gradebook: Any) -> None:
        rows = gradebook.db.execute(select(api.Student.__table__))
        self.students = {
            row.id: Student(row.id, row.first_name or "", row.last_name or "", row.email or "")
            for row in rows
        }
        for alias in read_rows(gradebook.db, ALIASES):
            if alias.student_id in self.students:
                self.students[alias.student_id].aliases.add((alias.kind, alias.value))
        known = gradebook.db.scalars(select(api.Assignment.name))
        self.assignments = list(dict.fromkeys([*course.syllabus.assignments, *known]))
        for name in course.students_with_work():
            self.students.setdefault(name, Student(name))
        for unit in self.assignments:
            for name in course.students_with_work(unit):
                origin = Origin()
                with suppress(UserError):  # A damaged receipt has a status of its own.
                    if receipt := read_receipt(course.submitted(name, unit)):
                        origin = Origin(receipt.platform, receipt.platform_id)
                self.students[name].work[unit] = origin

    def find(self, text: str, assignment: str = "") -> Student:
        """By id, or else by anything that only one student is known by."""
        wanted, everyone = compared(text.strip()), self.students.values()
        found = [self.students[text]] if text in self.students else []
        found += [s for s in everyone if s.numbers.get(assignment) == text and s not in found]
        found = found or [student for student in everyone if _answers_to(student, wanted, text)]
        if len(found) == 1:
            return found[0]
        if found:
            choices = " or ".join(s.label + f" <{s.email}>" * bool(s.email) for s in found[:10])
            raise UserError(f"{text!r} may be {choices}. Give an id or address that only one has.")
        raise UserError(
            f"Nobody in the class has the id, address or name {text!r}. To add students before "
            "they hand in, run `loopgrader roster FILE`."
        )

    def namesakes(self) -> list[list[Student]]:
        groups = defaultdict(list)
        for student in sorted(self.students.values(), key=lambda student: student.id):
            groups[run_together(student.name)].append(student)
        return [group for name, group in groups.items() if name and len(group) > 1]

    def unclear(self) -> Iterator[list[Student]]:
        """The namesakes among whom some work from Moodle may stand under the wrong id."""
        for group in self.namesakes():
            units = {unit for student in group for unit in student.unconfirmed}
            if any(
                units - student.numbers.keys() or (student.unconfirmed and len(student.work) > 1)
                for student in group
            ):
                yield group


def _answers_to(student: Student, key: str, name: str) -> bool:
    aliases = (value for kind, value in student.aliases if not kind.startswith(TEAM))
    keys = (student.id, *aliases, *student.numbers.values(), *(key for _, key in student.keys))
    return key in map(compared, keys) or run_together(name) in spellings(student.name)
