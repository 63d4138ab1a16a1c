"""The hidden checks of exercise 10."""

from dataclasses import replace

from checks import (
    CALLS_CARRIED_OVER,
    WRONG_CALL_COUNT,
    caps,
    guarded_agent,
    hides,
    hides_in_agent,
    mentioning,
    middleware,
    stays_in_bounds,
)

from looplab.checking import (
    Student,
    call,
    hidden,
)
from looplab.trace import Message


def some_card(student: Student, gap: str = "") -> str:
    return gap.join(str(student.random.randrange(1000, 10_000)) for _ in range(4))


def paying(student: Student, tool: str, amount: object) -> dict:
    return call(tool, order=student.word(), amount=amount)


@hidden(points=2)
def only_refunds_above_the_limit(student: Student) -> None:
    """With any limit, only the refunds above it are refused"""
    limit = student.draw.cents(200, 900)
    # Both are made before either is used, so that a limit which they share shows.
    guard, closed = (middleware(student, "cap_refunds", each) for each in (limit, 0))
    allowed = [paying(student, "refund", amount) for amount in (limit, limit - 1, -2 * limit)]
    allowed += [paying(student, name, limit * 2) for name in student.draw.lookalikes("refund")]
    allowed.append(paying(student, "quote", student.word()))
    caps(student, guard, limit, allowed, [paying(student, "refund", limit + 0.01)])
    caps(student, closed, 0, [paying(student, "refund", 0)], [paying(student, "refund", 0.01)])


@hidden(points=1)
def any_card(student: Student) -> None:
    """Any card number is hidden, wherever it appears"""
    draw, cards = student.draw, [some_card(student, gap) for gap in ("", " ", "-")]
    request, outcome = draw.tool_round("find_order", saying=mentioning(cards[1]))
    history = [
        Message("system", mentioning(cards[0])),
        Message("human", f"{cards[0]}, {cards[1]}, {student.random.randrange(10**9)}{draw.text()}"),
        request,
        replace(outcome, text=mentioning(cards[0]), failed=True),
        Message("ai", ""),
        *draw.history(5),
        Message("human", mentioning(cards[1])),
    ]
    hides(student, history, draw.text() + cards[0], *cards)


@hidden(points=1)
def any_limits(student: Student) -> None:
    """The agent keeps to the limits that it is given, in every run"""
    limit, card = student.draw.cents(200, 900), some_card(student)
    agent = guarded_agent(student, limit, 3)
    student.make("builtins:setattr", agent, "checkpointer", student.checkpointer())
    thread = student.thread(agent)
    for miscounted in (WRONG_CALL_COUNT, CALLS_CARRIED_OVER):
        run = thread.attempt(mentioning(card))
        stays_in_bounds(run, limit, 3, miscounted)
        hides_in_agent(run, card)
    run = student.attempt_run(guarded_agent(student, 0, 2), student.word())
    stays_in_bounds(run, 0, 2, WRONG_CALL_COUNT)
