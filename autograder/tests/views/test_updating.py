"""A newer handout reaches a workspace, and nothing of the student's is lost."""

import json
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from support.downloads import moodle, saved_zip
from support.submissions import FILE, UNIT, Draft
from support.term import succeed

from loopgrader.building.handout import write_handout
from loopgrader.coursedir import Course
from looplab.__main__ import main
from looplab.workspace.folder import BACKUPS, ORIGINALS
from looplab.workspace.laying import lay_out

NOTEBOOK, LESSON = f"{UNIT}/{FILE}", "lessons/01_first_agent.ipynb"
CHECKS = f"{UNIT}/checks/01_one_tool.py"
ANSWER = "def final_answer(agent, question):\n    return 'año'"


@pytest.fixture(scope="module")
def handout(pristine_course, tmp_path_factory):
    """Its files, by name."""
    folder = tmp_path_factory.mktemp("handout")
    course = Course.open(shutil.copytree(pristine_course.root, folder / "course"))
    write_handout(course, folder / "handout.zip", [UNIT])
    with zipfile.ZipFile(folder / "handout.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def home(tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    monkeypatch.chdir(tmp_path / "home")
    return tmp_path / "home"


@pytest.fixture
def started(handout, home):
    shutil.unpack_archive(zipped(handout))
    lay_out(home)


def zipped(files):
    with zipfile.ZipFile("../handout.zip", "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return "../handout.zip"


def sources(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    return {cell.id: cell.source for cell in notebook.cells}


def write(path, added=(), **changed):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        cell.source = changed.get(cell.id, cell.source)
    after = 1 + [cell.id for cell in notebook.cells].index("final_answer") if "unit" in path else 2
    notebook.cells[after:after] = added
    nbformat.write(notebook, path)


def corrected(handout, dropped="try_statement", **changed):
    name = f"{ORIGINALS}/{NOTEBOOK}"
    notebook = nbformat.reads(handout[name].decode(), 4)
    changed = {"tool_statement": "Corrected.", "given": "TABLE = 2", **changed}
    for cell in notebook.cells:
        cell.source = changed.get(cell.id, cell.source)
    notebook.cells = [cell for cell in notebook.cells if cell.id != dropped]
    notebook.cells.insert(1, new_markdown_cell("New.", id="new"))
    return handout | {
        name: nbformat.writes(notebook).encode(),
        f"{ORIGINALS}/{CHECKS}": b"# corrected",
        f"{ORIGINALS}/unit2/07_manual_loop.ipynb": handout[name],
    }


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("way", ["update", "unzip"])
@pytest.mark.parametrize("origin", ["this version", "version 0.1"])
def test_corrections_come_and_the_students_work_stays(handout, home, capsys, origin, way):
    old = Path(__file__).with_name("workspace_0_1.zip")
    shutil.unpack_archive(old if origin == "version 0.1" else zipped(handout))
    lay_out(home)
    own = [new_code_cell("import looplab", id="mine"), new_markdown_cell("Note", id="note")]
    write(NOTEBOOK, own, final_answer=ANSWER, **{"try": "my_try = 1"})
    write(LESSON, [new_code_cell("experiment = 1", id="experiment")])
    before, newer = Path(NOTEBOOK).read_bytes(), corrected(handout, agent_answer="# New starter")

    if way == "update":
        assert main(["update", zipped(newer)]) == 0
        said = capsys.readouterr().out
        assert all(name in said for name in (NOTEBOOK, CHECKS, "07_manual_loop", BACKUPS))
    else:
        shutil.unpack_archive(zipped(newer))
        assert Path(NOTEBOOK).read_bytes() == before
        lay_out(home)

    now, released = sources(NOTEBOOK), sources(f"{ORIGINALS}/{NOTEBOOK}")
    kept = {"final_answer": ANSWER, "mine": "import looplab", "note": "Note"}
    assert "my_try = 1" in now.values()
    assert (released | kept | {"try": now["try"]}).items() <= now.items()
    assert "try_statement" not in now
    assert "final_answer mine note final" in " ".join(now)
    assert sources(LESSON) == sources(f"{ORIGINALS}/{LESSON}") | {"experiment": "experiment = 1"}
    assert Path(CHECKS).read_bytes() == b"# corrected"
    assert [path.read_bytes() for path in home.glob(f"{BACKUPS}/*/{NOTEBOOK}")] == [before]
    settled = files_of(home)
    assert main(["update", zipped(newer)]) == 0
    assert files_of(home) == settled


def test_a_cell_that_both_changed_is_there_twice(handout, started, capsys):
    write(NOTEBOOK, tool_statement="My notes", given="TABLE = 'mine'", agent_answer="dropped = 1")
    main(["update", zipped(corrected(handout, dropped="agent_answer"))])
    now = "|".join(sources(NOTEBOOK).values())
    assert "TABLE = 'mine'|TABLE = 2|Corrected.|My notes" in now
    assert "dropped = 1" in now
    assert f"Both are in: {NOTEBOOK}" in capsys.readouterr().out


def test_an_open_tab_that_saves_the_old_release_is_mended(handout, started, home):
    write(NOTEBOOK, final_answer=ANSWER)
    in_the_tab = Path(NOTEBOOK).read_bytes()
    main(["update", zipped(corrected(handout))])
    updated = sources(NOTEBOOK)
    Path(NOTEBOOK).write_bytes(in_the_tab)
    lay_out(home)
    assert sources(NOTEBOOK) == updated


def test_answers_that_lost_their_ids_and_metadata_are_kept(handout, started):
    write(NOTEBOOK, final_answer=ANSWER)
    content = json.loads(Path(NOTEBOOK).read_bytes())
    for cell in content["cells"]:
        cell["metadata"] = {}
        del cell["id"]
    Path(NOTEBOOK).write_text(json.dumps(content), encoding="utf-8")
    main(["update", zipped(corrected(handout))])
    assert {ANSWER, "Corrected."} <= set(sources(NOTEBOOK).values())


def test_an_edited_module_is_replaced_only_if_the_course_changed_it(handout, started, home):
    module = home / "lessons/finder.py"
    module.write_bytes(b"mine")
    main(["update", zipped(handout)])
    assert module.read_bytes() == b"mine"
    main(["update", zipped(handout | {f"{ORIGINALS}/lessons/finder.py": b"newer"})])
    assert module.read_bytes() == b"newer"
    assert next(home.glob(f"{BACKUPS}/*/lessons/finder.py")).read_bytes() == b"mine"


def test_answers_follow_an_exercise_to_another_unit(handout, started):
    write(NOTEBOOK, final_answer=f"import helper\n{ANSWER}")
    Path(UNIT, "helper.py").touch()
    manifest = f"{ORIGINALS}/course.toml"
    moved = {n.replace("/unit1/", "/week1/"): data for n, data in handout.items()}
    moved[manifest] = handout[manifest].replace(b".unit1]", b".week1]")
    moved[manifest] = moved[manifest].replace(b".unit2]", b".unit1]")
    assert main(["update", zipped(moved)]) == 0
    assert ANSWER in sources(f"week1/{FILE}")["final_answer"]
    assert (Path("week1/helper.py").exists(), Path(NOTEBOOK).exists()) == (True, False)


def test_a_damaged_notebook_is_left_alone_and_named(handout, started, capsys):
    Path(NOTEBOOK).write_bytes(b'{"cells": [')
    assert main(["update", zipped(corrected(handout))]) == 1
    assert Path(NOTEBOOK).read_bytes() == b'{"cells": ['
    assert f"left as they were: {NOTEBOOK}" in capsys.readouterr().out


@pytest.mark.parametrize("fault", ["absent", "cut", "work", "edition", "outside", "notebook"])
def test_a_wrong_zip_changes_nothing(handout, started, home, capsys, fault):
    manifest, newer = f"{ORIGINALS}/course.toml", corrected(handout)
    changes = {
        "edition": {manifest: handout[manifest].replace(b'"en"', b'"es"')},
        "outside": {"kit/../../outside.txt": b""},
        "notebook": {f"{ORIGINALS}/{LESSON}": b"{"},
    }
    path = Path(zipped({FILE: b"{}"} if fault == "work" else newer | changes.get(fault, {})))
    if fault == "cut":
        path.write_bytes(path.read_bytes()[:-200])
    before = files_of(home.parent)
    assert main(["update", "absent.zip" if fault == "absent" else str(path)]) == 1
    assert capsys.readouterr().err
    assert files_of(home.parent) == before


def test_a_zip_of_the_whole_workspace_hands_in_the_students_own_copy(handout, started, course):
    Path(NOTEBOOK).write_bytes(bytes(Draft(course)))
    main(["update", zipped(corrected(handout))])
    shutil.copy("../handout.zip", ".")
    write(NOTEBOOK, final_answer="# Now the backup is the more complete.")
    whole = Path(shutil.make_archive("../whole", "zip")).read_bytes()
    download = saved_zip(course.root.parent / "d.zip", {moodle(101, "whole.zip"): whole})
    said = succeed(course, "import", UNIT, download)
    assert (course.submitted("101", UNIT) / FILE).read_bytes() == Path(NOTEBOOK).read_bytes()
    assert "another copy" not in said and "not a notebook" not in said
