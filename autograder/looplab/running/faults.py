"""The ways in which a student's process can fail to answer, in words for the student."""

from looplab.checking.mistakes import Mistake
from looplab.i18n import N_

TOO_SLOW = Mistake(
    "too_slow",
    N_("Your code was still running when its time was up."),
    N_("Look for a loop that never ends, or for a call that waits."),
)
CRASHED = Mistake(
    "crashed",
    N_("Your code ended Python itself."),
    N_("Remove any call that exits, then restart the kernel and run all cells."),
)
TOO_MUCH_MEMORY = Mistake(
    "too_much_memory",
    N_("Your code used too much memory, or started too many threads."),
    N_("Look for a list or a text that keeps growing."),
)
TOO_MUCH_DISK = Mistake(
    "too_much_disk",
    N_("Your code wrote too much to files."),
    N_("Look for a loop that keeps writing."),
)
TOO_LARGE = Mistake(
    "too_large",
    N_("What your code returned is too large to check."),
    N_("Print its length, and return only what the statement asks for."),
)


class Fault(Exception):
    """The child is of no further use."""

    def __init__(self, mistake: Mistake) -> None:
        super().__init__(mistake.why)
        self.mistake = mistake


class OutOfTime(Exception):
    """The notebook as a whole has used up its time."""
