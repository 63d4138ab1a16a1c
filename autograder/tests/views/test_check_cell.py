"""A check in a notebook speaks of the code that the student sees."""

import os

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from support.submissions import EXERCISE, FILE, UNIT, Draft
from traitlets.config import Config

from loopgrader.building.handout import student_files
from loopgrader.building.init import write_missing
from looplab.checking import cells


@pytest.fixture
def run(pristine_course, tmp_path, monkeypatch, capsys):
    """Runs a cell of a solved exercise, as saved or as edited, and gives what it showed."""
    write_missing(tmp_path, student_files(pristine_course, [UNIT]))
    monkeypatch.chdir(tmp_path / UNIT)
    (tmp_path / UNIT / FILE).write_bytes(bytes(Draft(pristine_course)))
    saved = {cell.id: cell.source for cell in nbformat.read(FILE, 4).cells}
    monkeypatch.setattr("looplab.views.present.ipython_shell", lambda: None)
    monkeypatch.setattr(InteractiveShell, "init_sys_modules", lambda shell: None)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell = InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}))
    cells.forget_failures()
    cells.watch(shell)
    shell.run_cell("import looplab")

    def run_cell(name, edit=lambda source: source):
        capsys.readouterr()
        shell.run_cell(edit(saved.get(name, "")), cell_id=name)
        return capsys.readouterr().out

    yield run_cell
    cells.forget_failures()


@pytest.fixture
def answered(run):
    for name in ("given", "tool_answer", "agent_answer"):
        run(name)
    assert "✗" not in run("tool") + run("agent")


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (lambda source: source.replace("def ", "deff "), "SyntaxError"),
        (lambda source: f"1 / 0\n{source}", "ZeroDivisionError"),
        (lambda source: source.replace("get_population", "population"), "not defined"),
        (lambda source: "raise NotImplementedError()", "not started"),
    ],
)
def test_an_old_definition_earns_nothing(run, answered, edit, said):
    run("tool_answer", edit)
    assert said in run("tool") and "✓" not in run("tool")
    assert "✓" not in run("agent")
    assert "still there" in run("scratch", lambda _: "get_population and print('still there')")
    run("tool_answer")
    assert "✗" not in run("tool") and "✓" in run("tool")


def test_an_error_after_the_definition_is_told_and_costs_nothing(run, answered):
    run("tool_answer", lambda source: f"{source}\n1 / 0")
    assert "failed with `ZeroDivisionError` when it last ran" in run("tool")
    assert "✗" not in run("tool")


def test_an_answer_in_a_cell_of_ones_own_outlives_the_stub(run, pristine_course):
    run("given")
    run("own", lambda _: Draft(pristine_course).cell("tool_answer")["source"])
    run("tool_answer", lambda _: "raise NotImplementedError()")
    assert "✓" in run("tool") and "✗" not in run("tool")


def test_an_edit_that_was_saved_and_not_run_is_told(run, answered):
    run("tool_answer", lambda source: f"{source}\n# as it was")
    assert "has changed" not in run("tool")
    os.utime(FILE, (2**32, 2**32))
    assert "has changed since it last ran" in run("tool")


def test_a_new_kernel_needs_a_run_from_the_top(run):
    assert "from the top" in run("tool")
    run("tool_answer")
    assert "from the top" in run("tool") and "spelling" not in run("tool")
    run("given")
    assert "from the top" not in run("check", lambda _: f"looplab.check({EXERCISE!r}, 'tool')")
