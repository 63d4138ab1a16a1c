"""What an instructor may do to a course directory, and what they are told."""

import pytest
from typer.testing import CliRunner

from loopgrader.cli import app

EXPORT = ("export", "unit1", "-o", "grades.csv")


@pytest.fixture
def loopgrader(course, monkeypatch):
    monkeypatch.chdir(course.root)
    return lambda *args: CliRunner().invoke(app, args, catch_exceptions=False)


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("nbgrader_config.py", "c.X = (", "nbgrader_config.py has a mistake. SyntaxError"),
        ("nbgrader_config.py", "c.LateSubmissionPlugin.penalty_method = 'half'", "'zero'"),
        ("nbgrader_config.py", None, "nbgrader_config.py is missing"),
        ("gradebook.db", "not a database, but long enough", "cannot be used"),
        ("loopgrader.toml", "format = 1\nedition = 'fr'", "one of: en, es"),
        ("course.toml", "points = 10\nassignments = 1", "course.toml cannot be read"),
    ],
)
def test_a_damaged_file_is_named(course, loopgrader, file, text, message):
    (course.root / file).unlink()
    if text:
        (course.root / file).write_text(text, encoding="utf-8")
    done = loopgrader(*EXPORT)
    assert (done.exit_code, message in done.output) == (1, True), done.output


def test_csv_is_not_written_under_a_spreadsheets_name(loopgrader):
    assert "name it grades.csv" in loopgrader("export", "unit1", "-o", "grades.xlsx").output


def test_in_a_subfolder_the_course_is_named(course, loopgrader, monkeypatch):
    monkeypatch.chdir("source")
    assert f"Change into {course.root}." in loopgrader(*EXPORT).output


def test_init_leaves_another_nbgrader_course_alone(tmp_path):
    own = tmp_path / "release" / "unit1" / "own.ipynb"
    own.parent.mkdir(parents=True)
    own.touch()
    done = CliRunner().invoke(app, ["init", str(tmp_path)])
    assert (done.exit_code, "another nbgrader course" in done.output) == (1, True)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [own]
