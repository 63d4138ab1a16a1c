"""The people in a roster, a Moodle worksheet or a Canvas gradebook, and when they handed in."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from loopgrader.sheets.platforms import (
    MOODLE_ID,
    MOODLE_STATUS,
    MOODLE_TEAM,
    is_canvas,
    is_moodle,
    moodle_marks,
    refuse_shifted,
    whole_number,
)
from loopgrader.sheets.table import Row, Table, bare, read_table
from loopgrader.submissions.dates import (
    UnclearOrder,
    UnclearTime,
    day_comes_first,
    exact_moment,
    read_written,
)
from loopgrader.submissions.people import Listed, Person, compared, split_name, words_of
from looplab.errors import UserError

_KEYS = {
    "id": (
        *("student_id", "id", "Student number", "User ID", "Identifier", "Identificador"),
        *("Matrícula", "Código", "ID de estudiante", "ID del estudiante", "Código de estudiante"),
    ),
    "username": ("Username", "Login", "SIS Login ID", "NetID", "Nombre de usuario", "Usuario"),
    "idnumber": ("ID number", "SIS User ID", "lms_user_id", "Número de ID"),
    "email": (
        *("Email", "Email address", "Mail", "Correo", "Correo electrónico"),
        *("Dirección de correo", "Dirección de correo electrónico", "Dirección Email"),
    ),
}
_FIRST = ("First name", "Given name", "First", "Nombres", "Nombre(s)")
_LAST = ("Last name", "Surname", "Family name", "Last", "Apellidos", "Apellido", "Apellido(s)")
_SURNAMES = ("Primer apellido", "Apellido paterno"), ("Segundo apellido", "Apellido materno")
_FULL = ("Full name", "Student name", "Student", "Nombre completo", "Estudiante", "Alumno")
_NAME = ("Name", "Nombre")
"""The first name beside a last name, and otherwise the whole."""
_TIME = (
    *("Last modified (submission)", "Última modificación (entrega)", "Última modificación (envío)"),
    *("Submitted", "Submitted at", "timestamp", "Entregado", "Fecha de entrega"),
)
_NOBODY = {"pointspossible", "studenttest", "teststudent"}
"""Canvas's own rows."""
_TITLES = {bare(title) for titles in (*_KEYS.values(), _FULL, _NAME, _LAST) for title in titles}
_LONGEST = 120


def read_people(
    path: Path, *, with_times: bool = False, day_first: bool | None = None
) -> list[Listed]:
    table = read_table(path, _known_titles)
    if table is None:
        raise UserError(
            f"{path.name} has no header row that names a column such as id, email, username or "
            "name, in English or Spanish. Add one, or give the platform's sheet as downloaded."
        )
    columns = _Columns(table)
    times = _times(table, day_first) if with_times else {}
    rows: list[Listed] = []
    seen: dict[tuple[str, str], Listed] = {}
    for row in table.rows:
        refuse_shifted(table, row)
        if (person := columns.person(row)) is None:
            continue
        marks = moodle_marks(row[columns.status])
        listed = Listed(
            person,
            f"{table.name}, line {row.line}",
            row[columns.team],
            times.get(row.line, ""),
            *marks,
        )
        earlier = [seen.setdefault(key, listed) for key in _singling_out(person)]
        if all(other is listed for other in earlier):
            rows.append(listed)
        elif other := next(
            (o for o in earlier if (o.person, o.submitted) != (person, listed.submitted)), None
        ):
            raise UserError(
                f"{listed.where} has the same id or address as {other.where.rpartition(', ')[2]}, "
                "and differs from it. Correct one, or delete it."
            )
    if not rows:
        raise UserError(f"{path.name} lists nobody under its header.")
    bare_ids = [r for r in rows if not r.person.name and r.person.keys.keys() == {"id"}]
    if 0 < len(bare_ids) <= len(rows) / 2:
        raise UserError(
            f"{bare_ids[0].where}: {bare_ids[0].person.keys['id']!r} has no name or address, "
            "unlike most rows. Add one or, if it is a note or a total, delete the row."
        )
    return rows


def _singling_out(person: Person) -> Iterator[tuple[str, str]]:
    yield from ((kind, compared(key)) for kind, key in person.keys.items())
    if person.participant:
        yield "participant", person.participant


def _known_titles(row: Row) -> int:
    return len(_TITLES.intersection(map(bare, row.cells)))


class _Columns:
    def __init__(self, table: Table) -> None:
        header, self._table = table.header, table
        self._keys = {kind: self._best(titles) for kind, titles in _KEYS.items()}
        identifier = header.find(*MOODLE_ID)
        is_numbered = any(re.match(r"(?i)participante?\s*\d", r[identifier]) for r in table.rows)
        self._participant = identifier if is_moodle(header) or is_numbered else None
        self._is_canvas = is_canvas(header) and (
            header.find("SIS Login ID", "SIS User ID") is not None
            or any(bare(row[0]) == "pointspossible" for row in table.rows[:3])
        )
        if self._is_canvas:
            self._keys["canvas"] = header.find("ID")
        if self._is_canvas or self._participant is not None:
            del self._keys["id"]
        last = header.find(*_LAST)
        self._last = [header.find(*titles) for titles in _SURNAMES] if last is None else [last]
        has_last = any(column is not None for column in self._last)
        self._first = self._best((*_FIRST, *_NAME)) if has_last else None
        self._full = self._best(_FULL if has_last else (*_FULL, *_NAME, *_FIRST))
        self.status = header.find(*MOODLE_STATUS) if self._participant is not None else None
        self.team = header.find(*MOODLE_TEAM) if self._participant is not None else None

    def _best(self, titles: tuple[str, ...]) -> int | None:
        """Titles come in order of preference."""
        found = (self._table.header.find(title) for title in titles)
        return next((column for column in found if column is not None), None)

    def person(self, row: Row) -> Person | None:
        if list(map(bare, row.cells)) == list(map(bare, self._table.header.cells)):
            return None  # Two lists were pasted together.
        first, last = row[self._first], " ".join(row[column] for column in self._last)
        if row[self._full] and not (first and last):
            first, last = split_name(row[self._full])
        first, last = (unicodedata.normalize("NFC", " ".join(n.split())) for n in (first, last))
        keys = {k: self._key(row, k) for k, column in self._keys.items() if row[column].strip("-")}
        number = re.fullmatch(r"\D*(\d+)", whole_number(row[self._participant]))
        if self._is_canvas and ("canvas" not in keys or bare(first + last) in _NOBODY):
            return None
        if self._participant is not None and not number:
            return None
        if words_of(first)[:1] in (("participant",), ("participante",)):  # blind marking
            first = last = ""
        if max(len(first), len(last), *map(len, keys.values())) > _LONGEST:
            raise self._fault(row, f"a name or an id is over {_LONGEST} characters long")
        if not (keys or number):
            raise self._fault(row, f"{' '.join(row.cells).strip()!r} has no id, username or email")
        return Person(first, last, keys, number[1] if number else "")

    def _key(self, row: Row, kind: str) -> str:
        text = row[self._keys[kind]].removeprefix("'")
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", text):
            raise self._fault(row, f"a spreadsheet has cut an id to {text}. Format it as text")
        if kind == "email":
            text = re.sub(r"(?i)\A.*<|>\Z|\Amailto:", "", text)
            if "@" not in text:
                raise self._fault(row, f"{text!r} is no email address")
        return whole_number(text)

    def _fault(self, row: Row, cause: str) -> UserError:
        return UserError(f"{self._table.name}, line {row.line}: {cause}.")


def _times(table: Table, day_first: bool | None) -> dict[int, str]:
    """By line. A time with no zone of its own stays without."""
    column = table.header.find(*_TIME)
    texts = {row.line: row[column] for row in table.rows if re.search(r"\d|#", row[column])}
    try:
        day_first = day_comes_first(texts.values()) if day_first is None else day_first
    except UnclearTime as error:
        raise UserError(f"{table.name} {error}. Download it again.") from None
    times = {}
    for line, text in texts.items():
        try:
            written = read_written(text, day_first)
            if not written.has_time_of_day:
                raise UnclearTime("has no time of day")
            has_zone = written.zone or written.abbreviation
            times[line] = str(exact_moment(written) if has_zone else written.clock)
        except UnclearTime as error:
            way_on = " Add --day-first or --month-first." * isinstance(error, UnclearOrder)
            raise UserError(f"{table.name}, line {line}: {text!r} {error}.{way_on}") from None
    return times
