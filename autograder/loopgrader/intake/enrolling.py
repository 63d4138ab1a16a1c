"""Give each person of a roster, a sheet or a download one id for the whole term.

It is all worked out in memory first. `save` then changes the folders and the gradebook.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from loopgrader.coursedir import Course
from loopgrader.gradebook.classlist import FORMER, NUMBER, TEAM, ClassList, Origin, Student
from loopgrader.gradebook.regrouping import Move, save_class
from loopgrader.intake.matching import Index, differs
from loopgrader.intake.students import student_ids
from loopgrader.journal import Journal
from loopgrader.submissions.people import KINDS, Listed, Person, may_agree, run_together, words_of
from looplab.errors import UserError


@dataclass
class Enrolled:
    """What the instructor is told."""

    added: list[str] = field(default_factory=list)
    by_name: list[str] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)
    unclear: list[str] = field(default_factory=list)
    backup: str = ""
    had_roster: bool = False


class Enrolment:
    def __init__(self, course: Course, gradebook: Any, assignment: str = "") -> None:
        """With no assignment it takes a roster, whose names and ids are the instructor's word."""
        self._course, self._gradebook, self._assignment = course, gradebook, assignment
        self.known = ClassList(course, gradebook)
        self._index = Index(self.known.students)
        self._moves: list[Move] = []
        self._taken = set(self.known.students)
        self._claimed: set[Student] = set()
        self.outcome = Enrolled(had_roster=any(s.aliases for s in self.known.students.values()))

    def take_rows(self, rows: Sequence[Listed]) -> list[Student]:
        # A team's work comes under the group's number, which may also be some participant's.
        rows = [replace(r, person=replace(r.person, participant="")) if r.team else r for r in rows]
        students = self.identify([row.person for row in rows])
        seen: dict[Student, Listed] = {}
        for row, student in zip(rows, students, strict=True):
            if seen.setdefault(student, row) is not row or student.id not in self.known.students:
                raise UserError(
                    f"{row.where} shares an id or an address with another row, through "
                    f"{student.label}. Correct it, or delete one of the rows."
                )
            self._learn(student, row.person)
        self._take_ids(rows, students)
        return students

    def identify(self, people: Sequence[Person], among_listed: bool = False) -> list[Student]:
        """Those who are new are added. What singles a person out comes before any name.

        With `among_listed`, a name may also lead to a student whom a row has just given.
        """
        if among_listed:
            self._claimed.clear()
        found = [self._singled_out(person) for person in people]
        self._claimed.update(filter(None, found))
        names = Counter(run_together(person.name) for person in people)
        for n, person in enumerate(people):
            if found[n] is None:
                found[n] = self._recognised(person, names[run_together(person.name)] == 1)
        new = [n for n, student in enumerate(found) if student is None]
        for n, student in zip(new, self._add([_wanted_id(people[n]) for n in new]), strict=True):
            found[n] = student
            self.outcome.added.append(student.id)
        students = list(filter(None, found))
        for person, student in zip(people, students, strict=True):
            if len(words_of(student.name)) < min(2, len(words_of(person.name))):
                student.first_name, student.last_name = person.first_name, person.last_name
        self._gather(people, students)
        return students

    def _singled_out(self, person: Person) -> Student | None:
        if folder := person.keys.get("folder"):
            return self._index.of_folder(folder, self._assignment)
        if not (owners := self._index.owners(person, self._assignment)):
            holders = self._index.holders(person, self._assignment)
            return next((student for student, _ in holders if not differs(student, person)), None)
        kept, *others = sorted(owners, key=lambda s: (not _needs_its_id(s), s.has_a_platforms_id))
        for other in others:
            if not may_agree(kept.name, other.name) or are_distinct(kept, other):
                raise UserError(
                    f"{', '.join(person.keys.values())} would be both {kept.label} and "
                    f"{other.label}. Correct that row or, if they are one person, run "
                    f"`loopgrader roster --merge {kept.id} {other.id}`."
                )
            self.merge(kept, other)
        return kept

    def _recognised(self, person: Person, is_only_one: bool) -> Student | None:
        namesakes = self._index.namesakes(person, self._assignment)
        student = self._index.by_number(person, self._assignment)
        is_by_name = len(namesakes) == 1 and is_only_one and namesakes != [student]
        if is_by_name:
            student = namesakes[0]
        elif namesakes and student not in namesakes:
            student = None
        if student is None or student in self._claimed:
            return None
        self._claimed.add(student)
        self.outcome.by_name += [student.id] * is_by_name
        return student

    def _add(self, wanted: list[str]) -> list[Student]:
        safe, students = student_ids(set(wanted), self._taken), []
        for name in map(safe.__getitem__, wanted):
            choices = (f"{name}-{n}" if n > 1 else name for n in count(1))
            student = Student(next(choice for choice in choices if choice not in self._taken))
            self._taken.add(student.id)
            self.known.students[student.id] = student
            students.append(student)
        self._claimed.update(students)
        return students

    def _gather(self, people: Sequence[Person], students: list[Student]) -> None:
        """Work that came without a sheet may stand under another id than its author's."""
        for person, student in zip(people, students, strict=True):
            for holder, unit in self._index.holders(person, self._assignment):
                if holder is student:
                    continue
                if len(holder.work) == 1 and not holder.keys and holder not in self._claimed:
                    self.merge(student, holder)
                else:
                    self.outcome.moved.append(f"{unit} of {holder.label} -> {student.label}")
                    self._moves.append(Move(holder.id, student.id, unit))
                    student.work[unit] = holder.work.pop(unit)
                    holder.aliases -= {(NUMBER + unit, person.participant)}
                    self._index.add(student)

    def _learn(self, student: Student, person: Person) -> None:
        student.aliases |= set(person.keys.items())
        numbers = {self._assignment: person.participant} if self._assignment else student.numbers
        if person.keys and person.participant:
            units = [unit for unit, number in numbers.items() if number == person.participant]
            student.aliases -= {a for a in student.aliases if a[0].removeprefix(NUMBER) in units}
            student.aliases |= {(NUMBER + unit, person.participant) for unit in units}
        if not (self._assignment and student.email):
            student.email = person.keys.get("email", student.email)
        if not self._assignment and person.name not in ("", student.name):
            student.first_name, student.last_name = person.first_name, person.last_name
        self._index.add(student)

    def _take_ids(self, rows: Sequence[Listed], students: list[Student]) -> None:
        """An id that we had to make up gives way to the roster's own."""
        wanted = {
            n: key
            for n, (row, student) in enumerate(zip(rows, students, strict=True))
            if (key := row.person.keys.get("id")) and key not in self._taken
            if student.id in (student.email, student.name) or student.has_a_platforms_id
            if not _needs_its_id(student)
        }
        for n, renamed in zip(wanted, self._add(list(wanted.values())), strict=True):
            self.merge(renamed, students[n])
            students[n] = renamed

    def merge(self, kept: Student, other: Student) -> None:
        kept.first_name, kept.last_name = (
            (kept.first_name, kept.last_name) if kept.name else (other.first_name, other.last_name)
        )
        self.outcome.moved.append(f"{other.label} -> {kept.label}")
        self._moves.append(Move(other.id, kept.id))
        emails = {("email", other.email)} if other.email else set()
        kept.aliases |= {*other.aliases, *emails, (FORMER, other.id)}
        kept.email, kept.work = kept.email or other.email, other.work | kept.work
        del self.known.students[other.id]
        self._index.add(kept)

    def note_work(self, platform: str, students: dict[str, Student]) -> None:
        """What is about to be imported, by the download's id."""
        for key, student in students.items():
            if platform != "folders" or self._assignment not in student.work:
                student.work[self._assignment] = Origin(platform, key)

    def vouch_for(self, student: Student) -> None:
        """The instructor has said that all this work is theirs."""
        student.aliases |= {(NUMBER + unit, number) for unit, number in student.numbers.items()}

    def join_team(self, member: Student, team: Student) -> None:
        member.aliases -= {alias for alias in member.aliases if alias[0] == TEAM + self._assignment}
        member.aliases.add((TEAM + self._assignment, team.id))

    def save(self, journal: Journal) -> None:
        """It commits nothing."""
        backup = save_class(self._course, self._gradebook, journal, self.known, self._moves)
        self.outcome.backup = self._course.shown(backup) if backup else ""
        self.outcome.unclear = [", ".join(s.label for s in group) for group in self.known.unclear()]
        for names in (self.outcome.added, self.outcome.by_name):
            names[:] = [self.known.students[n].label for n in names if n in self.known.students]


def _wanted_id(person: Person) -> str:
    keys = (person.keys[kind] for kind in KINDS if kind in person.keys)
    return next(keys, person.participant or person.name)


def _needs_its_id(student: Student) -> bool:
    """Work that nothing imported, as from nbgrader's exchange, will come under that id again."""
    return any(not origin.platform for origin in student.work.values())


def are_distinct(one: Student, other: Student) -> bool:
    return any(differs(one, Person(keys={kind: key})) for kind, key in other.keys)
