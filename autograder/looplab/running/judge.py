"""Run one mended notebook in a child, and judge it from here."""

from contextlib import closing
from dataclasses import dataclass, field
from itertools import takewhile

from looplab.checking import mistakes
from looplab.checking.exercise import HIDDEN_PART, Check, Exercise
from looplab.checking.results import CheckResult
from looplab.errors import UserError
from looplab.notebooks.repair import Placed
from looplab.running.faults import OutOfTime
from looplab.running.launchers import Launcher
from looplab.running.supervisor import CellRun, Supervisor
from looplab.syntax import bound_names, defined_names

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
    restored: bool = False
    """Whether cells were run again, because a later one had spoilt an answer."""


def judge(cells: list[Placed], exercise: Exercise, secret: str, launcher: Launcher) -> Judged:
    with closing(Supervisor(launcher)) as supervisor:
        return _Judge(cells, exercise, secret, supervisor).judge()


class _Judge:
    def __init__(
        self, cells: list[Placed], exercise: Exercise, secret: str, supervisor: Supervisor
    ) -> None:
        self._cells, self._exercise, self._secret, self._supervisor = (
            cells,
            exercise,
            secret,
            supervisor,
        )
        self._judged = Judged()

    def judge(self) -> Judged:
        """A part's checks run where its test cell stands, as they do under stock nbgrader."""
        judged = self._judged
        checked_names: set[str] = set()
        too_early = rebound = False
        for position, cell in enumerate(self._cells):
            if part := _visible_part(cell):
                judged.results |= {c: self._run(c) for c in self._exercise.checks_of(part)}
                checked_names = _required_names(self._cells[:position])
            elif cell.code.strip():
                judged.runs[cell] = self._supervisor.run_cell(cell.code)
                if not cell.is_untouched:
                    rebound = rebound or _binds(cell, checked_names)
                    if cell.role != "answer":
                        too_early = any(r.mistake in _UNDEFINED for r in judged.results.values())
        if rebound:
            self._undo_harm()
        if rebound or too_early:
            self._check_again(every_failure=rebound)
        # Nothing that the child says from here on is kept, but for these checks' verdicts.
        judged.results |= {c: self._run(c) for c in self._exercise.checks_of(HIDDEN_PART)}
        judged.met_a_time_limit = self._supervisor.meter.met_a_time_limit
        return judged

    def _undo_harm(self) -> None:
        """An experiment further down must not spoil, for the hidden checks, what had passed."""
        passed = [c for c, result in self._judged.results.items() if result.status == "passed"]
        harmed = next((c for c in reversed(passed) if self._run(c).status != "passed"), None)
        if harmed:
            self._judged.restored = True
            for cell in takewhile(lambda cell: _visible_part(cell) != harmed.part, self._cells):
                if cell.code.strip():
                    self._supervisor.run_cell(cell.code)

    def _check_again(self, every_failure: bool) -> None:
        """An answer, a correction, a helper or an import may stand below the test cell."""
        results, runs = self._judged.results, self._judged.runs
        for cell, earlier in runs.items():
            if cell.role == "answer" and earlier.error_kind == "NameError":
                runs[cell] = self._supervisor.run_cell(cell.code)
        for check, result in results.items():
            if result.mistake in _UNDEFINED or (every_failure and result.status != "passed"):
                results[check] = self._run(check)

    def _run(self, check: Check) -> CheckResult:
        try:
            return self._supervisor.run_check(check, self._secret)
        except (OutOfTime, UserError):
            raise
        except Exception as error:
            raise BrokenCheck(check) from error


def _visible_part(cell: Placed) -> str:
    part = cell.slot.cell.grade_id if cell.slot and cell.role == "test" else ""
    return "" if part == HIDDEN_PART else part


def _required_names(cells: list[Placed]) -> set[str]:
    slots = (cell.slot for cell in cells if cell.slot and cell.role in ("given", "answer"))
    asked = {name for slot in slots for name in slot.names}
    return asked.union(*(defined_names(cell.code) for cell in cells if cell.role == "answer"))


def _binds(cell: Placed, names: set[str]) -> bool:
    return any(name in cell.code for name in names) and bool(names & bound_names(cell.code))
