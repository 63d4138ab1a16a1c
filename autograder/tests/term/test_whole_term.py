"""A term by command alone, from an installed wheel. Every figure was worked out beforehand."""

import csv
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import nbformat
import pytest
from support.downloads import moodle, saved_zip, worksheet
from support.exercises import notebooks_of
from support.submissions import GRADE
from support.term import edit

from loopgrader.building.answers import SOLUTION, answered
from loopgrader.content import CONTENT
from loopgrader.coursedir import Course

pytestmark = pytest.mark.long

CONFINEMENT = GRADE[2:]
WEEKS = """
points = 10

[assignments.week1]
title = "A first agent"
lessons = ["01_first_agent"]
exercises = [{ id = "01_one_tool", lesson = "01_first_agent" }]

[assignments.week2]
title = "Inside the loop"
lessons = ["03_internal_loop"]
exercises = [{ id = "03_inspect_flow", lesson = "03_internal_loop", points = 20 }]
"""
ROSTER = "Matrícula;Nombre;Correo\r\ns1;Ana Núñez;a@x.org\r\ns2;Ben;b@x.org\r\ns3;Cai;c@x.org\r\n"
ANA, BEN, CAI = ("Ana Núñez", "a@x.org"), ("Ben", "b@x.org"), ("Cai", "c@x.org")
HIDDEN_LABEL = '"""`final_answer` works however many tools the agent calls"""'
FIRST_TWENTY = "def over_budget(tokens, budget):\n    return sum(tokens[:20]) > budget"


def run(*command, cwd, code=0):
    environment = {**os.environ, "PYTHONUTF8": "1"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


class Instructor:
    """Their Python has the wheel and this one's libraries, and nothing of the checkout."""

    def __init__(self, home):
        self.home, self.root = home, home / "agents"
        self._uv("build", "--wheel", "--out-dir", home, CONTENT.parent)
        venv.create(home / "venv", symlinks=os.name != "nt")
        paths = sysconfig.get_paths("venv", {"base": home / "venv", "platbase": home / "venv"})
        self.packages, self._scripts = Path(paths["purelib"]), Path(paths["scripts"])
        (self.packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
        self.install()

    def _uv(self, *arguments):
        run(sys.executable, "-m", "uv", *arguments, cwd=self.home)

    def install(self):
        options = "--reinstall", "--no-deps", "--link-mode=copy", "--python", self.home / "venv"
        self._uv("pip", "install", *options, *self.home.glob("*.whl"))

    def __call__(self, *arguments, code=0):
        self.root.mkdir(exist_ok=True)
        return run(self._scripts / "loopgrader", *arguments, cwd=self.root, code=code)

    def solved(self, exercise, **cells):
        notebook = answered(*notebooks_of(Course.open(self.root), exercise), SOLUTION)
        for cell in notebook.cells:
            cell.source = cells.get(cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source)
        return {f"{exercise}.ipynb": nbformat.writes(notebook)}

    def collect(self, week, *uploads):
        """Each upload: Moodle's number that week, the student, the time and the files."""
        files = {
            moodle(number, name, student[0]): text
            for number, student, _time, work in uploads
            for name, text in work.items()
        }
        rows = ((number, *student, time) for number, student, time, _work in uploads)
        sheet = worksheet(self.home / f"{week}.csv", *rows)
        self("import", week, saved_zip(self.home / f"{week}.zip", files), "--sheet", sheet)
        return self("grade", week, *CONFINEMENT)

    def exported(self, *arguments, key="student_id", columns=("score",)):
        self("export", *arguments, "-o", self.home / "out.csv")
        with (self.home / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        return {row[key]: [float(row[c]) if row[c] else None for c in columns] for row in rows}


def test_a_term(tmp_path):
    loopgrader = Instructor(tmp_path)
    # The term begins on an earlier release, in which one hidden point is given away.
    given_away = loopgrader.packages / "loopgrader/_course/exercises/01_one_tool/hidden.py"
    edit(given_away, HIDDEN_LABEL, f"{HIDDEN_LABEL}\n    return")
    loopgrader("init", ".")
    (loopgrader.root / "course.toml").write_text(WEEKS, encoding="utf-8")
    (tmp_path / "class.csv").write_bytes(ROSTER.encode("cp1252"))
    loopgrader("roster", tmp_path / "class.csv")
    loopgrader("handout", tmp_path / "handout.zip", "--assignment", "week1")
    loopgrader("due", "week1", "2030-03-01 23:59 America/Lima", "--per-day", "10", "--grace", "15")

    right = loopgrader.solved("01_one_tool")
    unfinished = loopgrader.solved("01_one_tool", final_answer="raise NotImplementedError()")
    loopgrader.collect(
        "week1",
        (101, ANA, "Saturday, 2 March 2030, 12:10 AM", right),
        (102, BEN, "Sunday, 3 March 2030, 1:00 AM", unfinished),
        (103, CAI, "Monday, 4 March 2030, 8:00 PM", right),
    )
    # Ana is within the grace. Ben has 9 points and is two days late, and Cai three.
    assert loopgrader.exported("week1") == {"s1": [10], "s2": [7.2], "s3": [7]}
    assert "Cai" in loopgrader("due", "week1", "2030-03-04 23:59", "--student", "c@x.org")

    loopgrader("new", "budget", "--assignment", "week2")
    loopgrader("verify", "budget", *CONFINEMENT)
    loopgrader("handout", tmp_path / "handout.zip", "--assignment", "week2")
    with zipfile.ZipFile(tmp_path / "handout.zip") as handout:
        notebooks = {Path(name).stem for name in handout.namelist() if name.endswith(".ipynb")}
    assert notebooks == {"start", "01_first_agent", "03_internal_loop", "03_inspect_flow", "budget"}
    flow, friday = loopgrader.solved("03_inspect_flow"), "Friday, 8 March 2030, 9:00 AM"
    loopgrader.collect(
        "week2",
        (207, ANA, friday, flow | loopgrader.solved("budget")),
        (101, BEN, friday, flow | loopgrader.solved("budget", budget_answer=FIRST_TWENTY)),
    )
    assert loopgrader.exported("week2")["s2"] == [30]

    # The mended check is worth 4 points, and tries a run of 30 calls.
    edit(loopgrader.root / "hidden/budget.py", "range(student.draw.many())", "range(30)")
    assert loopgrader.exported("week2")["s2"] == [None]
    loopgrader("grade", "week2", *CONFINEMENT)

    loopgrader.install()
    assert "7.2 / 10 -> 6.4 / 10" in loopgrader("upgrade", *CONFINEMENT, code=1)
    loopgrader("upgrade", "--yes", *CONFINEMENT)

    columns = "score", "max_score", "week1", "week2"
    assert loopgrader.exported("--all", columns=columns) == {
        "s1": [40, 40, 10, 30],
        "s2": [32.4, 40, 6.4, 26],
        "s3": [None, 40, 10, None],
    }
    assert loopgrader.exported("--all", "--missing-as-zero")["s3"] == [10]
    into = "week1", "--into", tmp_path / "week1.csv"
    # The worksheet's maximum is 100.
    assert loopgrader.exported(*into, key="Full name", columns=["Grade"]) == {
        "Ana Núñez": [100],
        "Ben": [64],
        "Cai": [100],
    }
