"""`feedback` and `report` at two class sizes, and `feedback` against stock nbgrader."""

import shutil
import tempfile
from pathlib import Path

from benchmarks import seconds_for
from loopgrader.building.init import init_course
from loopgrader.coursedir import Course
from loopgrader.grading.batch import grade_assignment
from loopgrader.samples import write_sample_class

UNIT = "unit1"
SIZES = (60, 600)
DISTINCT = 20
"""Submissions that are really run. The rest are copies, which cost a page just as much."""
STOCK_SAMPLE = 5


def _grow(course: Course, originals: list[str], size: int) -> None:
    for number in range(len(originals), size):
        original, copy = originals[number % len(originals)], f"copy{number:03}"
        for folder in (course.submitted, course.autograded):
            shutil.copytree(folder(original, UNIT), folder(copy, UNIT), dirs_exist_ok=True)
    grade_assignment(course, UNIT)


def _stock_seconds(course: Course, size: int) -> float:
    """Its start-up is paid once, and the rest is scaled from a sample of students."""
    command = ("nbgrader", "generate_feedback", UNIT, "--force", "--student")
    one = seconds_for(course.root, *command, "sample001")
    sample = seconds_for(course.root, *command, f"sample00[1-{STOCK_SAMPLE}]")
    if len(list(course.root.glob(f"feedback/*/{UNIT}/01_*.html"))) != STOCK_SAMPLE:
        raise RuntimeError("nbgrader did not write the sample's feedback.")
    return one + (sample - one) / (STOCK_SAMPLE - 1) * (size - 1)


def main() -> None:
    small, large = SIZES
    times: dict[str, list[float]] = {"feedback": [], "report": []}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        course, _kept = init_course(Path(scratch))
        originals = write_sample_class(course, UNIT, DISTINCT)
        grade_assignment(course, UNIT)
        for size in SIZES:
            _grow(course, originals, size)
            for command, seconds in times.items():
                seconds.append(seconds_for(course.root, "loopgrader", command, UNIT))
            if size == small:
                stock = _stock_seconds(course, small)
    for command, (few, many) in times.items():
        print(
            f"{command:<9} {small} students {few:5.2f} s, {large} students {many:5.2f} s: "
            f"{many / few:.1f}x the time for {large // small}x the class"
        )
    print(
        f"nbgrader generate_feedback, {small} students: {stock:.0f} s, scaled from {STOCK_SAMPLE}. "
        f"feedback is {stock / times['feedback'][0]:.0f}x as fast (target: at least 5x)"
    )


if __name__ == "__main__":
    main()
