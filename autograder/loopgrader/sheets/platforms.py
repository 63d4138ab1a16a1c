"""Moodle's grading worksheet and Canvas's gradebook, read as one grade cell per student."""

import re
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from loopgrader.sheets.table import SEPARATORS, Row, Table, bare, read_table
from loopgrader.submissions.people import words_of
from looplab.errors import UserError
from looplab.syllabus import Assignment

MOODLE_ID = ("Identifier", "Identificador")
MOODLE_STATUS = ("Status", "Estado", "Estatus")
MOODLE_TEAM = ("Group", "Grupo")
_MOODLE_GRADE = ("Grade", "Calificación")
_MOODLE_MODIFIED = ("Last modified (grade)", "Última modificación (calificación)")
_MOODLE_ALIASES = (
    *("Email address", "Dirección de correo", "Dirección Email"),
    *("ID number", "Número de ID", "Username", "Nombre de usuario"),
)
_CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.*?) ?\((?P<id>\d+)\)", re.DOTALL)
_CANVAS_UNTOUCHED = {"ex": "excused", "na": "not assigned, or graded anonymously"}
_RESTORE_HEADER = "{platform} needs its own header, spelt as downloaded: restore it to upload."
_NUMBER = re.compile(
    r"(?P<whole>\d{1,9}|\d{1,3}(?P<group>[.,' \xa0\u202f])\d{3}(?=(?!(?P=group))[.,]|\Z))"
    r"(?:[.,](?P<fraction>\d{1,20}))?"
)


class Marks(NamedTuple):
    draft: bool = False
    late: bool | None = None
    extended: bool = False


@dataclass(frozen=True)
class Seat:
    """One student's row."""

    line: int
    id: str
    name: str
    aliases: list[str]
    """Other things that a student's folder may be named after, such as their login."""
    grade: str
    maximum: Decimal
    team: str = ""
    closed: str = ""
    """Why the grade must stay as it is, if it must."""
    marks: Marks = Marks()  # noqa: RUF009


@dataclass(frozen=True)
class Sheet:
    platform: str
    table: Table
    column: int
    seats: list[Seat]
    decimal_mark: str
    advice: list[str]
    """What the instructor has to do for the platform to accept the upload."""


def read_sheet(
    path: Path, assignment: Assignment, column: str | None, maximum: Decimal | None
) -> Sheet:
    table = read_table(path, _is_header)
    if table is None:
        raise UserError(
            f"{path.name} has no header row of a Moodle grading worksheet (Identifier and Grade, "
            "in English or Spanish) or of a Canvas gradebook (Student and ID)."
        )
    if not is_moodle(table.header):
        return _canvas(table, _canvas_column(table, assignment, column), maximum)
    if column:
        raise UserError(f"{path.name} is a Moodle worksheet, with one grade column: drop --column.")
    return _moodle(table, maximum)


def is_sheet(path: Path) -> bool:
    try:
        return read_table(path, _is_header) is not None
    except UserError:
        return False


def parse_number(text: str) -> Decimal | None:
    """A number with either decimal mark; None if it is none, or is as ambiguous as 1,000."""
    if re.fullmatch(r"\d([.,]\d+)?[Ee][+-]?0?\d", text):
        return Decimal(text.replace(",", "."))
    found = _NUMBER.fullmatch(text)
    if not found or re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
        return None
    return Decimal(re.sub(r"\D", "", found["whole"]) + "." + (found["fraction"] or "0"))


def whole_number(text: str) -> str:
    """Saved as a number, the id 101 may have become 101.0."""
    return re.sub(r"\A(\d+)[.,]0{1,2}\Z", r"\1", text)


def moodle_marks(status: str) -> Marks:
    """From a status such as "Submitted for grading - 2 hours 5 mins late"."""
    words = set(words_of(status))
    is_late = bool(words & {"late", "despues", "retraso", "tarde"})
    return Marks(
        draft=bool(words & {"draft", "borrador"}),
        late=is_late if is_late or words & {"submitted", "enviado"} else None,
        extended=bool(words & {"extension", "prorroga", "ampliacion"}),
    )


def _is_header(row: Row) -> bool:
    return is_moodle(row) or is_canvas(row)


def is_moodle(row: Row) -> bool:
    return None not in (row.find(*MOODLE_ID), row.find(*_MOODLE_GRADE))


def is_canvas(row: Row) -> bool:
    return None not in (row.find("Student", "LastName"), row.find("ID"))


def _maximum(table: Table, row: Row, column: int | None) -> Decimal:
    if not (maximum := parse_number(row[column])):
        raise UserError(
            f"{table.name}, line {row.line}: the maximum grade {row[column]!r} is not plainly a "
            "number above zero. Write it like 100 or 12.5, or give it with --max-points."
        )
    return maximum


def _upload_advice(table: Table, platform: str) -> list[str]:
    if table.header.start == 0:
        return []
    return [f"{platform} needs the header on line 1: delete what is above it before you upload."]


def _moodle(table: Table, maximum: Decimal | None) -> Sheet:
    header = table.header
    identifier, grade = header.find(*MOODLE_ID), header.find(*_MOODLE_GRADE)
    modified = header.find(*_MOODLE_MODIFIED)
    out_of = header.find("Maximum grade", "Calificación máxima")
    assert grade is not None
    if header.find("Scale", "Escala") is not None:
        raise UserError(f"{table.name} grades on a scale of words. Set the assignment to points.")
    if out_of is None and maximum is None:
        raise UserError(f"{table.name} has no 'Maximum grade' column. Give it with --max-points.")
    name, team = header.find("Full name", "Nombre completo"), header.find(*MOODLE_TEAM)
    editable = header.find("Grade can be changed", "La calificación puede ser cambiada")
    aliases = [header.find(title) for title in _MOODLE_ALIASES]
    status = header.find(*MOODLE_STATUS)
    seats = []
    for row in table.rows:
        number = re.fullmatch(r"\D*(\d+)", row[identifier])
        refuse_shifted(table, row)
        seats.append(
            Seat(
                row.line,
                id=number[1] if number else "",
                name=row[name] or row[identifier] or " ".join(row.cells).strip(),
                aliases=[row[alias] for alias in aliases] if number else [],
                grade=row[grade],
                maximum=maximum or (_maximum(table, row, out_of) if number else Decimal(0)),
                team=row[team],
                closed="locked in Moodle" if bare(row[editable]) == "no" else "",
                marks=moodle_marks(row[status]),
            )
        )
    advice = _upload_advice(table, "Moodle")
    if table.separator != ",":
        advice.append(f"On Moodle's upload form, choose the {SEPARATORS[table.separator]}.")
    needed = (header[identifier], header[grade], header[modified])
    if needed not in zip(MOODLE_ID, _MOODLE_GRADE, _MOODLE_MODIFIED, strict=True):
        advice.append(_RESTORE_HEADER.format(platform="Moodle"))
    spanish = bare(header[grade]) != "grade"
    if spanish and any(row[modified] not in ("", "-") for row in table.rows):
        advice.append(
            "Moodle cannot read its own Spanish dates, and skips students who have one under "
            f"'{header[modified]}' unless you tick 'Permite actualizar registros...' on upload."
        )
    # Moodle reads a point in every language, but in English it cuts "87,50" down to 87.
    comma = spanish and any("," in row[out_of] for row in table.rows)
    return Sheet("moodle", table, grade, seats, "," if comma else ".", advice)


def _canvas_column(table: Table, assignment: Assignment, choice: str | None) -> int:
    unit, title = assignment.id, assignment.title
    wanted = {bare(choice)} if choice else {bare(unit), bare(title), bare(unit + title)}
    cells = dict(enumerate(table.header.cells))
    columns = {
        i: found for i, cell in cells.items() if (found := _CANVAS_ASSIGNMENT.fullmatch(cell))
    }
    matches = [i for i, found in columns.items() if wanted & set(map(bare, found.group(0, 1, 2)))]
    if len(matches) == 1:
        return matches[0]
    if not columns:
        raise UserError(f"{table.name} has no assignment column, titled like 'unit1 (5501)'.")
    raise UserError(
        f"{table.name} has {len(matches) or 'no'} columns named {choice or unit!r}. Choose one "
        f"with --column: {', '.join(repr(cells[i]) for i in matches or columns)}."
    )


def _canvas(table: Table, column: int, maximum: Decimal | None) -> Sheet:
    header = table.header
    name, first_name = header.find("Student", "LastName"), header.find("FirstName")
    identifier = header.find("ID")
    aliases = [header.find(title) for title in ("SIS Login ID", "SIS User ID")]
    points = next((row for row in table.rows if bare(row[name]) == "pointspossible"), None)
    if maximum is None:
        if points is None:
            raise UserError(
                f"{table.name} has no 'Points Possible' row to scale to. "
                "Give the assignment's maximum with --max-points."
            )
        maximum = _maximum(table, points, column)
    seats = []
    for row in table.rows:
        refuse_shifted(table, row)
        # A row with neither a name nor an id says which assignments are posted by hand.
        if row is not points and (row[name] or row[identifier]):
            seats.append(
                Seat(
                    row.line,
                    id=whole_number(row[identifier]),
                    name=f"{row[first_name]} {row[name]}".strip(),
                    aliases=[row[alias] for alias in aliases],
                    grade=row[column],
                    maximum=maximum,
                    closed=_CANVAS_UNTOUCHED.get(bare(row[column]), ""),
                )
            )
    advice = _upload_advice(table, "Canvas")
    if header[0] not in ("Student", "LastName") or header[identifier] != "ID":
        advice.append(_RESTORE_HEADER.format(platform="Canvas"))
    if table.separator not in ",;":
        advice.append("Canvas reads only commas and semicolons: save it as CSV before you upload.")
    comma = points is not None and re.search(r",\d+\Z", points[column])
    return Sheet("canvas", table, column, seats, "," if comma else ".", advice)


def refuse_shifted(table: Table, row: Row) -> None:
    width = len(table.header.cells)
    # Empty cells past the header are harmless only if the first row has them too.
    if any(row.cells[width:]) or len(row.cells) > max(width, len(table.rows[0].cells)):
        raise UserError(
            f"{table.name}, line {row.line} has more cells than the header, so its columns "
            f"are unclear. A cell that holds a {SEPARATORS[table.separator]} needs quotation marks."
        )
