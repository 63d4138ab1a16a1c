import subprocess
import sys


def test_every_spanish_notebook_runs_under_nbval(spanish_course, monkeypatch):
    monkeypatch.setenv("LOOPLAB_PROVIDER", "offline")
    # Lax, since an edition is built without outputs; test_spanish_runs.py compares the runs.
    command = [sys.executable, "-m", "pytest", "-q", "--nbval-lax", "--nbval-current-env"]
    done = subprocess.run(
        [*command, "lessons", "source"],
        cwd=spanish_course.root,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout
