"""`report`, with its signals of copying, at two class sizes and against only parsing the code.

Each student hands in the longest exercise, as a known answer with lines of their own in it.
One in fifty then takes a neighbour's.
"""

import ast
import json
import random
import tempfile
import time
from pathlib import Path

from benchmarks.grading import Classroom, timed
from loopgrader.building.init import init_course
from loopgrader.samples import SampleNotebooks
from looplab.notebooks.reader import read_notebook
from looplab.syntax import parsed

UNIT, EXERCISE = "unit2", "14_activity_finder"
SIZES = (600, 6000)
COPIER_EVERY = 50


def _own(source: str, chance: random.Random) -> str:
    tree = ast.parse(source)
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        for _line in range(4):
            numbers = [chance.randrange(10**6) for _ in range(3)]
            function.body[:0] = ast.parse("seen = min({}, {}) + {}".format(*numbers)).body
    return ast.unparse(tree)


def _hand_in(room: Classroom, size: int) -> list[Path]:
    samples, paths, text = SampleNotebooks(room.course, EXERCISE), [], ""
    for number in range(1, size + 1):
        chance = random.Random(number)
        if number % COPIER_EVERY:
            notebook = samples.notebook(chance.choice(samples.answers[1:]))
            for cell in notebook["cells"]:
                if cell["metadata"].get("nbgrader", {}).get("solution") and parsed(cell["source"]):
                    cell["source"] = _own(cell["source"], chance)
            text = json.dumps(notebook)
        paths.append(room.course.submitted(f"sample{number:04}", UNIT) / f"{EXERCISE}.ipynb")
        paths[-1].parent.mkdir(parents=True)
        paths[-1].write_text(text, encoding="utf-8")
    return paths


def _floor(paths: list[Path]) -> float:
    began = time.perf_counter()
    for path in paths:
        parsed(read_notebook(path).code)
    return time.perf_counter() - began


def main() -> None:
    figures = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        pristine = init_course(Path(scratch, "pristine"))[0]
        for size in SIZES:
            room, memory = Classroom(pristine, UNIT, 0), [0]
            paths = _hand_in(room, size)
            seconds = timed("loopgrader", "report", room, memory=memory)
            if "The same unusual code" not in room.course.report(UNIT).read_text(encoding="utf-8"):
                raise SystemExit("No copy was found.")
            figures.append((seconds, max(memory) / 2**20))
            print(
                f"{size} students: {seconds:.1f} s, {seconds / _floor(paths):.1f}x only parsing; "
                f"{figures[-1][1]:.0f} MB",
                flush=True,
            )
    (few, little), (many, much) = figures
    times = SIZES[1] // SIZES[0]
    print(f"{many / few:.1f}x the time and {much / little:.1f}x the memory for {times}x the class")


if __name__ == "__main__":
    main()
