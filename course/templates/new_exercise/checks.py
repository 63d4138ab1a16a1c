"""The visible checks and the hints. Students get this file."""

from looplab.checking import Mistake, Student, expect, visible

HINTS = {
    "budget": [
        "`sum` adds up a list of numbers.",
        "A run that uses exactly its budget is not over it.",
    ],
}

WRONG_VERDICT = Mistake(
    "wrong_verdict",
    "The function gives the wrong verdict on this run.",
    "Add up every call, and compare the total with the budget.",
)


def judges(student: Student, tokens: list[int], budget: int, *, is_over: bool) -> None:
    expect.equal(student.call("over_budget", tokens, budget), is_over, WRONG_VERDICT)


@visible("budget", points=3)
def both_verdicts(student: Student) -> None:
    """A cheap run is within its budget, and a costly one is over it"""
    judges(student, [120, 80], 500, is_over=False)
    judges(student, [300, 400], 500, is_over=True)


@visible("budget", points=3)
def exact_budget(student: Student) -> None:
    """A run may use its whole budget"""
    judges(student, [200, 300], 500, is_over=False)
