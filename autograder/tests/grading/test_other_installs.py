"""The other tests of this folder again, from an installed wheel and as an ordinary user."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest
from support.system import needs_confinement

from loopgrader.content import CONTENT

pytestmark = [pytest.mark.slow, needs_confinement]

HERE = Path(__file__).parent
NOBODY = 65534
FILES = ("test_submissions.py", "test_confinement.py", "test_notebooks.py", "test_batch.py")


def run(*command, **keywords):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **keywords)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-5000:]
    return done.stdout


def python_for_everyone():
    """This one may live in root's home."""
    version = "python{}.{}".format(*sys.version_info)
    for python in filter(
        None, (os.path.realpath(sys.executable), shutil.which(version, path=os.defpath))
    ):
        if all(folder.stat().st_mode & 1 for folder in Path(python).parents):
            return python
    pytest.skip(f"No {version} that an ordinary user can run.")


@pytest.mark.parametrize(
    ("origin", "user"), [("wheel", None), ("wheel", NOBODY), ("checkout", NOBODY)]
)
def test_the_table_of_submissions_holds(origin, user):
    if user and os.geteuid():
        pytest.skip("The tests run as an ordinary user already.")
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        run(
            python_for_everyone() if user else sys.executable,
            "-m",
            "venv",
            "--without-pip",
            home / "venv",
        )
        python = home / "venv/bin/python"
        (site,) = home.glob("venv/lib/*/site-packages")
        # Borrow the libraries. A path in a .pth file does not bring that folder's own .pth files.
        paths = [sysconfig.get_path("purelib")]
        if origin == "wheel":
            run(sys.executable, "-m", "build", "--wheel", "--outdir", home, cwd=CONTENT.parent)
            shutil.unpack_archive(next(home.glob("*.whl")), site, "zip")
        else:
            paths.append(str(HERE.parents[1]))
        (site / "borrowed.pth").write_text("\n".join(paths), encoding="utf-8")
        alembic = python.with_name("alembic")
        alembic.write_text(f'#!/bin/sh\nexec "{python}" -m alembic "$@"\n', encoding="utf-8")
        alembic.chmod(0o755)
        if user:
            for path in (home, *home.rglob("*")):
                os.lchown(path, user, user)
        environment = {"HOME": folder, "TMPDIR": folder, "PATH": os.defpath}
        keywords = {"cwd": home, "env": environment, "user": user, "group": user}
        where = run(python, "-c", "import loopgrader; print(loopgrader.__file__)", **keywords)
        assert where.startswith(folder) == (origin == "wheel")
        tests = (HERE / name for name in FILES)
        run(python, "-m", "pytest", "-qx", "-p", "no:cacheprovider", *tests, **keywords)
