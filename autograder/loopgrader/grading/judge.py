"""Run one mended notebook in a child, and judge it from here."""

from contextlib import closing
from dataclasses import dataclass, field

from loopgrader.errors import UserError
from loopgrader.execution.faults import OutOfTime
from loopgrader.execution.launchers import Launcher
from loopgrader.execution.session import CellRun, Session
from loopgrader.grading.repair import Placed
from looplab.checking import mistakes
from looplab.checking.exercise import HIDDEN_PART, Check, Exercise
from looplab.checking.results import CheckResult

_UNDEFINED = (mistakes.NOT_STARTED.code, mistakes.MISSING_NAME.code)


class BrokenCheck(Exception):
    """A check raised something that is no verdict. The cause may quote hidden inputs."""

    def __init__(self, check: Check) -> None:
        super().__init__(check.name)


@dataclass
class Judged:
    results: dict[Check, CheckResult] = field(default_factory=dict)
    runs: dict[Placed, CellRun] = field(default_factory=dict)
    met_a_time_limit: bool = False


def judge(cells: list[Placed], exercise: Exercise, secret: str, launcher: Launcher) -> Judged:
    """A part's checks run where its test cell stands, as they do under stock nbgrader."""
    judged = Judged()
    with closing(Session(launcher)) as session:

        def run(checks: list[Check]) -> None:
            for check in checks:
                try:
                    judged.results[check] = session.run_check(check, secret)
                except (OutOfTime, UserError):
                    raise
                except Exception as error:
                    raise BrokenCheck(check) from error

        too_early: list[Check] = []
        for cell in cells:
            if cell.slot and cell.role == "test" and cell.slot.cell.grade_id != HIDDEN_PART:
                run(exercise.checks_of(cell.slot.cell.grade_id))
            elif cell.code.strip():
                judged.runs[cell] = session.run_cell(cell.code)
                if cell.role == "added":
                    too_early = [c for c, r in judged.results.items() if r.mistake in _UNDEFINED]
        # An answer, helper or import may be in a cell that the student added further down.
        if too_early:
            for cell, earlier in judged.runs.items():
                if cell.role == "answer" and earlier.error_kind == "NameError":
                    judged.runs[cell] = session.run_cell(cell.code)
            run(too_early)
        # Nothing that the child says from here on is kept, but for these checks' verdicts.
        run(exercise.checks_of(HIDDEN_PART))
    judged.met_a_time_limit = session.meter.met_a_time_limit
    return judged
