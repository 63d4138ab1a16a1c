"""Late penalties, worked out from the dates, the scores and the policy as they are now."""

import math
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from decimal import Decimal
from numbers import Real

from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties

from loopgrader.coursedir import Course
from loopgrader.gradebook.ledger import Ledger
from loopgrader.gradebook.tables import DEADLINES, read_rows, replace_rows
from loopgrader.nbgrader_setup import instructors_code, load_config
from loopgrader.submissions.dates import find_zone
from looplab.errors import UserError

_DAY = 86400


@dataclass(frozen=True)
class Terms:
    """What `loopgrader due` keeps beside nbgrader's due date."""

    zone: str = ""
    grace: int = 0
    """In minutes."""
    per_day: float | None = None
    """In percent. None leaves the penalty to nbgrader's late plugin."""
    overtaken: dict[str, str] = field(default_factory=dict)
    """By submission id, own deadlines that the class's has passed, in case it moves back."""


def read_terms(ledger: Ledger) -> Terms:
    rows = read_rows(ledger.db, DEADLINES, DEADLINES.c.assignment_id == ledger.assignment.id)
    return next((Terms(row.zone, row.grace, row.per_day, row.overtaken) for row in rows), Terms())


def write_terms(ledger: Ledger, terms: Terms) -> None:
    rows = [] if terms == Terms() else [{"assignment_id": ledger.assignment.id, **asdict(terms)}]
    replace_rows(ledger.db, DEADLINES, rows, DEADLINES.c.assignment_id == ledger.assignment.id)


class LatePolicy:
    def __init__(self, course: Course, ledger: Ledger) -> None:
        self._root, self.terms = course.root, read_terms(ledger)
        self.due: datetime | None = ledger.assignment.duedate
        """Like every time in the gradebook, it is in UTC and has no zone."""
        self.zone: tzinfo | None = find_zone(self.terms.zone) if self.terms.zone else None
        config = load_config(course.root)
        with instructors_code(course.root):
            penalties = AssignLatePenalties(config=config)
            penalties.init_plugin()
        self._plugin = penalties.plugin_inst

    @property
    def penalises(self) -> bool:
        if self.due is None or self.terms.per_day is not None:
            return bool(self.due and self.terms.per_day)
        is_stock = type(self._plugin) is LateSubmissionPlugin
        return not is_stock or self._plugin.penalty_method != "none"

    def seconds_late(self, handed_in: datetime | None, extension: timedelta | None) -> float:
        """From the end of the grace period."""
        if not (self.due and handed_in):
            return 0.0
        allowed = (extension or timedelta()) + timedelta(minutes=self.terms.grace)
        return max(0.0, (handed_in - self.due - allowed).total_seconds())

    def penalty(self, student: str, score: float, seconds_late: float) -> float | None:
        """What is taken from one notebook with this score."""
        if not seconds_late:
            return None
        if self.terms.per_day is not None:
            share = min(1, math.ceil(seconds_late / _DAY) * self.terms.per_day / 100)
            return max(0.0, round(score * share, 6))
        with instructors_code(self._root):
            penalty = self._plugin.late_submission_penalty(student, score, seconds_late)
        if penalty is None:
            return None
        if not isinstance(penalty, Real | Decimal) or math.isnan(penalty):
            raise UserError(
                f"The late plugin {self._plugin_name} must return a number or None, "
                f"not {penalty!r}."
            )
        return max(0.0, min(float(penalty), score))

    def shown(self, moment: datetime) -> str:
        """Also in UTC, always: nbgrader drops an offset such as -05:00 from a date in silence."""
        text, local = f"{moment:%Y-%m-%d %H:%M:%S} UTC", moment.replace(tzinfo=UTC)
        local = local.astimezone(self.zone or UTC)
        return f"{text} ({local:%A %Y-%m-%d %H:%M} {self.zone})" if local.utcoffset() else text

    @property
    def summary(self) -> str:
        if self.due is None:
            return "No deadline is set, so nothing is late."
        return f"Deadline used: {self.shown(self.due)}. {self.rule}"

    @property
    def rule(self) -> str:
        grace = f"After {self.terms.grace} minutes of grace, late" if self.terms.grace else "Late"
        if not self.penalises:
            return f"{grace} work has no penalty."
        if self.terms.per_day:
            return f"{grace} work loses {self.terms.per_day:g}% of its points for each day begun."
        return f"{grace} work is penalised by {self._plugin_name}."

    @property
    def _plugin_name(self) -> str:
        return f"{type(self._plugin).__module__}.{type(self._plugin).__name__}"
