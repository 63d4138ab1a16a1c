"""Late penalties, worked out from the dates, the scores and the course's plugin as they are now."""

import math
from datetime import datetime, timedelta

from nbgrader.preprocessors import AssignLatePenalties

from loopgrader.coursedir import Course
from loopgrader.nbgrader_setup import instructors_code, load_config


class LatePolicy:
    def __init__(self, course: Course, due: datetime | None) -> None:
        """Like every time in the gradebook, `due` is in UTC and has no zone."""
        self._root, self.due = course.root, due
        config = load_config(course.root)
        with instructors_code(course.root):
            penalties = AssignLatePenalties(config=config)
            penalties.init_plugin()
        self._plugin = penalties.plugin_inst

    def seconds_late(self, handed_in: datetime | None, extension: timedelta | None) -> float:
        if not (self.due and handed_in):
            return 0.0
        return max(0.0, (handed_in - self.due - (extension or timedelta())).total_seconds())

    def penalty(self, student: str, score: float, seconds_late: float) -> float | None:
        """What the plugin takes from one notebook with this score."""
        if not seconds_late:
            return None
        with instructors_code(self._root):
            penalty = self._plugin.late_submission_penalty(student, score, seconds_late)
            if penalty is not None and math.isnan(penalty):
                raise ValueError(f"the late penalty for {student} is not a number")
            return None if penalty is None else float(max(0, min(penalty, score)))
