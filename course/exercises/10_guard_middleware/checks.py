"""The visible checks and the hints of exercise 10."""

from dataclasses import replace

from looplab.checking import (
    Mistake,
    Run,
    Student,
    answer,
    asks,
    call,
    expect,
    human,
    mistakes,
    result,
    visible,
)
from looplab.trace import ToolCall

HINTS = {
    "refunds": [
        "Define the hook inside `cap_refunds`, where it can see `limit`, and return it.",
        "A `wrap_tool_call` hook gets `request` and `handler`. `request.tool_call` has the call's "
        "`name`, `args` and `id`, and the tool runs only if you call `handler`.",
        "Whichever way the hook decides, it returns a `ToolMessage`: the handler's, or your own.",
    ],
    "cards": [
        "What `before_model` returns is written to the state. A `wrap_model_call` hook changes "
        "only the request.",
        "`request.override` makes a request with other `messages`, which you give to `handler`.",
        "The messages in the request are the state's own objects, so setting their `content` "
        "changes the history. Make a copy of each.",
    ],
    "agent": [
        "`middleware` is a list. Your two functions make middleware, so call them.",
        "`ModelCallLimitMiddleware` has a limit for a run, and an `exit_behavior`.",
    ],
}

NOT_MIDDLEWARE = Mistake(
    "not_middleware",
    "The function did not return a middleware object.",
    "Return the decorated hook, or an instance of your middleware class.",
)
REFUND_RAN = Mistake(
    "refund_ran",
    "A refund that had to be refused was run, so the money is gone whatever the model is told.",
    "Decide before you call `handler`, and see that the guard is in the agent's middleware.",
)
CALL_BLOCKED = Mistake(
    "call_blocked",
    "A call that the rule allows did not run exactly once.",
    "Look at the tool's name as well as the amount. An amount equal to the limit is allowed.",
)
WRONG_REFUSAL = Mistake(
    "wrong_refusal",
    "The model was not told about the calls in the way that the statement describes.",
    "Return the handler's result, or an error `ToolMessage` whose text holds the limit.",
)
CARD_SENT = Mistake(
    "card_sent",
    "A card number reached the model.",
    "Mask every message, whoever wrote it, and give `handler` the request that has the copies.",
)
HISTORY_MASKED = Mistake(
    "history_masked",
    "The card number is gone from the agent's own messages too.",
    "Change copies, and only in the request: its messages are the very objects in the state.",
)
REQUEST_DAMAGED = Mistake(
    "request_damaged",
    "The model was sent something other than the same messages with their cards masked.",
    "Copy each message and change only its `content`, so that it keeps its type, calls and id.",
)
WRONG_CALL_COUNT = Mistake(
    "wrong_call_count",
    "A model that never answers was not called exactly `max_calls` times.",
    "Give `max_calls` to the middleware that limits model calls, as its limit for a run.",
)
LIMIT_RAISED = Mistake(
    "limit_raised",
    "At the limit, the run ended in an exception.",
    "Limit the model's calls with middleware, and choose the `exit_behavior` that just ends.",
)

CARD = "4111 1111 1111 1111"


def mentioning(card: str) -> str:
    return f"I paid with {card}, I think."


def shop_tools(student: Student, card: str = CARD) -> list:
    return [
        student.tool("refund", "Refunded order $order.", order="string", amount="number"),
        student.tool("quote", "Quoted order $order.", order="string", amount="number"),
        student.tool("find_order", f"Order $order was paid with {card}.", order="string"),
    ]


def guarded(
    student: Student, script: list, tools: list, factory: str, *arguments: object
) -> object:
    """A correct agent with one of the student's middleware."""
    guard = student.call(factory, *arguments)
    expect.that(guard is not None, mistakes.RETURNS_NOTHING, got="None")
    kind = getattr(guard, "type_name", None)
    expect.that(kind not in (None, "function", "type"), NOT_MIDDLEWARE, got=kind or repr(guard))
    return student.agent(script, *tools, middleware=[guard])


def only_these_ran(run: Run, allowed: list[dict]) -> None:
    ran = sorted(str(made) for made in run.tool_runs)
    wanted = sorted(str(ToolCall(made["tool"], made["args"])) for made in allowed)
    mistake = REFUND_RAN if set(ran) - set(wanted) else CALL_BLOCKED
    expect.that(ran == wanted, mistake, expected=", ".join(wanted), got=", ".join(ran))


def caps(student: Student, limit: float, allowed: list[dict], refused: list[dict]) -> None:
    calls = refused + allowed
    agent = guarded(student, [calls, "${results}"], shop_tools(student), "cap_refunds", limit)
    run = student.run(agent, "I want my money back.")
    only_these_ran(run, allowed)
    results = [result("refund", limit, failed=True) for _ in refused]
    results += [result(made["tool"], made["args"]["order"]) for made in allowed]
    expect.sequence(run, human(), asks(*calls), *results, answer(), mistake=WRONG_REFUSAL)


def cards_stay_home(run: Run, *cards: str) -> None:
    expect.model_ran(run)
    for sent in run.sent:
        for message in sent.messages:
            expect.text_without(message.text, *cards, mistake=CARD_SENT)
    expect.text(" ".join(message.text for message in run.trace), *cards, mistake=HISTORY_MASKED)
    for sent in run.sent:
        shown = [message for message in sent.messages if message.role != "system"]
        for message, original in zip(shown, run.trace, strict=False):
            masked = original.text
            for card in cards:
                masked = masked.replace(card, "****")
            expect.equal(str(message), str(replace(original, text=masked)), REQUEST_DAMAGED)


def hides(student: Student, typed: str, stored: str, aside: str = "") -> None:
    lookup = call("find_order", order="A17")
    script = [{"say": aside, "calls": [lookup]}, "I found your order."]
    agent = guarded(student, script, shop_tools(student, stored), "hide_cards")
    run = student.attempt_run(agent, mentioning(typed))
    # The agent is correct, so only a broken request can upset its model.
    upset = run.mistake == mistakes.RUNAWAY or (run.error and run.error.kind == "ProviderError")
    expect.no_error(run, REQUEST_DAMAGED if upset else None)
    cards_stay_home(run, typed, stored)
    expect.sequence(run, human(), asks(lookup), result("find_order"), answer())


def stays_in_bounds(student: Student, limit: int, max_calls: int, card: str) -> None:
    fair = call("refund", order="B52", amount=limit - 1)
    model = student.model([fair, call("refund", order="A17", amount=limit + 1)])
    agent = student.call("build_agent", model, shop_tools(student), limit, max_calls)
    run = student.attempt_run(agent, mentioning(card))
    at_limit = run.error and run.error.kind.endswith(("LimitExceededError", "RecursionError"))
    expect.no_error(run, LIMIT_RAISED if at_limit else None)
    expect.offered(run, "refund")
    wanted, made = (f"model calls: {count}" for count in (max_calls, len(run.sent)))
    expect.that(wanted == made, WRONG_CALL_COUNT, expected=wanted, got=made)
    only_these_ran(run, [fair])
    cards_stay_home(run, card)


@visible("refunds", points=2)
def large_refund_refused(student: Student) -> None:
    """A refund above the limit is refused, and one below it runs"""
    small, large = call("refund", order="B52", amount=30), call("refund", order="A17", amount=500)
    caps(student, 100, allowed=[small, call("find_order", order="C33")], refused=[large])


@visible("cards", points=2)
def model_sees_no_card(student: Student) -> None:
    """The model sees no card number, and the history keeps them"""
    hides(student, CARD, "5500-0000-0000-0004")


@visible("agent", points=2)
def agent_is_guarded(student: Student) -> None:
    """The agent has both guards, and stops after `max_calls`"""
    stays_in_bounds(student, 100, 2, CARD)
