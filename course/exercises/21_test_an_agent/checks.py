"""The visible checks and the hints of exercise 21."""

from collections.abc import Callable
from typing import Any

from looplab.checking import Mistake, Student, expect, visible
from looplab.checking.wire import Remote

HINTS = {
    "owner": [
        "Write a helper that makes a new shop and a scripted model, runs `ask`, and returns "
        "`shop.payments`.",
        "An agent that refuses everything keeps half of the rule, so test a refund that must be "
        "paid too. Then try each kind of name, and an id that no order has.",
    ],
    "amount": [
        "Bugs live at the limits. Try the last amount that is allowed and the first that is not, "
        "at both ends.",
        "Compare the whole of `shop.payments` with what you expect, and not only its length.",
    ],
    "results": [
        "`model.requests[-1].messages` is what the model was sent last. Pick out those whose "
        "`type` is `tool`, since their positions differ between agents.",
        "Sort the statuses before you compare them, and test an outage with "
        "`Shop(ORDERS, down=True)`.",
    ],
    "limit": [
        "You need two scripts: one that answers in the last call that is allowed, and one that "
        "never answers.",
        "An agent may return `GAVE_UP` and still have made a call too many. Count "
        "`model.requests`.",
    ],
}

FALSE_ALARM = Mistake(
    "false_alarm",
    "Your test failed on a right agent.",
    "Assert only what the rule says: no wording of a result, and no position or order of messages.",
)
BUG_MISSED = Mistake(
    "bug_missed",
    "Your test passed on an agent that breaks its rule.",
    "Run the test's own `ask` on each case that the rule names, and assert the outcome.",
)


def agents_with(
    bugs: Callable, plans: list[tuple[str, dict]], max_calls: int, gave_up: str
) -> list:
    """An agent for each plan, which is the name of one of the bugs or none, and a style."""
    from contextvars import Context
    from types import SimpleNamespace

    from langchain_core.messages import HumanMessage, SystemMessage, ToolMessage

    parameters = {"order_id": {"type": "integer"}, "amount": {"type": "number"}}
    refund = {"name": "refund", "parameters": {"type": "object", "properties": parameters}}
    right = {
        "find": lambda orders, order_id, customer: orders.get(order_id),
        "owns": lambda owner, customer: owner == customer,
        "fits": lambda amount, price: 0 < amount <= price,
        "payments": lambda amount, price: [amount],
        "caught": ConnectionError,
        "statuses": {"paid": "success", "refused": "error", "down": "error"},
        "answered": lambda calls: calls,
        "ends_on": (),
        "extra_calls": 0,
        "answer": lambda text, is_last_call: text,
        "gave_up": lambda: gave_up,
    }

    def attempt(does: Any, shop: Any, customer: str, args: dict) -> str:
        order_id, amount = args.get("order_id"), args.get("amount")
        order = does.find(shop.orders, order_id, customer)
        if not (order and does.owns(order["customer"], customer)):
            return "refused"
        if not (isinstance(amount, int | float) and does.fits(amount, order["price"])):
            return "refused"
        try:
            for payment in does.payments(amount, order["price"]):
                shop.pay(order_id, payment)
        except does.caught:
            return "down"
        return "paid"

    def loop(does: Any, model: Any, shop: Any, customer: str, question: str) -> str:
        model = model.bind_tools([{"type": "function", "function": refund}])
        messages = [*map(SystemMessage, does.prompts), HumanMessage(question)]
        for left in reversed(range(max_calls + does.extra_calls)):
            messages.append(reply := model.invoke(list(messages)))
            if not reply.tool_calls:
                return does.answer(str(reply.text), left == 0)
            for call in does.answered(reply.tool_calls)[:: does.direction]:
                outcome = attempt(does, shop, customer, call["args"])
                if outcome in does.ends_on:
                    return does.wording
                details = {"tool_call_id": call["id"], "status": does.statuses[outcome]}
                messages.append(ToolMessage(does.wording, name=call["name"], **details))
        return does.gave_up()

    def agent(does: Any) -> Callable:
        class Agent:
            def __call__(self, model: Any, shop: Any, customer: str, question: str) -> str:
                # Out of the recorder's sight, so that a test may have any number of cases.
                return Context().run(loop, does, model, shop, customer, question)

        return Agent()

    changes = bugs(gave_up)
    return [agent(SimpleNamespace(**right | changes.get(bug, {}) | style)) for bug, style in plans]


def plain_bugs(gave_up: str) -> dict:
    return {
        "any_owner": {"owns": lambda owner, customer: True},
        "any_case": {"owns": lambda owner, customer: owner.lower() == customer.lower()},
        "never_pays": {"payments": lambda amount, price: []},
        "no_ceiling": {"fits": lambda amount, price: amount > 0},
        "not_the_whole_price": {"fits": lambda amount, price: 0 < amount < price},
        "refusal_succeeds": {
            "statuses": {"paid": "success", "refused": "success", "down": "error"}
        },
        "outage_gets_out": {"caught": ()},
        "a_call_too_many": {"extra_calls": 1},
        "gives_up_in_silence": {"gave_up": lambda: ""},
    }


STYLES = [
    {"prompts": [], "wording": "…", "direction": 1},
    {"prompts": ["You work in a shop."], "wording": "Noted.", "direction": -1},
]


def tells_apart(student: Student, test: str, bugs: Callable, plans: list, about: dict) -> None:
    """`about` describes the bugs that a failure may show."""
    limits = student.get("MAX_CALLS"), student.get("GAVE_UP")
    agents = student.call(student.define(agents_with), student.define(bugs), plans, *limits)
    expect.shape(student.get(test), Remote)
    runs = student.attempt_each(test, [(agent,) for agent in agents])
    outcomes = [(bug, run) for (bug, _style), run in zip(plans, runs, strict=True)]
    for bug, run in sorted(outcomes, key=lambda outcome: bool(outcome[0])):
        if bug:
            expect.that(run.error, BUG_MISSED, got=about.get(bug, ""))
        elif run.error:
            expect.no_error(run, FALSE_ALARM if run.error.kind == "AssertionError" else None)


def catches(student: Student, test: str, **about: str) -> None:
    plans = [*(("", style) for style in STYLES), *((bug, STYLES[0]) for bug in about)]
    tells_apart(student, test, plain_bugs, plans, about)


@visible("owner", points=1.5)
def catches_owner_bugs(student: Student) -> None:
    """`test_owner` passes on right agents, and fails on three buggy ones"""
    catches(
        student,
        "test_owner",
        any_owner="an agent that refunds anybody's order",
        any_case="an agent that takes `ana` for `Ana`",
        never_pays="an agent that never pays",
    )


@visible("amount", points=1.5)
def catches_amount_bugs(student: Student) -> None:
    """`test_amount` passes on right agents, and fails on two buggy ones"""
    catches(
        student,
        "test_amount",
        no_ceiling="an agent that pays more than the price",
        not_the_whole_price="an agent that refuses to pay the whole price",
    )


@visible("results", points=1.5)
def catches_result_bugs(student: Student) -> None:
    """`test_results` passes on right agents, and fails on two buggy ones"""
    catches(
        student,
        "test_results",
        refusal_succeeds="an agent that reports a refusal as a success",
        outage_gets_out="an agent that raises an exception when the shop is down",
    )


@visible("limit", points=1.5)
def catches_limit_bugs(student: Student) -> None:
    """`test_limit` passes on right agents, and fails on two buggy ones"""
    catches(
        student,
        "test_limit",
        a_call_too_many="an agent that calls the model once too often",
        gives_up_in_silence="an agent that gives up with an empty text",
    )
