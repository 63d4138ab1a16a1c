"""From `roster` to `export` for a Moodle class of 60 and of 600, in CPU seconds, after start-up.

`CLASS=6000` sets the larger size.
"""

import io
import os
import shutil
import tempfile
import time
import zipfile
from contextlib import chdir
from pathlib import Path

from openpyxl import Workbook
from typer.testing import CliRunner

from loopgrader.building.init import init_course
from loopgrader.cli import app
from loopgrader.coursedir import Course
from loopgrader.samples import write_sample_class

UNIT = "unit1"
LARGE = int(os.environ.get("CLASS", 600))
SMALL = LARGE // 10
DEADLINE = "2030-03-01 23:59 America/Lima"


def _timed(*arguments: str) -> float:
    start = time.process_time()
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    if result.exit_code:
        raise RuntimeError(result.output)
    return time.process_time() - start


def _write_download(course: Course, size: int, path: Path) -> None:
    """Every student's notebooks differ, and come in a zip of their own."""
    with zipfile.ZipFile(path, "w") as download:
        for number, student in enumerate(write_sample_class(course, UNIT, size), 1):
            packed = io.BytesIO()
            with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as own:
                for notebook in course.submitted(student, UNIT).iterdir():
                    own.write(notebook, notebook.name)
            name = f"Sample {number}_{number}_assignsubmission_file/{UNIT}.zip"
            download.writestr(name, packed.getvalue())
            shutil.rmtree(course.submitted(student, UNIT).parent)


def _write_sheets(size: int, worksheet: Path, roster: Path) -> None:
    """One student in ten is a day late."""
    book = Workbook(write_only=True)
    people = book.create_sheet()
    people.append(["id", "name", "email"])
    lines = [
        "Identifier,Full name,Email address,Grade,Maximum grade,Last modified (submission),"
        "Last modified (grade)"
    ]
    for n in range(1, size + 1):
        people.append([n, f"Sample {n}", f"s{n}@example.org"])
        day = "Friday, 1" if n % 10 else "Saturday, 2"
        came = f'"{day} March 2030, 9:{n % 60:02} AM"'
        lines.append(f"Participant {n},Sample {n},s{n}@example.org,,100.00,{came},-")
    book.save(roster)
    worksheet.write_text("\n".join(lines), encoding="utf-8")


def _unzip(download: Path, folder: Path) -> float:
    start = time.process_time()
    shutil.unpack_archive(download, folder)
    for inner in list(folder.glob("*/*.zip")):
        shutil.unpack_archive(inner, inner.parent)
    return time.process_time() - start


def _grade_alike(course: Course, size: int) -> None:
    """Export costs the same whatever the scores, so one student's graded work stands for all."""
    _timed("grade", UNIT, "--student", "1", "--unconfined")
    for student in map(str, range(2, size + 1)):
        for notebook in course.submitted("1", UNIT).glob("*.ipynb"):
            shutil.copy(notebook, course.submitted(student, UNIT))
        shutil.copytree(course.autograded("1", UNIT), course.autograded(student, UNIT))
    _timed("grade", UNIT, "--unconfined")


def _measure(pristine: Path, size: int, folder: Path) -> dict[str, float]:
    course = Course.open(shutil.copytree(pristine, folder / "course"))
    download, sheet = folder / "download.zip", folder / "sheet.csv"
    _write_download(course, size, download)
    _write_sheets(size, sheet, roster := folder / "roster.xlsx")
    with chdir(course.root):
        times = {
            "unzip alone": _unzip(download, folder / "unzipped"),
            "roster": _timed("roster", str(roster)),
            "import": _timed("import", UNIT, str(download)),
            "import --sheet": _timed("import", UNIT, str(download), "--sheet", str(sheet)),
        }
        _grade_alike(course, size)
        times["due"] = _timed("due", UNIT, DEADLINE, "--per-day", "10")
        times["due --student"] = _timed("due", UNIT, "2030-03-09 23:59", "--student", "1")
        times["export --all"] = _timed("export", "--all", "--missing-as-zero", "-o", "term.csv")
        times["export"] = _timed("export", UNIT, "-o", "grades.csv")
        times["export --into"] = _timed("export", UNIT, "--into", str(sheet), "-o", "filled.csv")
        if (graded := Path("grades.csv").read_bytes().count(b",graded,")) != size:
            raise RuntimeError(f"Only {graded} of {size} students were exported with a score.")
    return times


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        pristine = init_course(Path(scratch, "pristine"))[0].root
        # The class of two only loads the modules.
        _, small, large = (_measure(pristine, n, Path(scratch, str(n))) for n in (2, SMALL, LARGE))
    print(f"{'students':16}{SMALL:>9}{LARGE:>9}  time per student, {LARGE} against {SMALL}")
    for step in small:
        growth = (large[step] / LARGE) / (small[step] / SMALL)
        print(f"{step:16}{small[step]:7.2f} s{large[step]:7.2f} s  {growth:.2f}x")
    print(f"import takes {large['import'] / large['unzip alone']:.1f}x as long as unzipping alone")


if __name__ == "__main__":
    main()
