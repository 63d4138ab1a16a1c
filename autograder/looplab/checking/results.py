"""What a check found, as plain data in the student's language."""

from dataclasses import dataclass, replace
from typing import Literal

from looplab.trace import Trace

MAX_TEXT = 2000
"""How much of an error or of printed text is kept."""

Status = Literal["passed", "failed", "not_started"]


@dataclass(frozen=True)
class StudentError:
    """An exception, located in the student's own code with the library's frames left out."""

    kind: str
    message: str
    line: str = ""
    line_number: int = 0
    """Within its cell; 0 when none of the student's lines was running."""
    function: str = ""
    in_tool: bool = False
    clue: str = ""
    """The code of a mistake that the exception's frames prove."""
    advice: str = ""
    """Code that would work in place of the line, such as today's import."""


@dataclass(frozen=True)
class Step:
    """A row of the expected sequence beside the actual one. An empty side has no message."""

    expected: str
    got: str
    matches: bool


@dataclass(frozen=True)
class Evidence:
    asked: str = ""
    expected: str = ""
    got: str = ""
    steps: tuple[Step, ...] = ()
    trace: Trace = ()
    error: StudentError | None = None


@dataclass(frozen=True)
class CheckResult:
    name: str
    label: str
    part: str
    """The grade id of the test cell that carries these points."""
    points: float
    status: Status
    hidden: bool = False
    mistake: str = ""
    """A code that is the same in every edition, for counting across a class."""
    why: str = ""
    next_step: str = ""
    evidence: Evidence | None = None

    @property
    def score(self) -> float:
        return self.points if self.status == "passed" else 0

    def redacted(self) -> "CheckResult":
        """A hidden check keeps its fixed wording and drops all that depends on its inputs."""
        return replace(self, evidence=None) if self.hidden else self
