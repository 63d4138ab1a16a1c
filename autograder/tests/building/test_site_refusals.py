"""What `loopgrader site` says before it builds anything."""

import pytest
from support.downloads import snapshot
from support.term import refused

from loopgrader.website import tools
from looplab.errors import UserError


@pytest.fixture
def with_node(monkeypatch):
    monkeypatch.setattr(tools.shutil, "which", lambda name: name)


def test_each_missing_tool_is_named(pristine_course, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(tools, "_PACKAGES", ("not-installed-here",))
    said = refused(pristine_course, "site", tmp_path / "site")
    assert "Node.js" in said and '".[site]"' in said
    assert not (tmp_path / "site").exists()


def test_a_folder_with_other_files_is_left_alone(pristine_course, with_node):
    before = snapshot(pristine_course.root)
    assert "Name a new or empty folder" in refused(pristine_course, "site", ".")
    assert snapshot(pristine_course.root) == before


def test_a_runtime_with_another_hash_is_not_used_or_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(tools, "cached", lambda name: tmp_path / name)
    (tmp_path / tools.PYODIDE).mkdir()
    (tmp_path / tools.PYODIDE / "pyodide.tgz").write_bytes(b"something else")
    with pytest.raises(UserError, match="wrong hash"):
        tools.pyodide_files()
    assert not (tmp_path / tools.PYODIDE).exists()


def test_the_runtime_is_the_one_that_the_kernel_is_made_for():
    from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION, PYODIDE_VERSION

    assert (f"pyodide@{PYODIDE_VERSION}", PYODIDE_PYTHON_VERSION) == (tools.PYODIDE, tools.PYTHON)
