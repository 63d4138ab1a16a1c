"""The `points` of `course.toml`, as a factor on what an exercise's checks are written for.

The factor is the last line of the visible checks, so it reaches every place where they run.
"""

import json
import re

from loopgrader.coursedir import Course
from loopgrader.exercises import load_checks
from looplab.checking.exercise import WEIGHT
from looplab.i18n import N_, translations

WRITTEN_FOR = 10
_LINE = re.compile(rf"\r?\n{WEIGHT} = ([\d.e+-]+).*\n?".encode())
_NOTE = N_(
    "*In this course, the checks of this exercise are worth {points} points in all. "
    "Any points that its text gives them are scaled to match.*"
)


def wanted_weight(course: Course, exercise: str) -> float:
    own = course.assignment(course.syllabus.exercises[exercise]).points.get(exercise)
    if own is None:
        return course.syllabus.points / WRITTEN_FOR
    return own / (sum(load_checks(course, exercise, as_written=True).parts.values()) or own)


def weight_in(checks: bytes) -> float:
    return float(line[1]) if (line := _LINE.search(checks)) else 1


def with_weight(checks: bytes, weight: float) -> bytes:
    if weight_in(checks) == weight:
        return checks
    line = f"\n{WEIGHT} = {weight!r}  # course.toml: points\n" if weight != 1 else ""
    return _LINE.sub(b"", checks) + line.encode()


def weighted_notebook(course: Course, exercise: str, source: bytes) -> bytes:
    """The source, with its test cells worth what their checks now are."""
    notebook, parts = json.loads(source), load_checks(course, exercise).parts
    for cell in notebook["cells"]:
        if (marks := cell["metadata"].get("nbgrader", {})).get("grade_id") in parts:
            marks["points"] = parts[marks["grade_id"]]
    text = translations(course.edition).gettext(_NOTE).format(points=f"{sum(parts.values()):g}")
    note = {"cell_type": "markdown", "metadata": {}, "source": text}
    has_ids = "id" in notebook["cells"][0]
    notebook["cells"].insert(1, {**note, "id": "scaled_points"} if has_ids else note)
    return json.dumps(notebook).encode()
