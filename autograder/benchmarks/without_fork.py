"""`loopgrader grade --unconfined` as on a Mac or Windows, against stock `nbgrader autograde`.

On Linux, `fork` is switched off for it. The scores must be those of stock nbgrader.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.grading import Classroom, timed
from loopgrader.building.init import init_course
from loopgrader.coursedir import Course

_GRADE = """
from looplab.running import launchers
launchers.CAN_FORK = False
from loopgrader.cli import run
run()
"""


def _seconds(action: Callable[[], object]) -> tuple[float, float]:
    """On the clock, and of CPU in the processes that it starts, which Windows does not tell."""
    before, began = os.times(), time.perf_counter()
    action()
    after = os.times()
    cpu = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    return time.perf_counter() - began, cpu


def compare(pristine: Course, unit: str, size: int, sample: int) -> None:
    room, few = Classroom(pristine, unit, size), Classroom(pristine, unit, sample)
    command = [sys.executable, "-c", _GRADE, "grade", unit, "--unconfined"]
    ours = _seconds(
        lambda: subprocess.run(command, cwd=room.course.root, check=True, capture_output=True)
    )
    stock, start_up = (_seconds(lambda: timed("nbgrader", "autograde", few)) for _ in range(2))
    if not few.scores().items() <= room.scores().items() or None in room.scores().values():
        raise SystemExit(f"The graders disagree: {few.scores()} and {room.scores()}")
    print(f"{unit}: {size} students, {room.notebooks} notebooks; stock on {few.notebooks}")
    for label, own, full, idle in zip(("clock", "CPU"), ours, stock, start_up, strict=True):
        if own:
            each, theirs = own / room.notebooks, (full - idle) / few.notebooks
            print(
                f"  {label:<5} {each * 1000:5.0f} ms a notebook, and nbgrader {theirs * 1000:.0f}: "
                f"{theirs / each:.1f}x as fast (target: at least 4x)",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=20)
    parser.add_argument("--sample", type=int, default=2, help="students that stock grades")
    parser.add_argument("--unit", action="append", help="all of them by default")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        pristine = init_course(Path(scratch, "pristine"))[0]
        for unit in options.unit or pristine.syllabus.assignments:
            compare(pristine, unit, options.students, options.sample)


if __name__ == "__main__":
    main()
