"""The project outside its checkout. Each test makes a fresh venv, so it needs the package index."""

import os
import re
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from loopgrader.building.handout import write_handout
from loopgrader.building.init import init_course
from loopgrader.content import CONTENT, PINS
from looplab.workspace.folder import ORIGINALS

CHECKOUT = CONTENT.parent
SYSTEMS = [
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def fresh_python(folder):
    venv.create(folder, with_pip=True)
    return Path(folder, "Scripts" if os.name == "nt" else "bin", "python")


@pytest.mark.slow
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_init_and_handout_work_when_installed(tmp_path, origin):
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, cwd=CHECKOUT)
        (project,) = tmp_path.glob("*.whl")
    else:
        project = f"git+{CHECKOUT.as_uri()}"
    pins = tmp_path / "pins.txt"
    pins.write_text(PINS.read_text(encoding="utf-8").replace("-e .", ""), encoding="utf-8")
    python = fresh_python(tmp_path / "venv")
    run(python, "-m", "pip", "install", "-c", pins, project, cwd=tmp_path)
    loopgrader = python.with_name("loopgrader")
    for edition in ("en", "es"):
        run(loopgrader, "init", edition, "--edition", edition, cwd=tmp_path)
        run(loopgrader, "handout", "out.zip", cwd=tmp_path / edition)
        with zipfile.ZipFile(tmp_path / edition / "out.zip") as handout:
            assert {
                f"{ORIGINALS}/unit1/01_one_tool.ipynb",
                "kit/looplab/workspace/received_in_0_1.txt",
            } <= set(handout.namelist())


@pytest.mark.slow
@pytest.mark.parametrize("edition", ["en", "es"])
def test_the_handout_stands_alone(tmp_path, edition):
    course, _kept = init_course(tmp_path / "course", edition)
    write_handout(course, tmp_path / "out.zip", list(course.syllabus.assignments))
    home = tmp_path / "student"
    with zipfile.ZipFile(tmp_path / "out.zip") as handout:
        handout.extractall(home)
    python = fresh_python(home / ".venv")
    run(python, "-m", "pip", "install", "uv", cwd=home)
    install = [python, "-m", "uv", "pip", "install", "-r", "requirements.txt"]
    run(*install, cwd=home)
    run(python, "-m", "looplab", cwd=home)
    assert "nbgrader" not in run(python, "-m", "pip", "list", cwd=home)

    execute = [python, "-m", "nbconvert", "--to", "notebook", "--execute", "--inplace"]
    run(*execute, "start.ipynb", *home.glob("lessons/*.ipynb"), cwd=home)
    exercises = sorted(home.glob("unit*/*.ipynb"))
    run(*execute, "--allow-errors", *exercises, cwd=home)
    not_started = {"en": "not started", "es": "sin empezar"}[edition]
    for exercise in exercises:
        assert not_started in exercise.read_text(encoding="utf-8").lower()

    (home / "kit/looplab/newer.py").touch()
    told = subprocess.run([python, "-m", "looplab"], cwd=home, capture_output=True)
    assert (told.returncode, b"README.md" in told.stdout) == (1, True)
    run(*install, cwd=home)
    run(python, "-m", "looplab", cwd=home)


@pytest.mark.slow
@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_the_pins_resolve_to_wheels(tmp_path, system, python):
    pins = tmp_path / "pins.txt"
    pins.write_text(PINS.read_text(encoding="utf-8").replace("-e .", ""), encoding="utf-8")
    resolved = run(
        *(sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "-c", pins),
        *("--only-binary=:all:", f"--python-platform={system}", f"--python-version={python}"),
        "--no-python-downloads",
        cwd=CHECKOUT,
    )
    chosen = set(re.findall(r"(?m)^[\w.-]+==\S+", resolved))
    assert chosen and chosen <= set(pins.read_text(encoding="utf-8").split())
