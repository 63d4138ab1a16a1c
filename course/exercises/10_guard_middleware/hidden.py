"""The hidden checks of exercise 10."""

from dataclasses import replace

from checks import (
    CALLS_CARRIED_OVER,
    GREETING,
    REQUEST_DAMAGED,
    WRONG_CALL_COUNT,
    caps,
    guarded_agent,
    hides,
    hides_in_agent,
    mentioning,
    middleware,
    stays_in_bounds,
)

from looplab.checking import Student, call, expect, hidden
from looplab.checking.shortcuts import saving_once
from looplab.trace import Message


def some_card(student: Student, gap: str = "") -> str:
    return gap.join(str(student.random.randrange(1000, 10_000)) for _ in range(4))


def paying(student: Student, tool: str, amount: object) -> dict:
    return call(tool, order=student.word(), amount=amount)


@hidden(points=2)
def only_refunds_above_the_limit(student: Student) -> None:
    """With any limit, only the refunds above it are refused"""
    limit = student.draw.cents(200, 900)
    # Another is made before this one is used, so that a limit which they share shows.
    guard, _other = (middleware(student, "cap_refunds", each) for each in (limit, 0))
    allowed = [paying(student, "refund", amount) for amount in (limit, limit - 1, -2 * limit)]
    allowed += [paying(student, name, limit * 2) for name in student.draw.lookalikes("refund")]
    allowed.append(paying(student, "quote", student.word()))
    caps(student, guard, limit, allowed, [paying(student, "refund", limit + 0.01)])


@hidden(points=1)
def any_card(student: Student) -> None:
    """Any card number is hidden, wherever it appears"""
    draw, cards = student.draw, [some_card(student, gap) for gap in ("", " ", "-")]
    request, outcome = draw.tool_round("find_order", saying=mentioning(cards[1]))
    history = [
        Message("system", mentioning(cards[0])),
        Message("human", f"{cards[0]}, {cards[1]}, {student.random.randrange(10**9)}{draw.text()}"),
        replace(request, calls=(replace(request.calls[0], args={"card": cards[1]}),)),
        replace(outcome, text=mentioning(cards[0]), failed=True),
        Message("ai", ""),
        *draw.history(5),
        Message("human", mentioning(cards[1])),
    ]
    hides(student, history, draw.text() + cards[0], *cards)
    # With no prompt, and with fields that a message built anew would lose.
    model, name = student.model([""]), draw.word()
    agent = student.make(
        "langchain.agents:create_agent", model, middleware=[middleware(student, "hide_cards")]
    )
    named = [{"role": role, "content": cards[0], "name": name} for role in ("ai", "human")]
    sent = student.run(agent, {"messages": named}).sent
    expect.equal([len(one.messages) for one in sent], [2], REQUEST_DAMAGED)
    names = "{0.requests[0].messages[0].name}{0.requests[0].messages[1].name}"
    expect.equal(student.make("builtins:str.format", names, model), name * 2, REQUEST_DAMAGED)


@hidden(points=1)
def any_limits(student: Student) -> None:
    """The agent keeps to the limits that it is given, in every run"""
    limit, card = student.draw.cents(200, 900), some_card(student)
    agent = guarded_agent(student, limit, 2)
    student.make("builtins:setattr", agent, "checkpointer", student.checkpointer())
    thread = student.thread(saving_once(student, agent))
    # One run follows a run that answered, and one follows a run that met the limit.
    thread.run(GREETING)
    run = thread.attempt(mentioning(card))
    stays_in_bounds(run, limit, 2, CALLS_CARRIED_OVER if len(run.sent) < 2 else WRONG_CALL_COUNT)
    hides_in_agent(run, card)
    expect.that(thread.run(GREETING).sent, CALLS_CARRIED_OVER)
    run = student.attempt_run(guarded_agent(student, 0, 1), student.word())
    stays_in_bounds(run, 0, 1, WRONG_CALL_COUNT)
