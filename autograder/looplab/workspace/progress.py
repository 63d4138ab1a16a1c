"""How far each exercise has come, in the points of its visible checks."""

import re
from dataclasses import dataclass
from pathlib import Path

from looplab.checking.results import CheckResult
from looplab.errors import UserError
from looplab.notebooks.repair import part_checked_by
from looplab.workspace.folder import read_saved


@dataclass(frozen=True)
class Progress:
    score: float = 0
    points: float = 0
    started: bool = False
    problem: str = ""
    """Why the score cannot be told."""
    results: tuple[CheckResult, ...] = ()
    """Only after checking afresh."""

    @property
    def done(self) -> bool:
        return 0 < self.points <= self.score


def saved_progress(notebook: Path) -> Progress:
    """What the test cells showed when the notebook was last saved. Nothing is run."""
    try:
        cells = read_saved(notebook).cells
    except UserError as error:
        return Progress(problem=str(error))
    # A test cell that was copied counts once.
    tests = {part: cell for cell in cells if (part := part_checked_by(cell))}.values()
    score = sum(float(cell.value) for cell in tests if re.fullmatch(r"\d+(\.\d+)?", cell.value))
    answers = (cell.source for cell in cells if cell.marks.get("solution"))
    return Progress(
        score=score,
        points=sum(cell.marks.get("points", 0) for cell in tests),
        started=score > 0 or any("raise NotImplementedError" not in code for code in answers),
    )


def progress_of(results: list[CheckResult]) -> Progress:
    return Progress(
        score=sum(result.score for result in results),
        points=sum(result.points for result in results),
        started=any(result.status != "not_started" for result in results),
        results=tuple(results),
    )
