"""Makes `nbgrader autograde` follow the grace and the penalty that `loopgrader due` has set."""

from pathlib import Path
from typing import Any

from nbgrader.preprocessors import NbGraderPreprocessor

from loopgrader.coursedir import Course
from loopgrader.gradebook.penalties import refresh_penalties
from loopgrader.journal import Journal
from loopgrader.nbgrader_setup import CONFIG

_NAME = f"{__name__}.StorePenalty"
_SETTING = f"""
# Stock `nbgrader autograde` then follows `loopgrader due`.
c.Autograde.autograde_preprocessors.append("{_NAME}")
"""


def add_to_settings(course: Course, journal: Journal) -> None:
    """With no terms in the gradebook, the setting changes nothing."""
    path = course.root / CONFIG
    if _NAME.encode() not in (settings := path.read_bytes()):
        journal.write(path, settings + _SETTING.encode())


class StorePenalty(NbGraderPreprocessor):  # type: ignore[misc]
    """It comes after nbgrader's own `AssignLatePenalties`."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        course = Course.open(Path(self.config.CourseDirectory.get("root", "")))
        where = resources["nbgrader"]
        if where["assignment"] in course.syllabus.assignments:
            refresh_penalties(course, where["assignment"], [where["student"]])
        return nb, resources
