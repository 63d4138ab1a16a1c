import os
from unittest import mock

import pytest
from langsmith import utils

from looplab import i18n, session


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """A folder with an empty .env, in an environment that is put back afterwards."""
    (tmp_path / ".env").touch()
    (tmp_path / "lessons").mkdir()
    monkeypatch.chdir(tmp_path / "lessons")
    monkeypatch.setattr(session, "_changed", {})
    monkeypatch.setattr(i18n, "_edition", "en")
    ours = ("LOOPLAB_", "OPENAI_", "LANGSMITH_", "NBGRADER_")
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(ours) and not name.lower().endswith("_proxy")
    }
    with mock.patch.dict(os.environ, kept, clear=True):
        yield tmp_path
    utils.get_env_var.cache_clear()
    utils.get_tracer_project.cache_clear()
