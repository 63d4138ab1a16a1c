"""The JupyterHub page: lessons, kit and exercises go through a real exchange folder.

One user plays both parts, with no hub. Only the slow variant lets the notebook run pip.
"""

import contextlib
import getpass
import os
import shutil
import subprocess
import sys
import sysconfig
import venv

import nbformat
import pytest
from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeFactory
from support.submissions import EXERCISE, FILE, GRADE, Draft
from support.term import configure, edit, succeed

from loopgrader.coursedir import Course
from loopgrader.nbgrader_setup import load_config
from loopgrader.scores import load_scores

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange there.")

WEEK2 = ']\n[assignments.week2]\ntitle = "Two"\nlessons = ["03_internal_loop"]\nexercises = ['


def exchange(folder, action, assignment, **options):
    """What nbgrader's command of this name runs."""
    config = load_config(folder)
    config.CourseDirectory.assignment_id = assignment
    with contextlib.chdir(folder):
        parts = {"coursedir": CourseDirectory(config=config), "authenticator": Authenticator()}
        getattr(ExchangeFactory(config=config), action)(config=config, **parts, **options).start()


def run_all_cells(notebook, python, with_pip):
    cells = [c for c in nbformat.read(notebook, 4).cells if with_pip or c.id != "install"]
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    subprocess.run([python, "-c", code], cwd=notebook.parent, check=True)


def students_python(folder):
    """It has the libraries, as a hub's image would, and nothing of this project."""
    venv.create(folder, with_pip=True)
    (site,) = folder.glob("lib/*/site-packages")
    (libraries := folder / "libraries").mkdir()
    for entry in os.scandir(sysconfig.get_path("purelib")):
        if "loop" not in entry.name:
            (libraries / entry.name).symlink_to(entry.path)
    (site / "hub.pth").write_text(str(libraries), encoding="utf-8")
    return folder / "bin" / "python"


@pytest.mark.parametrize("with_pip", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_two_weeks(small, tmp_path, with_pip):
    edit(small.root / "course.toml", " }, ", f" }}{WEEK2}")
    shared = f"c.Exchange.root = '{tmp_path}/exchange'\nc.Exchange.cache = '{tmp_path}/cache'"
    configure(small, shared)
    (home := tmp_path / "home").mkdir()
    settings = "c.CourseDirectory.course_id = 'agents'\nc.Exchange.path_includes_course = True"
    configure(Course(home, "en"), f"{shared}\n{settings}")
    python = students_python(tmp_path / "venv") if with_pip else sys.executable
    workspace = home / "agents"

    for week, fetches_the_exercises in (("unit1", False), ("week2", True)):
        output = succeed(small, "handout", "--exchange", "--assignment", week)
        for name in (f"{week}-lessons", week):
            assert f"nbgrader release_assignment {name}\n" in output
            exchange(small.root, "ReleaseAssignment", name)
        for name in (f"{week}-lessons", week)[: 1 + fetches_the_exercises]:
            exchange(home, "FetchAssignment", name)
        run_all_cells(workspace / f"{week}-lessons/get_the_lessons.ipynb", python, with_pip)
        assert (workspace / "lessons/03_internal_loop.ipynb").exists() == (week == "week2")
        if week == "unit1":
            (workspace / week / FILE).write_bytes(bytes(Draft(small)))
    assert (workspace / "start.ipynb").is_file() and not (workspace / "update_backups").exists()
    assert not [path for path in tmp_path.glob("exchange/**/*") if "hidden" in path.name]
    if with_pip:
        page = subprocess.check_output([python, "-m", "looplab"], cwd=workspace, text=True)
        assert "Your environment is ready" in page and "Done" in page
        edit(small.root / "lessons/03_internal_loop.ipynb", '"# ', '"# Corrected ')
        succeed(small, "handout", "--exchange", "--assignment", "week2")
        exchange(small.root, "ReleaseAssignment", "week2-lessons", force=True)
        shutil.rmtree(workspace / "week2-lessons")
        exchange(home, "FetchAssignment", "week2-lessons")
        run_all_cells(workspace / "week2-lessons/get_the_lessons.ipynb", python, with_pip)
        assert "Corrected" in (workspace / "lessons/03_internal_loop.ipynb").read_text("utf-8")

    exchange(home, "Submit", "unit1")
    exchange(small.root, "Collect", "unit1")
    succeed(small, *GRADE)
    score = load_scores(Course.open(small.root), "unit1")[getpass.getuser()]
    assert (score.score, score.record.ignored, [*score.exercises]) == (10, (), [EXERCISE])
