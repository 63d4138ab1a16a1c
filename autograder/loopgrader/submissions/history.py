"""What follows from a student's attempts. For each exercise the latest wins, unless it is
untouched. So a student who sends one mended notebook keeps the other five.
"""

from loopgrader.submissions.receipt import Attempt
from looplab.notebooks.companions import is_notebook_name


def winners(history: list[Attempt]) -> dict[str, Attempt]:
    """Each file's name, with the attempt that it is taken from."""
    latest = {file: attempt for attempt in history for file in attempt.digests}
    return latest | {file: attempt for attempt in history for file in _work(attempt)}


def _work(attempt: Attempt) -> set[str]:
    return attempt.digests.keys() - attempt.untouched


def counted(history: list[Attempt]) -> Attempt:
    """The attempt whose time and late mark count: the latest that brought any work."""
    latest_first = history[::-1]
    with_work = (
        a for a in latest_first if any(map(is_notebook_name, _work(a))) or _mends(a, history)
    )
    return next(with_work, None) or next((a for a in latest_first if a.digests), history[-1])


def _mends(attempt: Attempt, history: list[Attempt]) -> bool:
    """Whether it brings a file, such as a module, that differs from the attempts before it."""
    before = winners(history[: history.index(attempt)])
    return any(
        f not in before or before[f].digests[f] != attempt.digests[f] for f in _work(attempt)
    )
