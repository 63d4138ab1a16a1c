import shutil
import zipfile
from functools import partial
from importlib import metadata

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output
from support.exercises import notebooks_of

import looplab
from loopgrader.building.answers import SOLUTION, answered
from loopgrader.building.handout import student_files
from loopgrader.building.init import write_missing
from looplab.__main__ import main
from looplab.i18n import current_edition, use_edition
from looplab.running.limits import Limits
from looplab.views.start_controls import StartControls
from looplab.workspace import afresh, environment
from looplab.workspace.environment import faults_of
from looplab.workspace.folder import Workspace
from looplab.workspace.progress import known_progress

EXERCISE = "01_one_tool"
MANIFEST = f"""
edition = "en"
points = 10
[assignments.unit1]
title = "The loop"
lessons = ["01_first_agent"]
exercises = [{{ id = "{EXERCISE}", lesson = "01_first_agent" }}]
[assignments.unit2]
title = "Not handed out"
lessons = []
exercises = []
"""


@pytest.fixture
def workspace(pristine_course, tmp_path, monkeypatch):
    """A student's folder with one lesson and one exercise."""
    files = student_files(pristine_course, ["unit1"])
    kept = {name: data for name, data in files.items() if EXERCISE in name}
    kept["lessons/01_first_agent.ipynb"] = nbformat.writes(nbformat.v4.new_notebook()).encode()
    write_missing(tmp_path, {**kept, "course.toml": MANIFEST.encode()})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("looplab.views.present.ipython_shell", lambda: None)
    return Workspace.open()


@pytest.fixture
def solved(pristine_course):
    return answered(*notebooks_of(pristine_course, EXERCISE), SOLUTION)


def cell_of(notebook, cell_id):
    return next(cell for cell in notebook.cells if cell.id == cell_id)


def checked(workspace, notebook, **options):
    nbformat.write(notebook, workspace.notebook(EXERCISE))
    return dict(afresh.check_afresh(workspace, **options))[EXERCISE]


def test_the_map_links_the_units_that_are_present(workspace, outputs):
    looplab.start()
    StartControls.stop_watching()
    html = outputs[-1]["text/html"]
    assert "Unit 1: The loop" in html
    assert 'href="lessons/01_first_agent.ipynb"' in html
    assert f'href="unit1/{EXERCISE}.ipynb">Exercise 1' in html
    assert "Not started" in html
    assert "Your environment is ready." in html
    assert "Not handed out" not in html


def test_progress_is_judged_from_the_saved_code_and_remembered(workspace, solved, capsys):
    path = workspace.notebook(EXERCISE)
    nbformat.write(solved, path)
    assert known_progress(workspace, EXERCISE) is None
    assert main([]) == 0
    assert "Done · 6\u00a0/\u00a06" in capsys.readouterr().out

    cell_of(solved, "tool").outputs = [new_output("execute_result", {"text/plain": "0"})]
    solved.cells.append(nbformat.v4.new_markdown_cell("A note"))
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        path.write_text(nbformat.writes(solved), encoding=encoding)
        assert known_progress(workspace, EXERCISE).done
    checks = workspace.checks(EXERCISE)
    checks.write_bytes(checks.read_bytes() + b"# corrected")
    assert known_progress(workspace, EXERCISE) is None


def test_a_second_call_of_one_check_finishes_nothing(workspace, solved, capsys):
    notebook = nbformat.read(workspace.notebook(EXERCISE), 4)
    # One answer stands below its stub, as the grader allows.
    cell_of(notebook, "tool_answer").source += "\n" + cell_of(solved, "tool_answer").source
    shown = [new_output("execute_result", {"text/plain": "3"})]
    notebook.cells.append(new_code_cell(cell_of(solved, "tool").source, outputs=shown))
    nbformat.write(notebook, workspace.notebook(EXERCISE))
    assert main(["pack"]) == 0
    assert "It scores 3\u00a0/\u00a06 on the visible checks." in capsys.readouterr().out
    main([])
    assert "In progress · 3\u00a0/\u00a06" in capsys.readouterr().out

    cell_of(notebook, "final_answer").source = "def final_answer(agent, question): return 1"
    nbformat.write(notebook, workspace.notebook(EXERCISE))
    assert main(["check"]) == 1
    assert "`hand_in/unit1.zip` does not hold what you last saved" in capsys.readouterr().out


def test_an_untouched_unit_is_not_packed(workspace, capsys):
    assert main(["pack"]) == 1
    assert capsys.readouterr().out == "○ Unit 1 has no saved answer yet, so it was not packed.\n"
    assert not (workspace.root / "hand_in").exists()


def test_a_key_is_never_packed(workspace, solved, capsys):
    (workspace.root / ".env").write_text("OPENAI_API_KEY=sk-0123456789abcdef", encoding="utf-8")
    cell_of(solved, "try").outputs = [new_output("stream", text="sk-0123456789abcdef")]
    nbformat.write(solved, workspace.notebook(EXERCISE))
    assert main(["pack"]) == 1
    assert f"{EXERCISE}.ipynb holds your API key" in capsys.readouterr().out
    assert not (workspace.root / "hand_in").exists()


def test_the_buttons_check_and_pack(workspace, solved, controls):
    solved.cells.insert(0, new_code_cell("open('litter.txt', 'w').close(); input(); 1 / 0"))
    solved.cells.insert(0, new_code_cell(cell_of(solved, "tool").source))
    solved.cells.remove(cell_of(solved, "final"))
    nbformat.write(solved, workspace.notebook(EXERCISE))
    looplab.start()
    StartControls.stop_watching()
    (check, pack, _download, _save_model), (stage,) = controls("Button"), controls("Output")
    check.click()
    assert "Done · 6\u00a0/\u00a06" in stage.outputs[0]["data"]["text/html"]
    assert not list(workspace.root.rglob("litter.txt"))
    pack.click()
    assert 'href="hand_in/unit1.zip"' in stage.outputs[0]["data"]["text/html"]
    with zipfile.ZipFile("hand_in/unit1.zip") as archive:
        assert archive.namelist() == [f"{EXERCISE}.ipynb"]
        assert archive.read(f"{EXERCISE}.ipynb") == workspace.notebook(EXERCISE).read_bytes()


def test_checking_afresh_finds_a_name_from_a_deleted_cell(workspace, solved, monkeypatch):
    # As on Windows, which cannot fork.
    monkeypatch.setattr("looplab.running.launchers.CAN_FORK", False)
    cell_of(solved, "final_answer").source = "def final_answer(agent, question):\n    return gone"
    progress = checked(workspace, solved)
    assert {r.part for r in progress.results if r.status != "passed"} == {"final"}
    assert progress.results[-1].evidence.error.line == "return gone"


def test_a_hang_or_a_crash_costs_only_its_own_check(workspace, solved):
    cell_of(solved, "agent_answer").source += "\ndef build_agent(model): __import__('os')._exit(1)"
    solved.cells.insert(0, new_code_cell("import time; time.sleep(600)"))
    progress = checked(workspace, solved, limits=Limits.with_time(1))
    assert {r.status for r in progress.results if r.part == "tool"} == {"passed"}
    assert {r.mistake for r in progress.results if r.part == "agent"} == {"crashed"}


@pytest.mark.parametrize("damage", [b"", b'{"cells": [', b"[]", b'{"cells": [1]}', b"\xff\xfe\xfd"])
def test_a_damaged_notebook_is_named_and_not_packed(workspace, capsys, damage):
    workspace.notebook(EXERCISE).write_bytes(damage)
    main(["check"])
    assert main(["pack"]) == 1
    assert capsys.readouterr().out.count(f"{EXERCISE}.ipynb cannot be read") == 2
    assert not (workspace.root / "hand_in").exists()


def test_without_its_template_a_notebook_is_checked_as_it_stands(workspace, solved):
    workspace.template(EXERCISE).unlink()
    assert checked(workspace, solved).score == 6


def test_packing_names_the_module_that_it_takes_along(workspace, solved, capsys):
    solved.cells.append(new_code_cell("import helper"))
    nbformat.write(solved, workspace.notebook(EXERCISE))
    (workspace.root / "unit1/helper.py").touch()
    assert main(["pack"]) == 0
    assert "which your code uses: helper.py." in capsys.readouterr().out


def test_packing_names_a_copy_that_it_leaves_out(workspace, capsys):
    shutil.copy(workspace.notebook(EXERCISE), f"unit1/{EXERCISE}-Copy1.ipynb")
    assert main(["pack"]) == 1
    assert f"{EXERCISE}-Copy1.ipynb was left out" in capsys.readouterr().out


def test_each_fault_of_the_environment_says_how_to_mend_it(workspace, monkeypatch):
    needs = ["langchain>=99", "not-installed-here>=1", "unwanted; extra == 'dev'"]
    monkeypatch.setattr(metadata, "requires", lambda name: needs)
    monkeypatch.setattr(environment, "_unmet", environment._unmet.__wrapped__)
    (workspace.root / "unit1" / "langgraph.py").touch()
    workspace.checks(EXERCISE).unlink()
    old, absent, shadow, lost = faults_of(workspace)
    assert '%pip install "langchain>=99"' in old.mend
    assert "`not-installed-here` is not installed" in absent.what
    assert "unit1/langgraph.py" in shadow.what
    assert f"unit1/checks/{EXERCISE}.py" in lost.what


def test_a_mistake_in_the_settings_is_a_fault(workspace, monkeypatch):
    monkeypatch.setenv("LOOPLAB_PROVIDER", "opnai")
    (fault,) = faults_of(workspace)
    assert "opnai" in fault.what


def test_the_kit_speaks_the_language_of_the_workspace(workspace, request):
    request.addfinalizer(partial(use_edition, current_edition()))
    spanish = MANIFEST.replace('"en"', '"es"')
    (workspace.root / "course.toml").write_text(spanish, encoding="utf-8")
    Workspace.open()
    assert current_edition() == "es"


def test_outside_a_workspace_the_command_says_where_to_run_it(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main([]) == 2
    assert "start.ipynb" in capsys.readouterr().err
