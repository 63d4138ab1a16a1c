"""A roster or a sheet gives the same people however it was saved."""

import csv
import io
from datetime import datetime
from decimal import Decimal

import pytest
from openpyxl import Workbook

from loopgrader.sheets.people import read_people
from loopgrader.sheets.platforms import read_sheet
from loopgrader.submissions.people import Person
from looplab.errors import UserError
from looplab.syllabus import Assignment

CLEAN = (
    "id,first_name,last_name,email\n007,Ana,Núñez Paz,ana@example.org\ns2,Ben,Dos,b@example.org\n"
)
PEOPLE = [
    Person("Ana", "Núñez Paz", {"id": "007", "email": "ana@example.org"}),
    Person("Ben", "Dos", {"id": "s2", "email": "b@example.org"}),
]
SPANISH = """Identificador;Nombre completo;Estado;Calificación;Calificación máxima;\
Última modificación (entrega);Última modificación (calificación)
Participante101;Ana Núñez;Enviado para calificar - 2 horas después;;10,00;{};-
Participante102;Ben Dos;Borrador (no enviado);;10,00;{};-
Participante103;Cam Tres;Sin entrega;;10,00;-;-
"""


@pytest.fixture
def saved(tmp_path):
    def save(content, encoding="utf-8"):
        path = tmp_path / "class.csv"
        if isinstance(content, Workbook):
            content.save(path := path.with_suffix(".xlsx"))
        else:
            path.write_bytes(content.encode(encoding))
        return path

    return save


def workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\r\n" + CLEAN.replace(",", ";"),
        "Name: Agents,,,\n\n" + CLEAN.replace("\n", " \n,,,\n"),
        CLEAN + CLEAN,
        CLEAN.replace("id,first_name,last_name,email", "Matrícula,Nombre,Apellido(s),Correo"),
        'E-mail,Student ID,Name\nAna <ana@example.org>,007,"Núñez  Paz, Ana"\n'
        "b@example.org,s2,Ben Dos",
        "ID\tNombres\tPrimer apellido\tSegundo apellido\tCorreo electrónico\n"
        "007\tAna\tNúñez\tPaz\tana@example.org\ns2\tBen\tDos\t\tb@example.org",
    ],
    ids=range(6),
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_roster_as_people_save_it(saved, text, encoding):
    assert [row.person for row in read_people(saved(text, encoding))] == PEOPLE


def test_a_roster_in_a_workbook(saved):
    book = workbook(["Agents, 2030"], [], *csv.reader(io.StringIO(CLEAN)))
    book.active["A4"], book.active["A4"].number_format = 7, "000"
    book.create_sheet("Notes", 0).append(["Ask about the room"])
    assert [row.person for row in read_people(saved(book))] == PEOPLE
    book.copy_worksheet(book["Sheet"])
    with pytest.raises(UserError, match="in Sheet and Sheet Copy"):
        read_people(saved(book))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ana,Núñez\n", "no header row"),
        ("id,name\n", "lists nobody"),
        (CLEAN + "s3,Cam,Tres,B@example.org", "line 4 has the same id or address as line 3"),
        (CLEAN + ",Cam,Tres,", "line 4: 'Cam Tres' has no id"),
        (CLEAN.replace("007", "1.23457E+11"), "line 2: a spreadsheet has cut an id"),
        (CLEAN.replace("Ben,", "Ben,Jr,"), "line 3 has more cells"),
        (CLEAN + "Total: 2,,,", "line 4: 'Total: 2' has no name or address"),
        ("PK\x03\x04 cut short", "is damaged"),
    ],
    ids=range(8),
)
def test_what_is_unclear_is_named(saved, text, cause):
    with pytest.raises(UserError, match=cause):
        read_people(saved(text))


@pytest.mark.parametrize(
    "times",
    [
        ("sábado, 2 de marzo de 2030, 13:05", "miércoles, 13 de marzo de 2030, 09:00"),
        ("02/03/2030 13:05", "13/03/2030 9:00"),
        ("3/2/30 1:05 PM", "3/13/30 9:00 AM"),
    ],
)
def test_times_and_drafts_of_a_spanish_worksheet(saved, times):
    rows = read_people(saved(SPANISH.format(*times), "cp1252"), with_times=True)
    assert [(r.person.participant, r.submitted, r.draft, r.late) for r in rows] == [
        ("101", "2030-03-02 13:05:00", False, True),
        ("102", "2030-03-13 09:00:00", True, False),
        ("103", "", False, None),
    ]


def test_an_order_that_no_date_tells_is_asked_for(saved):
    path = saved(SPANISH.format("02/03/2030 13:05", "04/03/2030 9:00"))
    with pytest.raises(UserError, match=r"line 2: '02/03/2030 13:05' could have.*--day-first"):
        read_people(path, with_times=True)
    assert read_people(path, with_times=True, day_first=True)[0].submitted.startswith("2030-03-02")


def test_a_worksheet_in_a_workbook_goes_back_as_moodles_csv(saved):
    header = ["Identifier", "Grade", "Maximum grade", "Last modified (submission)"]
    path = saved(
        workbook(
            ["Unit 1"],
            [*header, "Last modified (grade)"],
            ["Participant 101", None, 12.5, datetime(2030, 3, 2, 13, 5), datetime(2030, 3, 4, 9)],
        )
    )
    assert read_people(path, with_times=True)[0].submitted == "2030-03-02 13:05:00"
    sheet = read_sheet(path, Assignment("unit1", "", (), {}), None, None)
    assert (sheet.advice, sheet.seats[0].maximum) == ([], Decimal("12.5"))
    assert sheet.table.edited(sheet.column, {sheet.seats[0].line: "7.25"}).decode() == (
        f"{','.join(header)},Last modified (grade)\r\n"
        "Participant 101,7.25,12.5,2030-03-02 13:05:00,2030-03-04 09:00:00\r\n"
    )
