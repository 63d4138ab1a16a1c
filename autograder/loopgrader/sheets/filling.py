"""Match a platform's rows to the graded students, and fill in each score that can be trusted."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

from loopgrader.gradebook.scores import StudentScore
from loopgrader.sheets.platforms import Seat, Sheet, parse_number
from loopgrader.sheets.table import bare
from loopgrader.submissions.history import counted
from loopgrader.submissions.people import compared
from loopgrader.submissions.receipt import Receipt
from looplab.errors import UserError

_CENT = Decimal("0.01")


@dataclass
class Filled:
    data: bytes = b""
    grades: dict[int, str] = field(default_factory=dict)
    """By the row's line."""
    unfilled: list[tuple[Seat, str]] = field(default_factory=list)
    notes: list[tuple[Seat, str]] = field(default_factory=list)
    absent: list[StudentScore] = field(default_factory=list)
    """Those who handed something in and have no row."""
    zeros: list[Seat] = field(default_factory=list)
    """The newest Moodle takes a grade of 0 for none."""
    teams: list[str] = field(default_factory=list)
    """The ids of those who turned out to be Moodle groups."""


def fill(
    sheet: Sheet,
    scores: Mapping[str, StudentScore],
    receipts: Mapping[str, Receipt | None],
    aliases: Mapping[str, Collection[tuple[str, str]]] | None = None,
) -> Filled:
    """`aliases` are each student's `Student.keys`."""
    # The gradebook also holds those who only handed in other assignments.
    present = [student for student in scores.values() if student.status != "no_submission"]
    matcher, filled, seated = _Matcher(sheet, present, receipts, aliases or {}), Filled(), set()
    for seat in sheet.seats:
        students = matcher.students_for(seat)
        seated |= {student.id for student in students}
        if reason := _obstacle(seat, students) or _overlooked(seat, students[0], receipts):
            kept = f"; its grade stays {seat.grade}" if seat.grade else ""
            filled.unfilled.append((seat, reason + kept))
        else:
            _fill_seat(sheet, seat, students[0], filled)
    if not seated:
        raise UserError(
            f"No row of {sheet.table.name} matches a student who handed in this assignment. "
            "Is it this assignment's sheet, from the platform that the work came from?"
        )
    filled.absent = [student for student in present if student.id not in seated]
    filled.teams = [team.id for teams in matcher.by_team.values() for team in teams]
    filled.data = sheet.table.edited(sheet.column, filled.grades)
    return filled


def _key(text: str) -> str:
    return compared(unicodedata.normalize("NFC", text))


class _Matcher:
    def __init__(
        self,
        sheet: Sheet,
        students: list[StudentScore],
        receipts: Mapping[str, Receipt | None],
        aliases: Mapping[str, Collection[tuple[str, str]]],
    ) -> None:
        self._by_id: dict[str, list[StudentScore]] = defaultdict(list)
        self.by_team: dict[str, list[StudentScore]] = defaultdict(list)
        teams = {bare(seat.team) for seat in sheet.seats} - {""}
        ids_called, logins = defaultdict(set), defaultdict(set)
        for seat in sheet.seats:
            for name in filter(None, (seat.id, *seat.aliases)):
                ids_called[_key(name)].add(seat.id)
            for name in filter(None, seat.aliases):
                logins[_key(name)].add(seat.id)
        for student in students:
            receipt = receipts.get(student.id) or Receipt("folders", student.id)
            # Moodle numbers groups and participants apart, so a group's id may be a stranger's.
            if receipt.platform == "moodle" and bare(receipt.name) in teams:
                self.by_team[bare(receipt.name)].append(student)
            elif receipt.platform == sheet.platform:
                self._by_id[receipt.platform_id].append(student)
            else:
                own = aliases.get(student.id, ())
                names = [student.email, *(k for kind, k in own if kind not in ("canvas", "folder"))]
                ids = {key for kind, key in own if kind == sheet.platform}
                ids = ids or {row for name in names for row in logins[_key(name)]}
                if not ids and receipt.platform in ("folders", "blackboard"):
                    # A name that is one student's id and another's login could be either's.
                    ids = ids_called[_key(receipt.platform_id)]
                if len(ids) == 1:
                    self._by_id[min(ids)].append(student)

    def students_for(self, seat: Seat) -> list[StudentScore]:
        return self.by_team.get(bare(seat.team), []) + self._by_id.get(seat.id, [])


def _obstacle(seat: Seat, students: list[StudentScore]) -> str:
    if seat.closed:
        return seat.closed
    if not students:
        return "no_submission" if seat.id else "the row has no id"
    if len(students) > 1:
        return f"matches several submissions ({', '.join(student.id for student in students)})"
    return "" if students[0].score is not None else students[0].status


def _overlooked(seat: Seat, student: StudentScore, receipts: Mapping[str, Receipt | None]) -> str:
    """What this sheet shows, and an import without it could not know."""
    receipt = receipts.get(student.id)
    is_known = receipt and receipt.attempts and counted(receipt.attempts).timed_by == "sheet"
    if is_known or not student.timing.has_penalty:
        return ""
    if seat.marks.draft or (seat.marks.late and not student.seconds_late):
        return f"{'a draft' if seat.marks.draft else 'late'} in Moodle: import again with --sheet"
    return ""


def _fill_seat(sheet: Sheet, seat: Seat, student: StudentScore, filled: Filled) -> None:
    exact = Decimal(str(student.score)) * seat.maximum / Decimal(str(student.max_score))
    grade = exact.quantize(_CENT, ROUND_HALF_UP)
    if grade > seat.maximum and sheet.platform == "moodle":
        filled.notes.append((seat, f"{grade} is cut to the maximum, since Moodle would skip it"))
        grade = seat.maximum.quantize(_CENT, ROUND_DOWN)
    text = filled.grades[seat.line] = str(grade).replace(".", sheet.decimal_mark)
    if seat.grade and parse_number(seat.grade) != grade:
        filled.notes.append((seat, f"{text} replaces the sheet's {seat.grade}"))
    if seat.marks.draft:
        filled.notes.append((seat, "is a draft in Moodle"))
    if not grade and sheet.platform == "moodle":
        filled.zeros.append(seat)
    theirs = [bare(word) for word in re.split(r"[\s,]+", f"{seat.name} {seat.team}")]
    if student.name and not any(word and word in bare(student.name) for word in theirs):
        filled.notes.append((seat, f"has the id of work that came from {student.name}"))
