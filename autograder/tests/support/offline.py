"""A pytest plugin: notebooks run offline and without widgets, whatever a developer's .env says."""

import os

import pytest


@pytest.fixture(autouse=True)
def _as_a_user_would_start(monkeypatch):
    """Only nbval's kernels keep the settings below, since its cells take no fixtures."""
    for name in SETTINGS:
        monkeypatch.delenv(name, raising=False)


SETTINGS = {"LOOPLAB_STATIC": "1", "LOOPLAB_PROVIDER": "offline"}
os.environ.update(SETTINGS)
