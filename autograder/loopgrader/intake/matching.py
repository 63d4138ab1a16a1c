"""Which student of the class a person may be. A name counts only if nobody else has it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from loopgrader.gradebook.classlist import NUMBER, Origin, Student
from loopgrader.submissions.people import Person, compared, may_agree, spellings, words_of


class Index:
    """It only grows, so each answer is checked against the student as they are now."""

    def __init__(self, students: dict[str, Student]) -> None:
        self._students = students
        self._by: dict[tuple[str, str], dict[Student, None]] = defaultdict(dict)
        for student in students.values():
            self.add(student)

    def add(self, student: Student) -> None:
        entries = [("key", compared(student.id)), *(("key", key) for _kind, key in student.keys)]
        numbers = *student.numbers.values(), *student.by_assignment(NUMBER).values()
        entries += [("number", number) for number in numbers]
        entries += [("name", spelling) for spelling in spellings(student.name)]
        for entry in entries:
            self._by[entry][student] = None

    def _find(self, what: str, values: Iterable[str]) -> list[Student]:
        found = {student: None for value in values for student in self._by.get((what, value), ())}
        return [student for student in found if self._students.get(student.id) is student]

    def owners(self, person: Person, assignment: str) -> list[Student]:
        """Those who share an id, a login or an address with this person."""
        found = self._find("key", map(compared, person.keys.values()))
        owners = [student for student in found if _shares_a_key(student, person)]
        if exact := [s for s in owners if s.id in person.keys.values()]:
            twins = {compared(student.id) for student in exact}  # such as Ana beside ana
            owners = [s for s in owners if s in exact or compared(s.id) not in twins]
        return owners or [
            student
            for student, unit in self._numbered(person, assignment)
            if student.by_assignment(NUMBER).get(unit) == person.participant
        ]

    def of_folder(self, name: str, assignment: str) -> Student | None:
        """A folder may be named after anything, but `Ana` and `ana` are two students' folders."""
        found = self._find("key", [compared(name)])
        numbered = [s for s, _unit in self._numbered(Person(participant=name), assignment)]
        choices = (
            [s for s in found if Origin("folders", name) in s.work.values()],
            [self._students[name]] if name in self._students else [],
            numbered,
            [s for s in found if compared(name) in {key for k, key in s.keys if k != "folder"}],
        )
        return next((students[0] for students in choices if len(students) == 1), None)

    def holders(self, person: Person, assignment: str) -> list[tuple[Student, str]]:
        """Whose folder holds the work that Moodle gave this number, and for which assignment."""
        return [(s, unit) for s, unit in self._numbered(person, assignment) if unit in s.work]

    def _numbered(self, person: Person, assignment: str) -> Iterator[tuple[Student, str]]:
        """A site gives out each number once, so with the name it also tells the assignment."""
        for student in self._find("number", [person.participant]):
            for unit, number in student.numbers.items():
                is_meant = (
                    unit == assignment if assignment else may_agree(student.name, person.name)
                )
                if number == person.participant and is_meant:
                    yield student, unit

    def namesakes(self, person: Person, assignment: str) -> list[Student]:
        """Without those who are known to be someone else."""
        words = words_of(person.name)
        return [
            student
            for student in self._find("name", spellings(person.name))
            if (theirs := words_of(student.name))
            if "".join(theirs) == "".join(words) or 1 in (len(theirs), len(words))
            if not differs(student, person, assignment)
        ]

    def by_number(self, person: Person, assignment: str) -> Student | None:
        """The student whose id is this person's number, if nothing is against it."""
        number = person.participant or person.keys.get("canvas", "")
        student = self._students.get(number)
        if student is None or differs(student, person, assignment):
            return None
        if student.numbers:  # A team keeps its number from one assignment to the next.
            return student if person.participant and may_agree(student.name, person.name) else None
        is_named_alike = student.name and person.name and may_agree(student.name, person.name)
        return student if is_named_alike or {k for k, _ in student.keys} <= {"folder"} else None


def _shares_a_key(student: Student, person: Person) -> bool:
    own = student.keys | (set() if student.has_a_platforms_id else {("id", compared(student.id))})
    theirs = {(kind, compared(key)) for kind, key in person.keys.items()}
    shared = {key for _, key in own} & {key for _, key in theirs}
    if own & theirs or any("@" in key for key in shared):
        return True
    # One system's username is another's id. But two systems may give out the same number.
    is_named_alike = may_agree(student.name, person.name)
    return not differs(student, person) and any(is_named_alike or not k.isdigit() for k in shared)


def differs(student: Student, person: Person, assignment: str = "") -> bool:
    """Whether they have different keys of one kind, or different numbers in this assignment."""
    own, number = student.keys, student.numbers.get(assignment)
    if list(student.numbers.values()).count(number or "") > 1:
        number = None  # It came along with an exercise that moved here from another assignment.
    kinds = {kind for kind, _key in own} - {"folder"}
    return bool(person.participant and number not in (None, person.participant)) or any(
        kind in kinds and (kind, compared(key)) not in own for kind, key in person.keys.items()
    )
