"""The visible checks and the hints of exercise 10."""

from dataclasses import replace

from looplab.checking import Mistake, Run, Student, expect, mistakes, visible
from looplab.checking.sequence import answer, asks, human, result
from looplab.checking.wire import Remote
from looplab.model.script import call
from looplab.trace import Message, ToolCall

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
    "Compare the tool's whole name, and each amount alone. One equal to the limit is allowed.",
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
PROMPT_UNMASKED = Mistake(
    "prompt_unmasked",
    "A card number in the system prompt reached the model.",
    "The prompt is not among the request's `messages`. Override its `system_message` too.",
)
CALLS_CARRIED_OVER = Mistake(
    "calls_carried_over",
    "A later run in the same thread did not get `max_calls` calls of its own.",
    "Count the calls of one run, not those of the thread or of its messages.",
)

CARD, GREETING = "4111 1111 1111 1111", "Hello!"


def mentioning(card: str) -> str:
    return f"I paid with {card}, I think."


def shop_tools(student: Student, card: str = CARD) -> list:
    return [
        student.tool("refund", "Refunded order $order.", order="string", amount="number"),
        student.tool("find_order", f"Order $order was paid with {card}.", order="string"),
    ]


def middleware(student: Student, factory: str, *arguments: object) -> Remote:
    guard = student.call(factory, *arguments)
    expect.that(guard is not None, mistakes.RETURNS_NOTHING, got="None")
    kind = getattr(guard, "type_name", None)
    expect.that(kind not in (None, "function", "type"), NOT_MIDDLEWARE, got=kind or repr(guard))
    return guard


def only_these_ran(run: Run, allowed: list[dict]) -> None:
    ran = sorted(str(made) for made in run.tool_runs)
    wanted = sorted(str(ToolCall(made["tool"], made["args"])) for made in allowed)
    mistake = REFUND_RAN if set(ran) - set(wanted) else CALL_BLOCKED
    expect.that(ran == wanted, mistake, expected=", ".join(wanted), got=", ".join(ran))


def caps(student: Student, guard: Remote, limit: float, allowed: list, refused: list) -> None:
    calls = refused + allowed
    tools = student.tools(
        sorted({made["tool"] for made in calls}), "ok:$order", order="string", amount="number"
    )
    agent = student.agent([calls, "${results}"], *tools, middleware=[guard])
    run = student.run(agent, "I want my money back.")
    only_these_ran(run, allowed)
    results = [result("refund", limit, failed=True) for _ in refused]
    results += [result(made["tool"], "ok:" + made["args"]["order"]) for made in allowed]
    expect.sequence(run, human(), asks(*calls), *results, answer(), mistake=WRONG_REFUSAL)


def masked(message: Message, cards: tuple[str, ...]) -> Message:
    """As the model must get it. Token counts are no part of a request."""
    text = message.text
    for card in cards:
        text = text.replace(card, "****")
    return replace(message, text=text, input_tokens=0, output_tokens=0)


def cards_stay_home(run: Run, *cards: str, prompted: bool = False) -> None:
    """With `prompted`, each request opens with a system prompt that is not in the history."""
    expect.model_ran(run)
    requests = [sent.messages[prompted:] for sent in run.sent]
    for message in (message for request in requests for message in request):
        expect.text_without(message.text, *cards, mistake=CARD_SENT)
    expect.text(" ".join(message.text for message in run.trace), *cards, mistake=HISTORY_MASKED)
    for request in requests:
        for message, original in zip(request, run.trace, strict=False):
            expect.equal(masked(message, ()), masked(original, cards), REQUEST_DAMAGED)


def hides(student: Student, history: list[Message], prompt: str, *cards: str) -> None:
    """The model looks up an order that was paid with the last card."""
    lookup = call("find_order", order="A17")
    guards = [middleware(student, "hide_cards")]
    tools, script = shop_tools(student, cards[-1]), [lookup, mentioning(cards[0])]
    agent = student.agent(script, *tools, middleware=guards, system_prompt=prompt)
    run = student.attempt_run(agent, {"messages": history})
    # The agent is correct, so only a broken request can upset its model.
    upset = run.mistake == mistakes.RUNAWAY or (run.error and run.error.kind == "ProviderError")
    expect.no_error(run, REQUEST_DAMAGED if upset else None)
    expect.model_ran(run)
    expect.that(all(sent.messages[0].role == "system" for sent in run.sent), REQUEST_DAMAGED)
    cards_stay_home(run, *cards, prompted=True)
    expect.equal([len(sent.messages) - len(history) for sent in run.sent], [1, 3], REQUEST_DAMAGED)
    expect.text(run.trace[-1].text, cards[0], mistake=HISTORY_MASKED)
    for sent in run.sent:
        expect.text_without(sent.messages[0].text, *cards, mistake=PROMPT_UNMASKED)
        expect.equal(sent.messages[0], masked(Message("system", prompt), cards), REQUEST_DAMAGED)


def guarded_agent(student: Student, limit: float, max_calls: int) -> Remote:
    """Its model answers a greeting. Else it makes one fair refund, and asks too much for ever."""
    fair = call("refund", order="B52", amount=limit)
    unfair = call("refund", order="A17", amount=limit + 0.01)
    model = student.model({GREETING: [GREETING], "*": [[fair, unfair], unfair]})
    return student.call("build_agent", model, shop_tools(student), limit, max_calls)


def stays_in_bounds(run: Run, limit: float, max_calls: int, miscounted: Mistake) -> None:
    at_limit = run.error and run.error.kind.endswith(("LimitExceededError", "RecursionError"))
    expect.no_error(run, LIMIT_RAISED if at_limit else None)
    wanted, made = (f"model calls: {count}" for count in (max_calls, len(run.sent)))
    expect.that(wanted == made, miscounted, expected=wanted, got=made)
    expect.offered(run, "refund", "find_order")
    only_these_ran(run, [call("refund", order="B52", amount=limit)])


def hides_in_agent(run: Run, card: str) -> None:
    """The student's agent may have a system prompt."""
    cards_stay_home(run, card, prompted=run.sent[0].messages[0].role == "system")


@visible("refunds", points=2)
def large_refund_refused(student: Student) -> None:
    """A refund above the limit is refused, and one below it runs"""
    small, large = call("refund", order="B52", amount=30), call("refund", order="A17", amount=500)
    guard = middleware(student, "cap_refunds", 100)
    caps(student, guard, 100, allowed=[small, call("find_order", order="C33")], refused=[large])


@visible("cards", points=2)
def model_sees_no_card(student: Student) -> None:
    """The model sees no card number, and the history keeps them"""
    question = Message("human", mentioning(CARD))
    hides(student, [question], f"The card on file is {CARD}.", CARD, "5500-0000-0000-0004")


@visible("agent", points=2)
def agent_is_guarded(student: Student) -> None:
    """The agent has both guards, and stops after `max_calls`"""
    run = student.attempt_run(guarded_agent(student, 100, 2), mentioning(CARD))
    stays_in_bounds(run, 100, 2, WRONG_CALL_COUNT)
    hides_in_agent(run, CARD)
