"""How far each exercise has come, in the points of its visible checks."""

import pickle
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from looplab.checking.results import CheckResult
from looplab.disk import write_whole
from looplab.errors import UserError
from looplab.i18n import _
from looplab.workspace.folder import STATE, Workspace
from looplab.workspace.saved_work import SavedWork, saved_work


@dataclass(frozen=True)
class Progress:
    points: float = 0
    started: bool = False
    problem: str = ""
    """Why the score cannot be told."""
    results: tuple[CheckResult, ...] = ()

    @property
    def score(self) -> float:
        return sum(result.score for result in self.results)

    @property
    def done(self) -> bool:
        return 0 < round(self.points, 6) <= round(self.score, 6)

    @property
    def is_failing(self) -> bool:
        return bool(self.problem) or any(result.status == "failed" for result in self.results)


def known_progress(workspace: Workspace, exercise: str) -> Progress | None:
    """Nothing is run. None if the code that is saved now has yet to be judged."""
    try:
        work = saved_work(workspace, exercise)
    except UserError as error:
        return Progress(problem=_(str(error)))
    if work.is_blank:
        return Progress(work.points)
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        # The digest covers the kit's code, so what follows it has today's classes.
        digest, _space, progress = _memo(workspace, exercise).read_bytes().partition(b" ")
        if digest == work.digest.encode():
            return cast(Progress, pickle.loads(progress))
    return None


def remember(workspace: Workspace, exercise: str, work: SavedWork, progress: Progress) -> None:
    with suppress(OSError):  # It is then judged again, which only costs time.
        write_whole(_memo(workspace, exercise), f"{work.digest} ".encode() + pickle.dumps(progress))


def _memo(workspace: Workspace, exercise: str) -> Path:
    return workspace.root / STATE / "progress" / exercise
