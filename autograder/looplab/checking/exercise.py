"""An exercise's checks: declaring them, loading them and running one."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate
from pathlib import Path
from types import CodeType, ModuleType

from looplab.checking import mistakes
from looplab.checking.diagnosis import explained
from looplab.checking.mistakes import Failure, Mistake
from looplab.checking.results import CheckResult, Evidence
from looplab.checking.student import Student, Transport
from looplab.i18n import _

HIDDEN_PART = "hidden"
WEIGHT = "POINTS_SCALED_BY"
"""In a file of checks. `loopgrader release` sets it from the `points` in `course.toml`."""
MAX_EVIDENCE = 600
MAX_TRACE = 24
_ENDLESS = ("Runaway", "GraphRecursionError")


CheckFunction = Callable[[Student], None]


@dataclass(frozen=True)
class Check:
    function: CheckFunction
    part: str
    points: float

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def hidden(self) -> bool:
        return self.part == HIDDEN_PART

    def passed(self) -> CheckResult:
        label = " ".join((inspect.getdoc(self.function) or self.name).split())
        return CheckResult(self.name, label, self.part, self.points, "passed", self.hidden)

    def failed(self, mistake: Mistake, evidence: Evidence | None = None) -> CheckResult:
        started = mistake != mistakes.NOT_STARTED
        return replace(
            self.passed(),
            status="failed" if started else "not_started",
            mistake=mistake.code,
            why=_(mistake.why),
            next_step=_(mistake.next_step),
            evidence=evidence if started else None,
        ).redacted()

    def run(self, transport: Transport, secret: str = "") -> CheckResult:
        """Judge the student's code. The result is safe to show to the student.

        Any exception is a fault of the check, and no verdict.
        """
        student = Student(transport, seed=f"{secret if self.hidden else ''}:{self.name}")
        try:
            self.function(student)
        except Failure as failure:
            error = failure.evidence.error
            # An exception is its own evidence, unless it only says that the run had no end.
            clues = student.last.clues if not error or error.kind in _ENDLESS else ()
            mistake = explained(failure.mistake, clues, student.last.printed)
            return self.failed(mistake, _completed(failure.evidence, student))
        return self.passed()


def visible(part: str, *, points: float) -> Callable[[CheckFunction], Check]:
    """Declare a check of the test cell `part`. Its docstring is its label."""
    return lambda function: Check(function, part, points)


def hidden(*, points: float) -> Callable[[CheckFunction], Check]:
    return visible(HIDDEN_PART, points=points)


@dataclass(frozen=True)
class Exercise:
    checks: tuple[Check, ...]
    hints: dict[str, list[str]]

    def checks_of(self, part: str) -> list[Check]:
        return [check for check in self.checks if check.part == part]

    @property
    def parts(self) -> dict[str, float]:
        """Each test cell's grade id, in order, with its points."""
        names = dict.fromkeys(check.part for check in self.checks)
        return {part: round(sum(c.points for c in self.checks_of(part)), 6) for part in names}


def load_exercise(
    checks_file: Path, hidden_file: Path | None = None, *, as_written: bool = False
) -> Exercise:
    shown = _run_file(checks_file)
    values = list(vars(shown).values())
    if hidden_file is not None:
        # hidden.py shares data and helpers with `from checks import ...`.
        sys.modules["checks"] = shown
        try:
            values += vars(_run_file(hidden_file)).values()
        finally:
            del sys.modules["checks"]
    checks = dict.fromkeys(value for value in values if isinstance(value, Check))
    weight = 1 if as_written else getattr(shown, WEIGHT, 1)
    return Exercise(_weighted(tuple(checks), weight), getattr(shown, "HINTS", {}))


def _weighted(checks: tuple[Check, ...], weight: float) -> tuple[Check, ...]:
    """In hundredths. The running total is what is rounded, so that the whole stays exact."""
    if weight == 1:
        return checks
    totals = [round(total * weight, 2) for total in accumulate(c.points for c in checks)]
    steps = zip(checks, [0, *totals], totals, strict=False)
    return tuple(replace(check, points=round(after - before, 2)) for check, before, after in steps)


def _run_file(path: Path) -> ModuleType:
    # Not through importlib, which would leave hidden checks behind as bytecode.
    module = ModuleType(__name__)
    exec(_compiled(path.read_bytes(), str(path)), vars(module))
    return module


@cache
def _compiled(source: bytes, name: str) -> CodeType:
    return compile(source, name, "exec")


def _completed(evidence: Evidence, student: Student) -> Evidence:
    """Add what was last asked and seen, and cut whatever is too long to read."""

    def cut(text: str) -> str:
        return text if len(text) <= MAX_EVIDENCE else text[:MAX_EVIDENCE] + "…"

    trace = (evidence.trace or student.last.trace)[:MAX_TRACE]
    return replace(
        evidence,
        asked=cut(evidence.asked or student.last.asked),
        got=cut(evidence.got),
        steps=tuple(replace(step, got=cut(step.got)) for step in evidence.steps[:MAX_TRACE]),
        trace=tuple(replace(message, text=cut(message.text)) for message in trace),
    )
