"""Grade the one submission in Gradescope's folder layout. `run_autograder` runs this module."""

import json
import sys
from dataclasses import replace
from pathlib import Path

from loopgrader.coursedir import Course
from loopgrader.exercises import autograded_points
from loopgrader.gradescope.results_json import results
from loopgrader.grading.grader import Options, grade_folder
from looplab.disk import write_whole
from looplab.i18n import in_edition
from looplab.running.limits import MB, Limits

COURSE = "course"
ASSIGNMENT = "assignment.txt"

# With the judge and the libraries, one notebook at a time must fit in 768 MB.
_OPTIONS = Options(jobs=1, limits=Limits(memory=320 * MB), in_container=True)


def run(root: Path) -> None:
    """What it prints, and any traceback, only the instructor sees."""
    course = Course.open(root / "source" / COURSE)
    assignment = (root / "source" / ASSIGNMENT).read_text(encoding="utf-8").strip()
    # Besides the bundle and the results, the root holds earlier attempts' hidden results.
    options = replace(_OPTIONS, private=(root,))
    record = grade_folder(course, assignment, root / "submission", options)
    for notebook in record.notebooks.values():
        cause = notebook.problem.english if notebook.problem else f"{notebook.score:g}"
        print(f"{notebook.exercise}: {notebook.status}, {cause!a}")
    with in_edition(course.edition):
        text = json.dumps(results(record, autograded_points(course, assignment)), indent=1)
    write_whole(root / "results" / "results.json", text.encode())


if __name__ == "__main__":
    run(Path(sys.argv[1]).resolve())
