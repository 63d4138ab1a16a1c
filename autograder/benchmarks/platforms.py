"""`import` and `export` for a Moodle class of 60 and of 600, without Python's start-up."""

import io
import shutil
import tempfile
import time
import zipfile
from contextlib import chdir
from pathlib import Path

from typer.testing import CliRunner

from loopgrader.building.init import init_course
from loopgrader.cli import app
from loopgrader.coursedir import Course
from loopgrader.samples import write_sample_class

UNIT = "unit1"
SMALL, LARGE = 60, 600


def _timed(*arguments: str) -> float:
    start = time.perf_counter()
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    if result.exit_code:
        raise RuntimeError(result.output)
    return time.perf_counter() - start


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


def _unzip(download: Path, folder: Path) -> float:
    start = time.perf_counter()
    shutil.unpack_archive(download, folder)
    for inner in list(folder.glob("*/*.zip")):
        shutil.unpack_archive(inner, inner.parent)
    return time.perf_counter() - start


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
    rows = (f"Participant {n},Sample {n},,100.00,-" for n in range(1, size + 1))
    header = "Identifier,Full name,Grade,Maximum grade,Last modified (grade)"
    sheet.write_text("\n".join([header, *rows]), encoding="utf-8")
    with chdir(course.root):
        times = {
            "unzip alone": _unzip(download, folder / "unzipped"),
            "import": _timed("import", UNIT, str(download)),
            "import again": _timed("import", UNIT, str(download)),
        }
        _grade_alike(course, size)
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
    print(f"{'students':14}{SMALL:>9}{LARGE:>9}  time per student, {LARGE} against {SMALL}")
    for step in small:
        growth = (large[step] / LARGE) / (small[step] / SMALL)
        print(f"{step:14}{small[step]:7.2f} s{large[step]:7.2f} s  {growth:.2f}x")
    print(f"import takes {large['import'] / large['unzip alone']:.1f}x as long as unzipping alone")


if __name__ == "__main__":
    main()
