"""An instructor's evening on each platform: import a damaged download, grade it, export."""

import csv
import json

import pytest
from support.downloads import FIRST, loopgrader, moodle, saved_zip, starter, zipped

from loopgrader.building.answers import SOLUTION
from loopgrader.samples import SampleNotebooks

NAMES = {101: "Sample One", 102: "Muestra Núñez", 103: "样本 三"} | dict.fromkeys(
    range(104, 108), "Sample Other"
)
STATUSES = {"104": "unreadable", "105": "no_notebook", "106": "unreadable"}


@pytest.fixture
def uploads(course, monkeypatch):
    """Of unit 1's 60 points, students 101 to 103 earn 20, 10 and 0. Student 107 sends nothing."""
    monkeypatch.chdir(course.root)
    first, second = (
        json.dumps(SampleNotebooks(course, exercise).notebook(SOLUTION)).encode()
        for exercise in list(course.assignment("unit1").exercises)[:2]
    )
    workspace = {
        f"course/unit1/{FIRST}": starter(course),
        "course/unit1/01_one_tool (1).ipynb": first,
        "course/unit1/.ipynb_checkpoints/01_one_tool-checkpoint.ipynb": starter(course),
        "course/unit1/Untitled.ipynb": second,
        "course/lessons/01_first_agent.ipynb": b"{}",
        "__MACOSX/course/._unit1": b"",
    }
    return [
        (101, "my work.zip", zipped(workspace)),
        (102, "tarea final.ipynb", b"\xef\xbb\xbf" + first),
        (103, FIRST, starter(course)),
        (104, FIRST, first[:900]),
        (105, "work.pdf", b"%PDF"),
        (106, FIRST, first),
        (106, "the rest.zip", zipped({"b.ipynb": second})[:-40]),
    ]


def succeed(*arguments):
    result = loopgrader(*arguments)
    assert result.exit_code == 0, result.output
    return result.output


def import_and_grade(download, files, *options):
    succeed("import", "unit1", saved_zip(download, files), *options)
    # The notebooks are our own, and not every system can confine them.
    succeed("grade", "unit1", "--unconfined")


def filled(sheet, text):
    sheet.write_bytes(text.encode())
    output = succeed("export", "unit1", "--into", sheet, "-o", "filled.csv")
    assert sheet.read_bytes() == text.encode()
    for student, status in (STATUSES | {"107": "no_submission"}).items():
        assert f"({student}): {status}" in output
    return (sheet.parent / "filled.csv").read_bytes().decode()


def test_moodle(course, uploads, tmp_path):
    files = {moodle(n, name, NAMES[n]): data for n, name, data in uploads}
    import_and_grade(tmp_path / "d.zip", files)

    def worksheet(grades):
        rows = [f'Participante{n},"{NAMES[n]}",{grades.get(n, "")},"10,00",-\n' for n in NAMES]
        header = (
            '\ufeffIdentificador,"Nombre completo",Calificación,"Calificación máxima",'
            '"Última modificación (calificación)"\n'
        )
        return "".join([header, *rows])

    expected = worksheet({101: '"3,33"', 102: '"1,67"', 103: '"0,00"'})
    assert filled(course.root / "sheet.csv", worksheet({})) == expected


def test_canvas(course, uploads, tmp_path):
    files = {
        f"sample{'_LATE' * (n == 102)}_{n}_{5000 + i}_{name}": data
        for i, (n, name, data) in enumerate(uploads)
    }
    import_and_grade(tmp_path / "d.zip", files)

    def gradebook(grades):
        rows = [f"{NAMES[n]},{n},A,EX,{grades.get(n, '')}\r\n" for n in NAMES]
        header = "Student,ID,Section,Quiz (1),Unit 1 (2)\r\n    Points Possible,,,5.00,90.00\r\n"
        return "".join([header, *rows])

    expected = gradebook({101: "30.00", 102: "15.00", 103: "0.00"})
    assert filled(course.root / "sheet.csv", gradebook({})) == expected


def test_blackboard_with_a_late_second_attempt(course, uploads, tmp_path):
    with (course.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write('\nc.LateSubmissionPlugin.penalty_method = "zero"\n')
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment("unit1", duedate="2026-12-14 23:00:00 UTC")
    # In Madrid the deadline is midnight: the second attempt of 102 misses it, and costs nothing.
    files = {f"Unit 1_{n}_attempt_2026-12-14-23-30-00_{name}": data for n, name, data in uploads}
    files["Unit 1_101_attempt_2026-12-01-09-00-00_a.ipynb"] = starter(course)
    files["Unit 1_102_attempt_2026-12-15-00-30-00_a.ipynb"] = uploads[1][2]
    import_and_grade(tmp_path / "d.zip", files, "--timezone", "Europe/Madrid")
    assert "105: no_notebook" in succeed("export", "unit1", "-o", "grades.csv")
    with (course.root / "grades.csv").open(encoding="utf-8", newline="") as file:
        rows = {row["student_id"]: (row["status"], row["score"]) for row in csv.DictReader(file)}
    assert b"105,no_notebook,,60,,,,,,\r\n" in (course.root / "grades.csv").read_bytes()
    assert rows == {"101": ("graded", "20"), "102": ("graded", "10"), "103": ("graded", "0")} | {
        student: (status, "") for student, status in STATUSES.items()
    }


def test_a_folder_per_student(course, uploads, tmp_path):
    files = {f"class/s{n}@example.org/{name}": data for n, name, data in uploads}
    import_and_grade(tmp_path / "d.zip", files)

    def worksheet(grades):
        rows = [f"Participant {n};s{n}@example.org;{grades.get(n, '')};100,00;-\n" for n in NAMES]
        header = "Unit 1\nIdentifier;Email address;Grade;Maximum Grade;Last modified (grade)\n"
        return "".join([header, *rows])

    expected = worksheet({101: "33.33", 102: "16.67", 103: "0.00"})
    assert filled(course.root / "sheet.csv", worksheet({})) == expected
