"""Download all my work, and Restore my work."""

import io
import json
import shutil
import zipfile

import pytest
from support.downloads import snapshot, zipped
from support.submissions import FILE, UNIT

from loopgrader.building.handout import student_files
from looplab.errors import UserError
from looplab.workspace.carrying import MY_WORK, gather, restore
from looplab.workspace.folder import ORIGINALS
from looplab.workspace.updating import take_in

NOTEBOOK = f"{UNIT}/{FILE}"


@pytest.fixture(scope="module")
def given(pristine_course):
    files = student_files(pristine_course, [UNIT])
    kept = (name for name in files if "01_" in name or "/" not in name)
    return {f"{ORIGINALS}/{name}": files[name] for name in kept}


@pytest.fixture
def homes(given, tmp_path):
    for name in ("here", "there"):
        take_in(tmp_path / name, given)
    return tmp_path / "here", tmp_path / "there"


def answer(root, source):
    content = json.loads((root / NOTEBOOK).read_bytes())
    next(cell for cell in content["cells"] if cell["id"] == "tool_answer")["source"] = source
    (root / NOTEBOOK).write_text(json.dumps(content), encoding="utf-8")


def test_answers_and_own_files_arrive_and_keys_do_not(homes):
    here, there = homes
    answer(here, "año = 1")
    (here / UNIT / "data.bin").write_bytes(bytes(range(256)))
    (here / ".env").write_text("OPENAI_API_KEY=sk-not-for-others", encoding="utf-8")
    restored = restore(there, gather(here), MY_WORK)
    assert restored.files == [NOTEBOOK, f"{UNIT}/data.bin"]
    assert all((there / n).read_bytes() == (here / n).read_bytes() for n in restored.files)
    assert not restored.backup
    assert ".env" not in zipfile.ZipFile(here / MY_WORK).namelist()
    assert restore(there, gather(here), MY_WORK).files == []


def test_an_untouched_notebook_replaces_no_answer(homes):
    here, there = homes
    (here / NOTEBOOK).write_text(json.dumps(json.loads((here / NOTEBOOK).read_bytes())))
    answer(there, "mine = 1")
    assert restore(there, gather(here), MY_WORK).files == []
    assert b"mine = 1" in (there / NOTEBOOK).read_bytes()


def test_an_answer_that_is_replaced_is_backed_up(homes):
    here, there = homes
    answer(here, "older = 1")
    answer(there, "newer = 1")
    restored = restore(there, gather(here), MY_WORK)
    assert b"older = 1" in (there / NOTEBOOK).read_bytes()
    assert b"newer = 1" in (there / restored.backup / NOTEBOOK).read_bytes()


def test_work_from_an_older_release_gets_the_newer_statement(homes, given, tmp_path):
    name = f"{ORIGINALS}/{NOTEBOOK}"
    take_in(tmp_path / "newer", {**given, name: given[name].replace(b"# Exercise", b"# Task")})
    answer(homes[0], "mine = 1")
    restore(tmp_path / "newer", gather(homes[0]), MY_WORK)
    saved = (tmp_path / "newer" / NOTEBOOK).read_bytes()
    assert b"mine = 1" in saved and b"# Task" in saved and b"# Exercise" not in saved


def test_a_zip_that_safari_opened_and_the_student_zipped_again_is_taken(homes, tmp_path):
    answer(homes[0], "mine = 1")
    shutil.unpack_archive(gather(homes[0]), tmp_path / "again/my_work")
    again = shutil.make_archive(tmp_path / "Archive", "zip", tmp_path / "again")
    assert restore(homes[1], again, "Archive.zip").files == [NOTEBOOK]


@pytest.mark.parametrize("spoil", ["cut", "other", "escaping", "spanish"])
def test_any_other_zip_is_refused_and_changes_nothing(homes, spoil):
    here, there = homes
    answer(here, "mine = 1")
    with zipfile.ZipFile(gather(here)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    data = {
        "cut": zipped(files)[:-100],
        "other": zipped({FILE: files[NOTEBOOK]}),
        "escaping": zipped({**files, "../outside.txt": b""}),
        "spanish": zipped({**files, "course.toml": files["course.toml"].replace(b'"en"', b'"es"')}),
    }[spoil]
    before = snapshot(there)
    with pytest.raises(UserError, match="Nothing was changed"):
        restore(there, io.BytesIO(data), MY_WORK)
    assert snapshot(there) == before
