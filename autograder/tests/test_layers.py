"""The layers in pyproject.toml, which `make lint` holds the code to."""

import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("file", "module"),
    [
        ("looplab/checking/expect.py", "looplab.views.verdicts"),
        ("looplab/text.py", "loopgrader.content"),
        ("loopgrader/gradebook/ledger.py", "loopgrader.grading.batch"),
        ("loopgrader/intake/sorting.py", "loopgrader.sheets.table"),
    ],
)
def test_an_import_that_climbs_is_refused(tmp_path, file, module):
    for package in ("looplab", "loopgrader"):
        shutil.copytree(PROJECT / "autograder" / package, tmp_path / package)
    with (tmp_path / file).open("a", encoding="utf-8") as source:
        source.write(f"def late():\n    import {module}\n")
    linter = Path(sysconfig.get_path("scripts"), "lint-imports")
    command = [linter, "--config", PROJECT / "pyproject.toml"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert (done.returncode, f"-> {module}" in done.stdout) == (1, True), done.stdout
