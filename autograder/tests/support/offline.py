"""A pytest plugin: notebooks run offline and without widgets, whatever a developer's .env says."""

import os
from pathlib import Path

import pytest

SETTINGS = {"LOOPLAB_STATIC": "1", "LOOPLAB_PROVIDER": "offline"}


def pytest_configure(config):
    os.environ.update(SETTINGS)
    # Here and not in addopts, where the path would depend on the folder that pytest runs in.
    config.option.nbval_sanitize_with = str(Path(__file__).parents[1] / "nbval.cfg")


@pytest.fixture(autouse=True)
def _as_a_user_would_start(monkeypatch):
    """Only nbval's kernels keep the settings, since its cells take no fixtures."""
    for name in SETTINGS:
        monkeypatch.delenv(name, raising=False)
