"""How far each exercise has come, in the points of its visible checks."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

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
        return 0 < self.points <= self.score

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
    with suppress(OSError, ValueError):
        digest, progress = _memo().validate_json(_memo_file(workspace, exercise).read_bytes())
        if digest == work.digest:
            return progress
    return None


def remember(workspace: Workspace, exercise: str, work: SavedWork, progress: Progress) -> None:
    with suppress(OSError, ValueError):  # It is then judged again, which only costs time.
        write_whole(_memo_file(workspace, exercise), _memo().dump_json((work.digest, progress)))


def _memo_file(workspace: Workspace, exercise: str) -> Path:
    return workspace.root / STATE / "progress" / f"{exercise}.json"


@cache
def _memo() -> TypeAdapter[tuple[str, Progress]]:
    return TypeAdapter(tuple[str, Progress])
