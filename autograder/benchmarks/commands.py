"""The commands and views whose cost does not depend on a class's size."""

import contextlib
import io
import json
import shutil
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from langchain.agents import create_agent

import looplab
from benchmarks import seconds_for
from benchmarks.reshaping import make_older
from loopgrader.building.answers import SOLUTION
from loopgrader.coursedir import Course
from loopgrader.samples import SampleNotebooks

QUESTION = "What is the weather in Lima?"


def get_weather(city: str) -> str:
    """Get the weather in a city."""
    return "sunny"


def _table(baseline: str, base: float, rows: dict[str, float]) -> None:
    print(f"Against {baseline}, {base * 1000:.0f} ms")
    for label, seconds in rows.items():
        print(f"  {label:<28}{seconds * 1000:8.1f} ms {seconds / base:6.2f}x")


def _instructor(scratch: Path) -> Course:
    run = partial(seconds_for, scratch / "course", "loopgrader")
    rows = {
        "init": seconds_for(scratch, "loopgrader", "init", "course"),
        "init --edition es": seconds_for(scratch, "loopgrader", "init", "es", "--edition", "es"),
        "init again": run("init", "."),
        "release": run("release"),
        "handout": run("handout", "handout.zip"),
        "handout --exchange": run("handout", "--exchange"),
        "gradescope": run("gradescope", "unit1", "-o", "bundle.zip"),
        "workspace": run("workspace", "../workspace"),
        "workspace again": run("workspace", "../workspace"),
        "demo": run("demo", "../demo"),
        "--help": run("--help"),
        "--version": run("--version"),
        "upgrade, with nothing new": run("upgrade"),
    }
    own = shutil.copytree(scratch / "course", scratch / "own")
    run = partial(seconds_for, own, "loopgrader")
    rows["new"] = run("new", "15_mine", "--assignment", "unit1")
    rows["verify that one"] = run("verify", "15_mine", "--unconfined")
    make_older(Course.open(own), "source/unit1/01_one_tool.ipynb", '"# ', '"# Old ')
    rows["release after an edit"] = run("release")
    rows["upgrade"] = run("upgrade")
    stock = seconds_for(scratch / "course", "nbgrader", "generate_assignment", "unit1", "--force")
    _table("nbgrader generate_assignment unit1", stock, rows)
    return Course.open(scratch / "course")


def _student(course: Course, workspace: Path) -> None:
    for exercise, unit in course.syllabus.exercises.items():
        solved = json.dumps(SampleNotebooks(course, exercise).notebook(SOLUTION))
        (workspace / unit / f"{exercise}.ipynb").write_text(solved, encoding="utf-8")
    run = partial(seconds_for, workspace, "looplab")
    rows = {
        "looplab": run(),
        f"looplab check, {len(course.syllabus.exercises)} notebooks": run("check"),
        "looplab pack": run("pack"),
    }
    execute = ("nbconvert", "--to", "notebook", "--execute", "--stdout", "unit1/01_one_tool.ipynb")
    _table("running one notebook with nbconvert", seconds_for(workspace, *execute), rows)


def _best(action: Callable[[], object]) -> float:
    times = []
    for _repeat in range(5):
        with contextlib.redirect_stdout(io.StringIO()):
            start = time.perf_counter()
            action()
            times.append(time.perf_counter() - start)
    return min(times)


def _views(workspace: Path) -> None:
    with contextlib.chdir(workspace / "lessons"):
        rows = {
            "playground": _best(lambda: looplab.playground([get_weather], QUESTION)),
            "quiz": _best(lambda: looplab.quiz("01_first_agent")),
        }
    with contextlib.chdir(workspace / "unit1"):
        rows["hint"] = _best(lambda: looplab.hint("01_one_tool", "tool"))
        rows["start"] = _best(looplab.start)

    def ask() -> None:
        agent = create_agent(looplab.FakeModel(), [get_weather])
        agent.invoke({"messages": [{"role": "user", "content": QUESTION}]})

    _table("building and running an agent", _best(ask), rows)


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        _student(_instructor(scratch), scratch / "workspace")
        _views(scratch / "workspace")


if __name__ == "__main__":
    main()
