import zipfile

import nbformat
import pytest
from support.exercises import exercise_of
from support.term import edit
from typer.testing import CliRunner

from loopgrader.building.handout import lay_workspace
from loopgrader.cli import app
from loopgrader.content import files_under


def loopgrader(*args):
    return CliRunner().invoke(app, list(map(str, args)))


def contents(folder):
    return {path: path.read_bytes() for path in files_under(folder) if path.suffix != ".db"}


def test_init_again_keeps_grades_submissions_edits_and_the_secret(course):
    work = course.submitted("s1", "unit1") / "01_one_tool.ipynb"
    work.parent.mkdir(parents=True)
    work.write_text("the student's work", encoding="utf-8")
    edit(course.hidden_checks("01_one_tool"), "\n", "\n# Edited.\n")
    with course.gradebook() as gradebook:
        gradebook.add_student("s1")
        gradebook.add_submission("unit1", "s1")
        gradebook.find_grade("tool", "01_one_tool", "unit1", "s1").manual_score = 2
        gradebook.db.commit()
    before = contents(course.root)
    (course.root / "start.ipynb").unlink()
    (course.release("unit1") / "02_many_tools.ipynb").unlink()

    done = loopgrader("init", course.root)

    assert "Kept your version of hidden/01_one_tool.py" in done.output
    assert contents(course.root) == before
    with course.gradebook() as gradebook:
        assert gradebook.find_submission("unit1", "s1").score == 2


def test_init_does_not_mix_editions(course):
    done = loopgrader("init", course.root, "--edition", "es")
    assert (done.exit_code, "holds the 'en' edition" in done.output) == (1, True)


def test_a_command_outside_a_course_says_so(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = loopgrader("handout", "out.zip")
    assert (done.exit_code, "not a course directory" in done.output) == (1, True)


@pytest.fixture
def handout(course, tmp_path, monkeypatch):
    monkeypatch.chdir(course.root)
    (course.root / "lessons" / ".env").write_text("OPENAI_API_KEY=private", encoding="utf-8")
    assert loopgrader("handout", tmp_path / "out.zip").exit_code == 0
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_students_get_no_solution_hidden_check_or_secret(course, handout):
    released = [path.read_text(encoding="utf-8") for path in files_under(course.root / "release")]
    everything = "\n".join([*handout.values(), *released])
    assert course.secret_file.read_text(encoding="utf-8").strip() not in everything
    assert "OPENAI_API_KEY=private" not in everything
    assert not [name for name in handout if "loopgrader" in name or "hidden" in name]
    for exercise, unit in course.syllabus.exercises.items():
        for check in exercise_of(course, exercise).checks_of("hidden"):
            assert f"def {check.name}(student" not in everything
        for cell in nbformat.reads(handout[f"{unit}/{exercise}.ipynb"], 4).cells:
            assert not cell.get("outputs")
            assert "check_hidden" not in cell.source
            if cell.metadata.get("nbgrader", {}).get("solution"):
                assert "raise NotImplementedError()" in cell.source
                assert "    return " not in cell.source


def test_a_second_workspace_keeps_edits_and_restores_what_is_missing(tmp_path):
    lay_workspace(tmp_path, "en")
    edited, deleted = tmp_path / "unit1/01_one_tool.ipynb", tmp_path / "unit1/02_many_tools.ipynb"
    edited.write_text("my work", encoding="utf-8")
    deleted.unlink()
    lay_workspace(tmp_path, "en")
    assert edited.read_text(encoding="utf-8") == "my work"
    assert deleted.exists()
