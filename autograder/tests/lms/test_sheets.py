"""A platform's sheet gets the right grades, however it was saved, and nothing else changes."""

import csv
import io
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loopgrader.scores import ExerciseScore, StudentScore
from loopgrader.sheets.filling import fill
from loopgrader.sheets.platforms import parse_number, read_sheet
from loopgrader.sheets.score_table import refuse_to_replace, results_csv
from loopgrader.sheets.table import read_table
from loopgrader.submissions.receipt import Receipt
from looplab.errors import UserError
from looplab.syllabus import Assignment

UNIT = Assignment("unit1", "The loop", (), {"01_a": "", "02_b": ""})

# Each `<n>` marks the grade cell of student 10n.
ENGLISH = """\ufeffIdentifier,"Full name","Email address",Grade,"Maximum grade",\
"Grade can be changed","Last modified (grade)","Feedback comments"
"Participant 101","Sample One",one@example.org,<1>,100.00,Yes,-,"Said ""hi"";
on two lines"
"Participant 102","Sample Two",two@example.org,<2>,100.00,Yes,-,
"Participant 103","Sample Three",three@example.org,<3>,100.00,Yes,-,
"""
SPANISH = """\ufeffIdentificador,"Nombre completo",Calificación,"Calificación máxima",\
"Última modificación (calificación)"
Participante101,"Muestra Núñez",<1>,"10,00",-
Participante102,"Muestra Dos",<2>,"10,00",-
Participante103,"Muestra Tres",<3>,"10,00",-
"""
CANVAS = """Student,ID,SIS Login ID,Section,Unit 10 (5500),Unit 1 (5501),Final Score
,,,,,Manual Posting,
    Points Possible,,,,5.00,25.00,(read only)
"One, Sample",101,one,A,4.00,<1>,80.00
"Two, Sample",102,two,A,EX,<2>,
"Three, Sample",103,three,A,,<3>,
"""


def student(name, score, status="graded", **details):
    exercises = {
        "01_a": ExerciseScore("graded", 10.0, 10),
        "02_b": ExerciseScore(status, None if score is None else score - 10, 10),
    }
    return StudentScore(name, details.pop("called", ""), status, score, 60, exercises, **details)


CLASS = [student("101", 40), student("102", None, "unreadable"), student("999", 60)]


def sheet_with(text, *grades):
    for number, grade in enumerate([*grades, "", "", ""][:3], 1):
        text = text.replace(f"<{number}>", grade)
    return text


def resaved(text, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(csv.reader(io.StringIO(text.lstrip("\ufeff"))))
    return out.getvalue()


@pytest.fixture
def export(tmp_path):
    def run(text, students=CLASS, receipts=(), column=None, maximum=None):
        path = tmp_path / "sheet.csv"
        path.write_bytes(text if isinstance(text, bytes) else sheet_with(text).encode())
        sheet = read_sheet(path, UNIT, column, maximum)
        filled = fill(sheet, {s.id: s for s in students}, {r.platform_id: r for r in receipts})
        filled.text, filled.advice = filled.data.decode(), " ".join(sheet.advice)
        filled.reasons = {seat.id: reason for seat, reason in filled.unfilled}
        return filled

    return run


SAVINGS = {
    "as downloaded": lambda text: text,
    "no BOM": lambda text: text.lstrip("\ufeff"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "semicolons": lambda text: resaved(text, delimiter=";"),
    "tabs": lambda text: resaved(text, delimiter="\t"),
    "all quoted": lambda text: resaved(text, quoting=csv.QUOTE_ALL),
    "empty rows": lambda text: text.replace("\n", "\n\n,,,\n", 1) + ",,,,\n\n",
    "title": lambda text: 'Grades; the 12" class,,\n\n' + text.lstrip("\ufeff"),
    "capitals": str.upper,
    "small letters": str.lower,
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize(
    ("text", "grade"),
    [(ENGLISH, "66.67"), (SPANISH, "6,67"), (CANVAS, "16.67")],
    ids=["moodle-en", "moodle-es", "canvas"],
)
def test_only_the_grade_changes(export, text, grade, saving):
    text = SAVINGS[saving](text)
    if "," in grade and saving not in ("semicolons", "tabs", "all quoted"):
        grade = f'"{grade}"'
    filled = export(text)
    assert filled.text == sheet_with(text, grade)
    assert filled.reasons == {"102": "unreadable", "103": "no_submission"}
    assert [absent.id for absent in filled.absent] == ["999"]
    assert bool(filled.advice) == (
        saving in ("tabs", "title")
        or (saving == "semicolons" and "Student" not in text)
        or saving in ("capitals", "small letters")
    )


def test_decimal_commas_only_where_the_platform_reads_them(export):
    def commas(text):
        return resaved(text, delimiter=";").replace(".00", ",00")

    assert export(commas(ENGLISH)).text == sheet_with(commas(ENGLISH), "66.67")
    assert export(commas(CANVAS)).text == sheet_with(commas(CANVAS), "16,67")


def test_grades_in_the_sheet_are_kept_or_their_replacement_is_told(export):
    everyone = [student("101", 60), student("102", None, "timed_out"), student("103", 60)]
    filled = export(sheet_with(CANVAS, "3.00", "7.00", "ex"), everyone)
    assert filled.text == sheet_with(CANVAS, "25.00", "7.00", "ex")
    assert [note for _, note in filled.notes] == ["25.00 replaces the sheet's 3.00"]
    assert filled.reasons["102"] == "timed_out; its grade stays 7.00"
    assert filled.reasons["103"].startswith("excused")
    assert export(ENGLISH.replace("Yes", "No", 1)).reasons["101"] == "locked in Moodle"


def test_zero_is_a_grade_and_extra_credit_fits_the_platform(export):
    students = [student("101", 0), student("102", 66)]
    assert export(ENGLISH, students).text == sheet_with(ENGLISH, "0.00", "100.00")
    assert export(CANVAS, students).text == sheet_with(CANVAS, "0.00", "27.50")
    assert [seat.id for seat in export(ENGLISH, students).zeros] == ["101"]


def test_a_spanish_regrade_says_which_box_to_tick(export):
    text = SPANISH.replace(",-\n", ',"lunes, 14 de diciembre de 2026, 09:05"\n', 1)
    assert "Permite actualizar" in export(text).advice


def test_folders_match_by_login_or_email_unless_that_is_ambiguous(export):
    assert export(CANVAS, [student("ONE", 60)]).text == sheet_with(CANVAS, "25.00")
    by_email = [student("two@example.org", 60), student("s3", 30, email="Three@example.org")]
    assert export(ENGLISH, by_email).text == sheet_with(ENGLISH, "", "100.00", "50.00")
    twice = export(CANVAS, [student("one", 60), student("101", 30)])
    assert twice.reasons["101"] == "matches several submissions (one, 101)"
    crossed = export(CANVAS.replace("three", "102"), [student("101", 60), student("102", 60)])
    assert (len(crossed.grades), [absent.id for absent in crossed.absent]) == (1, ["102"])


def test_an_address_comes_before_a_number_that_may_be_someone_elses(export):
    filled = export(ENGLISH, [student("101", 60, email="two@example.org")])
    assert filled.text == sheet_with(ENGLISH, "", "100.00")


def test_a_teams_grade_goes_to_its_members_and_not_to_whoever_has_its_number(export):
    text = ENGLISH.replace('"Email address"', "Group").replace("one@example.org", "Blue")
    text = text.replace("two@example.org", "Red").replace("three@example.org", "Red")
    filled = export(text, [student("101", 60)], [Receipt("moodle", "101", "Red")])
    assert filled.text == sheet_with(text, "", "100.00", "100.00")


def test_the_wrong_sheet_is_noticed(export):
    with pytest.raises(UserError, match="No row"):
        export(CANVAS, [student("101", 60)], [Receipt("moodle", "101")])
    [(_, note)] = export(ENGLISH, [student("101", 60, called="Muestra Otra")]).notes
    assert "came from Muestra Otra" in note
    assert not export(CANVAS, [student("101", 60, called="onesample")]).notes


def test_rows_without_an_id_or_without_the_last_cells(export):
    text = CANVAS.replace(",<1>,80.00", "") + "Average,,,,,\n"
    filled = export(text)
    assert '"One, Sample",101,one,A,4.00,16.67\n' in filled.text
    assert filled.reasons[""] == "the row has no id"


@pytest.mark.parametrize("choice", ["5500", "unit 10", "Unit 10 (5500)"])
def test_choosing_the_column(export, choice):
    assert "101,one,A,3.33,," in export(CANVAS, column=choice).text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CANVAS.replace("Unit 10", "unit1"), r"2 columns.*--column: 'unit1 \(5500\)'"),
        (CANVAS.replace("Unit 1 ", "Unit 1 quiz "), "no columns named 'unit1'"),
        (CANVAS.replace("    Points Possible,,,,5.00,25.00,(read only)\n", ""), "--max-points"),
        (CANVAS.replace("25.00", "0.00"), "line 3: the maximum grade '0.00'"),
        (CANVAS.replace("25.00", '"1,000"'), "line 3: the maximum grade '1,000'"),
        (CANVAS.replace('"One, Sample"', "One, Sample"), "line 4 has more cells"),
        (CANVAS.replace('"Two, Sample"', "Two, Sample"), "line 5 has more cells"),
        (CANVAS.replace('"Three, Sample"', '"Three, Sample'), "line 6: a quotation mark"),
        (ENGLISH.replace("Maximum grade", "Scale"), "scale of words"),
        ("student_id,score\n", "no header row"),
        ("", "no header row"),
    ],
    ids=range(11),
)
def test_what_is_unclear_is_named(export, text, cause):
    with pytest.raises(UserError, match=cause):
        export(text)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_sheet_in_another_encoding_is_filled_as_utf_8(export, encoding):
    text = SPANISH.lstrip("\ufeff")
    assert export(sheet_with(text).encode(encoding)).data == export(text).data


def test_an_id_saved_as_a_decimal(export):
    text = CANVAS.replace(",101,", ",101.0,")
    assert export(text).text == sheet_with(text, "16.67")


def test_the_maximum_can_be_given(export):
    text = CANVAS.replace("25.00", "")
    assert export(text, maximum=Decimal(12)).text == sheet_with(text, "8.00")


@pytest.mark.parametrize("text", ["1000", "1000,0", "1,000.00", "1.000,00", "1 000", "1.00E+03"])
def test_numbers_as_spreadsheets_write_them(text):
    assert parse_number(text) == 1000


CELLS = st.lists(st.text('a",;\n\r é', max_size=4), min_size=2, max_size=2)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(CELLS, max_size=4), st.sampled_from(",;\t"))
def test_edits_agree_with_the_csv_module(tmp_path_factory, rows, separator):
    path, out = tmp_path_factory.getbasetemp() / "table.csv", io.StringIO()
    csv.writer(out, delimiter=separator).writerows(
        [["a", "b", "c"], *([a, "x", b] for a, b in rows)]
    )
    path.write_bytes(out.getvalue().encode())
    table = read_table(path, lambda row: row[1] == "b")
    edited = table.edited(1, {row.line: "1,5" for row in table.rows}).decode()
    _, *read = csv.reader(io.StringIO(edited, newline=""), delimiter=separator)
    assert read == [[a, "1,5", b] for a, b in rows]


def test_our_own_table_has_no_false_zero_and_no_formula():
    students = [*CLASS[:2], *(student(f"{sign}1+1", 12.5) for sign in "=+-@")]
    assert results_csv(UNIT, students).decode().splitlines() == [
        "student_id,status,score,max_score,01_a,02_b",
        "101,graded,40,60,10,30",
        "102,unreadable,,60,10,",
        *(f"'{sign}1+1,graded,12.5,60,10,2.5" for sign in "=+-@"),
    ]


def test_a_sheet_is_not_overwritten_by_accident(tmp_path):
    sheet, earlier = tmp_path / "sheet.csv", tmp_path / "grades.csv"
    sheet.write_text(CANVAS, encoding="utf-8")
    earlier.write_bytes(results_csv(UNIT, CLASS))
    with pytest.raises(UserError, match="the sheet itself"):
        refuse_to_replace(tmp_path / ".." / tmp_path.name / "sheet.csv", sheet)
    with pytest.raises(UserError, match="give it to --into"):
        refuse_to_replace(sheet, None)
    refuse_to_replace(earlier, None)
