"""An edition is built without outputs. test_spanish_runs.py compares its runs with the English."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SANITIZER = Path(__file__).parents[1] / "nbval.cfg"


@pytest.fixture
def python(spanish_course, tmp_path, monkeypatch):
    monkeypatch.setenv("LOOPLAB_PROVIDER", "offline")
    monkeypatch.setenv("LOOPLAB_STATIC", "1")
    root = shutil.copytree(spanish_course.root, tmp_path / "course")

    def run(*arguments):
        command = [sys.executable, "-m", *arguments]
        done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr

    return run


def nbval(python, *arguments):
    python("pytest", "-q", "-n", "2", "--dist", "loadscope", "--nbval-current-env", *arguments)


def test_every_spanish_notebook_runs_under_nbval(python):
    nbval(python, "--nbval-lax", "lessons", "source")


@pytest.mark.slow
def test_every_spanish_lesson_gives_the_same_outputs_again(python):
    python(
        *("nbconvert", "--to", "notebook", "--inplace", "--execute", "lessons/*.ipynb"),
        "--Exporter.preprocessors=nbconvert.preprocessors.CoalesceStreamsPreprocessor",
    )
    nbval(python, "--nbval", "--nbval-sanitize-with", SANITIZER, "lessons")
