"""`loopgrader grade` against stock `nbgrader autograde`, and against the floor.

Every run is the command itself, from cold, with confinement on.
"""

import argparse
import contextlib
import gc
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

import psutil

from loopgrader.building.init import init_course
from loopgrader.coursedir import Course
from loopgrader.gradebook.scores import load_scores
from loopgrader.grading.grader import Grader, Options
from loopgrader.samples import write_sample_class
from loopgrader.submissions.work import find_work
from looplab.notebooks.repair import repair
from looplab.running.launchers import available_cores
from looplab.running.warming_cells import extras_for

_MEMORY_SECONDS = 0.5


class Classroom:
    """A new course with a sample class. A smaller class is the start of a larger one."""

    def __init__(self, pristine: Course, unit: str, size: int, all_right: bool = False) -> None:
        folder = Path(tempfile.mkdtemp(dir=pristine.root.parent), "course")
        self.course, self.unit = Course.open(shutil.copytree(pristine.root, folder)), unit
        write_sample_class(self.course, unit, size, all_right=all_right)
        self.notebooks = size * len(self.course.assignment(unit).exercises)

    def start(self, tool: str, command: str) -> "subprocess.Popen[bytes]":
        path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
        with (self.course.root / "log").open("wb") as log:
            return subprocess.Popen(
                [sys.executable, "-m", tool, command, self.unit],
                cwd=self.course.root,
                env={**os.environ, "PATH": path},
                stdout=log,
                stderr=log,
            )

    def scores(self) -> dict[str, float | None]:
        return {s.id: s.score for s in load_scores(self.course, self.unit).values()}


def timed(tool: str, command: str, *rooms: Classroom, memory: list[int] | None = None) -> float:
    """Seconds for the command in all these courses at once. `memory` collects samples."""
    began = time.perf_counter()
    processes = [room.start(tool, command) for room in rooms]
    for room, process in zip(rooms, processes, strict=True):
        while memory is not None and process.poll() is None:
            memory.append(_tree_memory(process.pid))
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_MEMORY_SECONDS)
        if process.wait():
            raise SystemExit((room.course.root / "log").read_text(encoding="utf-8"))
    return time.perf_counter() - began


def _tree_memory(pid: int) -> int:
    """Proportional set size, which counts a page that forks share once."""
    total = 0
    with contextlib.suppress(psutil.Error):
        for process in (root := psutil.Process(pid), *root.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total


def stock(*rooms: Classroom) -> float:
    """Seconds a notebook, without nbgrader's start-up, which a whole class would spread thin."""
    full = timed("nbgrader", "autograde", *rooms)
    nothing_to_do = timed("nbgrader", "autograde", *rooms)
    return (full - nothing_to_do) / sum(room.notebooks for room in rooms)


def floor(room: Classroom) -> float:
    """Seconds a notebook for the same cells and checks in one warm process, with nothing else."""
    from looplab.running.warming import warm_runner

    os.environ["LOOPLAB_GRADING"] = "1"
    runner = warm_runner(
        room.course.edition, extras=extras_for(room.course.release(room.unit).glob("*.ipynb"))
    )
    grader = Grader(room.course, room.unit, Options())
    plans = []
    for student in room.course.students_with_work(room.unit):
        folder = room.course.submitted(student, room.unit)
        for name, found in find_work(folder, grader.exercises, grader.recogniser).found.items():
            assert found.notebook
            released = grader.exercises[name]
            plans.append((released.exercise, repair(found.notebook, released.template)[0]))
    gc.freeze()
    began = time.perf_counter()
    for exercise, cells in plans:
        for cell in cells:
            if cell.slot and cell.role == "test":
                for check in exercise.checks_of(cell.slot.cell.grade_id):
                    runner.observe_afresh()
                    check.run(runner.observe)
            elif cell.code:
                runner.run(cell.code)
        runner.reset()
    del os.environ["LOOPLAB_GRADING"]
    return (time.perf_counter() - began) / len(plans)


def compare(pristine: Course, unit: str, size: int, sample: int, all_right: bool) -> float:
    room = Classroom(pristine, unit, size, all_right)
    earlier, alone = (Classroom(pristine, unit, sample, all_right) for _ in range(2))
    # On both sides of ours, since a shared machine's speed drifts from minute to minute.
    before = stock(earlier)
    ours = timed("loopgrader", "grade", room) / room.notebooks
    one = (before + stock(alone)) / 2
    two = stock(*(Classroom(pristine, unit, max(1, sample // 2), all_right) for _ in range(2)))
    if not alone.scores().items() <= room.scores().items() or None in room.scores().values():
        raise SystemExit(f"The graders disagree: {alone.scores()} and {room.scores()}")
    if all_right and len(set(room.scores().values())) > 1:
        raise SystemExit(f"Right answers lost points: {room.scores()}")
    least, cores = floor(room), available_cores()
    kind = "all right" if all_right else "mixed"
    print(
        f"{unit}, {kind}: {size} students, {room.notebooks} notebooks; stock on {alone.notebooks}"
    )
    _row("loopgrader grade", ours, f"{ours * room.notebooks:.1f} s in all")
    _row("nbgrader autograde", one, f"loopgrader is {one / ours:.1f}x as fast")
    _row("two nbgraders side by side", two, f"loopgrader is {two / ours:.1f}x as fast")
    _row("floor: one warm process", least, f"loopgrader takes {ours / least:.2f}x as long")
    _row(f"floor spread over {cores} cores", least / cores, f"{ours * cores / least:.2f}x as long")
    return ours


def scale(pristine: Course, unit: str, size: int, small: float) -> None:
    room = Classroom(pristine, unit, size)
    memory: list[int] = []
    cold = timed("loopgrader", "grade", room, memory=memory)
    again = timed("loopgrader", "grade", room)
    each = cold / room.notebooks
    print(f"{unit}: {size} students, {room.notebooks} notebooks")
    _row("loopgrader grade", each, f"{each / small - 1:+.0%} on the smaller class; {cold:.1f} s")
    _row("again, unchanged", again / room.notebooks, f"{again / cold:.1%} of that; {again:.1f} s")
    print(f"  peak memory of the process tree (PSS): {max(memory) / 2**20:.0f} MB")


def _row(label: str, seconds: float, remark: str) -> None:
    print(f"  {label:<28} {seconds * 1000:7.1f} ms a notebook   {remark}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--large", type=int, default=600, help="0 skips the large class")
    parser.add_argument("--sample", type=int, default=2, help="students that stock grades")
    parser.add_argument("--unit", action="append", help="all of them by default")
    parser.add_argument("--answers", choices=["mixed", "right"], help="both classes by default")
    options = parser.parse_args()
    if sys.platform != "linux":
        print("Skipped: only Linux can confine.")
        return
    with tempfile.TemporaryDirectory() as scratch:
        pristine = init_course(Path(scratch, "pristine"))[0]
        units = options.unit or list(pristine.syllabus.assignments)
        kinds = [options.answers] if options.answers else ["mixed", "right"]
        times = [
            compare(pristine, unit, options.students, options.sample, all_right=kind == "right")
            for kind in kinds
            for unit in units
        ]
        if options.large and kinds[0] == "mixed":
            scale(pristine, units[0], options.large, times[0])


if __name__ == "__main__":
    main()
