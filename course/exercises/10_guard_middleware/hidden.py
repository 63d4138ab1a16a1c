"""The hidden checks of exercise 10."""

from checks import caps, hides, mentioning, stays_in_bounds

from looplab.checking import Student, call, hidden


def some_card(student: Student) -> str:
    return str(student.random.randrange(10**15, 10**16))


@hidden(points=2)
def only_refunds_above_the_limit(student: Student) -> None:
    """With any limit, only the refunds above it are refused"""
    limit = student.random.randint(200, 900)
    exact = call("refund", order=student.word(), amount=limit)
    other_tool = call("quote", order=student.word(), amount=limit * 2)
    over = call("refund", order=student.word(), amount=limit + 0.5)
    caps(student, limit, allowed=[exact, other_tool], refused=[over])


@hidden(points=1)
def any_card(student: Student) -> None:
    """Any card number is hidden, wherever it appears"""
    typed = some_card(student)
    hides(student, typed, some_card(student), aside=mentioning(typed))


@hidden(points=1)
def any_limits(student: Student) -> None:
    """The agent keeps to the limits that it is given"""
    stays_in_bounds(student, student.random.randint(200, 900), 3, some_card(student))
