"""`release` and `upgrade` on a graded class, at two sizes, in CPU time a student."""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks import seconds_for
from loopgrader.building.edition import course_layout
from loopgrader.building.given import Given, key_of, marks_in
from loopgrader.building.init import init_course
from loopgrader.coursedir import Course
from loopgrader.journal import journalled
from loopgrader.samples import write_sample_class

_WEEK = '[assignments.{}]\ntitle = "Week"\nlessons = []\nexercises = [{}]\n'
_FIRST = '{ id = "01_one_tool", lesson = "01_first_agent" }'
_SECOND = '{ id = "03_inspect_flow", lesson = "03_internal_loop" }'
_GRADE = ("grade", "unit1", "--unconfined")


def make_older(course: Course, name: str, old: str, new: str) -> None:
    """As if an earlier release had given the file with this difference."""
    path, key = course.root / name, key_of(course_layout(course)[name])
    with journalled(course.root) as journal:
        journal.write(path, path.read_bytes().replace(old.encode(), new.encode(), 1))
        Given(course).add(journal, {key: marks_in(key, path.read_bytes())})


def _arrange(root: Path, points: int = 10, **units: str) -> Course:
    weeks = "".join(_WEEK.format(*unit) for unit in units.items())
    (root / "course.toml").write_text(f"points = {points}\n{weeks}", encoding="utf-8")
    return Course.open(root)


def _cpu(root: Path, *command: str) -> float:
    before = sum(os.times()[2:4])
    seconds_for(root, "loopgrader", *command)
    return sum(os.times()[2:4]) - before


def _graded_class(root: Path, size: int) -> Course:
    """One student's results are copied, which `grade` then only has to store."""
    init_course(root)
    course = _arrange(root, unit1=f"{_FIRST}, {_SECOND}")
    _cpu(root, "release")
    (first,) = write_sample_class(course, "unit1", 1, all_right=True)
    _cpu(root, *_GRADE)
    for number in range(1, size):
        for folder in (course.submitted, course.autograded):
            shutil.copytree(folder(first, "unit1"), folder(f"s{number}", "unit1"))
    _cpu(root, *_GRADE)
    return course


def _measure(root: Path, size: int) -> dict[str, float]:
    course = _graded_class(root, size)
    make_older(course, "source/unit1/01_one_tool.ipynb", '"# ', '"# Old ')
    rows = {"release, a text edited": _cpu(root, "release")}
    rows["upgrade, a text corrected"] = _cpu(root, "upgrade", "--unconfined")
    _arrange(root, unit1=_FIRST, week2=_SECOND)
    rows["release, the unit split"] = _cpu(root, "release")
    _arrange(root, 20, unit1=_FIRST, week2=_SECOND)
    rows["release, reweighted"] = _cpu(root, "release")
    return rows


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs=2, default=[60, 600])
    few, many = parser.parse_args(arguments or []).students
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        small, large = (_measure(Path(folder, str(size)), size) for size in (few, many))
    print(f"CPU seconds for {few} and {many} students, who are {many / few:g}x as many")
    for label, seconds in small.items():
        print(f"  {label:<28}{seconds:8.1f}{large[label]:8.1f} {large[label] / seconds:6.1f}x")


if __name__ == "__main__":
    main(sys.argv[1:])
