"""Run one mended notebook in a child, and judge it from here."""

from collections.abc import Collection, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import takewhile

from looplab.checking import mistakes
from looplab.checking.exercise import HIDDEN_PART, Check, Exercise
from looplab.checking.results import CheckResult
from looplab.errors import UserError
from looplab.notebooks.repair import Placed
from looplab.running.faults import OutOfTime
from looplab.running.launchers import Launcher
from looplab.running.limits import Limits
from looplab.running.protocol import Obstacle
from looplab.running.supervisor import CellRun, Skips, Supervisor
from looplab.syntax import needed_names


class BrokenCheck(Exception):
    """A check raised something that is no verdict. The cause may quote hidden inputs."""

    def __init__(self, check: Check) -> None:
        super().__init__(check.name)


@dataclass
class Judged:
    results: dict[Check, CheckResult] = field(default_factory=dict)
    runs: dict[Placed, CellRun] = field(default_factory=dict)
    obstacles: dict[Check, Obstacle | None] = field(default_factory=dict)
    met_a_time_limit: bool = False
    restored: bool = False
    """Whether cells were run again, because a later one had spoilt an answer."""

    @property
    def score(self) -> float:
        return sum(result.score for result in self.results.values())

    @property
    def obstacle(self) -> Obstacle | None:
        """If there is one, the score says more about the machine than about the work."""
        return next((one for one in self.obstacles.values() if one and one.kind != "time"), None)


def judge(
    cells: list[Placed],
    exercise: Exercise,
    secret: str,
    launcher: Launcher,
    files: Mapping[str, bytes],
) -> Judged:
    """Where our way of running a notebook may have cost points, Jupyter's is tried as well."""

    def run(limits: Limits, skips: Skips, stop_at_errors: bool = False) -> Judged:
        with closing(Supervisor(launcher, limits, files, skips, stop_at_errors)) as supervisor:
            return _Judge(cells, exercise, secret, supervisor).judge()

    limits, skips = launcher.limits, Skips()
    tries = [run(limits, skips)]
    with suppress(OutOfTime):
        if Obstacle("time") in tries[0].obstacles.values():
            limits, skips = limits.patient(), Skips()
            tries.append(run(limits, skips))
        is_full = round(tries[-1].score - sum(exercise.parts.values()), 6) == 0
        if not is_full and any(cell.went_on for cell in tries[-1].runs.values()):
            tries.append(run(limits, skips, stop_at_errors=True))
    return max(tries, key=lambda judged: judged.score)


class _Judge:
    def __init__(
        self, cells: list[Placed], exercise: Exercise, secret: str, supervisor: Supervisor
    ) -> None:
        self._cells, self._exercise, self._secret = cells, exercise, secret
        self._supervisor = supervisor
        self._judged = Judged()

    def judge(self) -> Judged:
        """A part's checks run where its test cell stands, as they do under stock nbgrader."""
        judged = self._judged
        checked: list[Placed] = []
        outdated = False
        for position, cell in enumerate(self._cells):
            if part := _visible_part(cell):
                self._check(*self._exercise.checks_of(part))
                checked = self._cells[:position]
            elif cell.code.strip():
                judged.runs[cell] = self._supervisor.run_cell(cell.code)
                outdated = outdated or _rests_on(checked, judged.runs[cell].changed)
        if outdated:
            self._undo_harm()
            self._check_again()
        # Nothing that the child says from here on is kept, but for these checks' verdicts.
        self._check(*self._exercise.checks_of(HIDDEN_PART))
        judged.met_a_time_limit = self._supervisor.meter.met_a_time_limit
        return judged

    def _undo_harm(self) -> None:
        """An experiment further down must not spoil, for the hidden checks, what had passed."""
        passed = [c for c, result in self._judged.results.items() if result.status == "passed"]
        harmed = next((c for c in reversed(passed) if self._run(c)[0].status != "passed"), None)
        if harmed:
            self._judged.restored = True
            for cell in takewhile(lambda cell: _visible_part(cell) != harmed.part, self._cells):
                if cell.code.strip():
                    self._supervisor.run_cell(cell.code)

    def _check_again(self) -> None:
        """An answer, a correction, a helper or an import may stand below the test cell."""
        results, runs = self._judged.results, self._judged.runs
        failed = [check for check, result in results.items() if result.status != "passed"]
        if any(results[check].mistake in mistakes.UNDEFINED for check in failed):
            for cell, earlier in runs.items():
                if cell.role == "answer" and earlier.error_kind == "NameError":
                    runs[cell] = self._supervisor.run_cell(cell.code)
        self._check(*failed)

    def _check(self, *checks: Check) -> None:
        for check in checks:
            self._judged.results[check], self._judged.obstacles[check] = self._run(check)

    def _run(self, check: Check) -> tuple[CheckResult, Obstacle | None]:
        try:
            return self._supervisor.run_check(check, self._secret)
        except (OutOfTime, UserError, OSError):
            raise
        except Exception as error:
            raise BrokenCheck(check) from error


def _visible_part(cell: Placed) -> str:
    part = cell.slot.cell.grade_id if cell.slot and cell.role == "test" else ""
    return "" if part == HIDDEN_PART else part


def _rests_on(cells: list[Placed], names: Collection[str]) -> bool:
    """Whether what these cells define is, or uses, one of the names."""
    for cell in cells:
        if cell.slot and cell.role in ("given", "answer") and set(cell.slot.names) & set(names):
            return True
        if any(name in cell.code for name in names) and needed_names(cell.code) & set(names):
            return True
    return False
