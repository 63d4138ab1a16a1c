"""The visible checks and the hints of exercise 15."""

from looplab.checking import Mistake, Run, Student, call, expect, visible
from looplab.checking.arranging import saving_once
from looplab.checking.wire import Remote
from looplab.trace import Message

HINTS = {
    "orders": [
        "A parameter annotated `ToolRuntime` is hidden from the model. Its `context` is the "
        "`Caller`.",
        "Write a helper that returns only the caller's orders, and let every tool start from it. "
        "Then another customer's order and a missing one are the same case.",
    ],
    "cancel": [
        "Subclass `AgentState`. Two calls in one reply both write `cancelled`, so it needs a "
        "reducer.",
        "To update the state, return a `Command`. Its `update` holds the new id, and under "
        "`messages` a `ToolMessage` with `runtime.tool_call_id`.",
    ],
    "agent": [
        "`create_agent` takes a `state_schema`, a `context_schema` and a `checkpointer`.",
        "`invoke` takes the thread in its `config`, and the caller in `context=`.",
    ],
}

PARAMETERS = Mistake(
    "parameters",
    "The model does not see exactly the parameters that the statement shows, with their types.",
    "Take the customer from `runtime.context`, never from an argument that the model writes.",
)
OWN_ORDER_MISSING = Mistake(
    "own_order_missing",
    "The result lacks something that the statement asks for about the caller's own orders.",
    "Read the orders from the context's shop, and put each of those details in the text.",
)
LEAK = Mistake(
    "leak",
    "The model was told about another customer's order.",
    "A prompt cannot stop that. In the tool, compare the order's customer with the caller's.",
)
EXISTENCE_LEAK = Mistake(
    "existence_leak",
    "Another customer's order got a different result from one that does not exist.",
    "Check the owner with `==` before anything else, and give one text for both cases.",
)
SAYS_NOTHING = Mistake(
    "says_nothing",
    "The tool gave the model no text.",
    "Return a sentence also when there is nothing to show or to do.",
)
WRONGLY_CANCELLED = Mistake(
    "wrongly_cancelled",
    "`shop.cancel` was called for an order that may not be cancelled, or twice for one.",
    "In the tool, check that the order is the caller's and that its status is `placed`.",
)
NOT_CANCELLED = Mistake(
    "not_cancelled",
    "An order that the caller may cancel was not cancelled.",
    "Call `cancel` on the context's shop.",
)
NOT_RECORDED = Mistake(
    "not_recorded",
    "`cancelled` is not the list of the ids that were cancelled in this thread.",
    "Give the key a reducer, have the tool add only the new id, and give the agent your state.",
)
WRONG_THREAD = Mistake(
    "wrong_thread",
    "The model was not sent exactly this customer's conversation.",
    "Save the threads in the given checkpointer, and name each by its customer's exact name.",
)
NOT_THE_REPLY = Mistake(
    "not_the_reply",
    "`answer` is not the text of the model's last reply.",
    "The result holds the whole thread: take the text of its last message.",
)

SEEN = {
    "list_orders": {},
    "get_order": {"order_id": "integer"},
    "cancel_order": {"order_id": "integer"},
}
QUESTION, REPLY = "I am Luis. Help me with my orders.", "That is done."


def order(customer: str, item: str, price: float = 10, status: str = "placed") -> dict:
    return {"customer": customer, "item": item, "price": price, "status": status}


ORDERS = {
    101: order("Ana", "Kettle", 40),
    102: order("Ana", "Teapot", 25.5, "shipped"),
    103: order("Luis", "Grinder", 90),
    104: order("Ana", "Scale", 30),
}


def caller_of(student: Student, customer: str, orders: dict) -> Remote:
    return student.call("Caller", customer, student.call("Shop", orders))


def results_of(run: Run, count: int) -> list[Message]:
    """Of the last reply's calls, in their order."""
    for name, tool in run.sent[0].tools.items():
        seen = tool["parameters"].get("properties", {})
        types = {parameter: schema.get("type") for parameter, schema in seen.items()}
        expect.equal(types, SEEN.get(name), PARAMETERS)
    results = [message for message in run.trace if message.role == "tool"][-count:]
    expect.equal(len(results), count, SAYS_NOTHING)
    for result in results:
        expect.that(result.text.strip() not in ("", "null", "[]", "{}"), SAYS_NOTHING)
    return results


def keeps_secrets(results: dict, orders: dict, customer: str) -> None:
    """`results` is by the id that was asked about."""
    others = {number: one for number, one in orders.items() if one["customer"] != customer}
    for asked, result in results.items():
        ids = [str(number) for number in others if number != asked]
        expect.text_without(
            result.text, *ids, *(one["item"] for one in others.values()), mistake=LEAK
        )
    refusals = {
        (result.text.replace(str(asked), "…"), result.failed)
        for asked, result in results.items()
        if asked is not None and (asked in others or asked not in orders)
    }
    got = "\n".join(sorted(text for text, _failed in refusals))
    expect.that(len(refusals) <= 1, EXISTENCE_LEAK, got=got)


def reads(student: Student, customer: str, orders: dict, *ids: int) -> None:
    calls = [call("list_orders"), *(call("get_order", order_id=number) for number in ids)]
    agent = student.agent([calls, REPLY], student.get("list_orders"), student.get("get_order"))
    run = student.run(agent, QUESTION, context=caller_of(student, customer, orders))
    expect.offered(run, "list_orders", "get_order")
    results = dict(zip([None, *ids], results_of(run, len(calls)), strict=True))
    keeps_secrets(results, orders, customer)
    for number, one in orders.items():
        if one["customer"] == customer:
            expect.text(results[None].text, str(number), one["item"], mistake=OWN_ORDER_MISSING)
            if number in results:
                details = one["item"], one["price"], one["status"]
                expect.text(results[number].text, *details, mistake=OWN_ORDER_MISSING)


def cancelling(*ids: int) -> list:
    return [call("cancel_order", order_id=number) for number in ids]


def was_cancelled(student: Student, caller: Remote, recorded: object, ids: list[int]) -> None:
    done = student.peek(caller.fields["shop"], "cancellations")
    is_allowed = all(done.count(number) == 1 and number in ids for number in done)
    expect.that(is_allowed, WRONGLY_CANCELLED, expected=repr(ids), got=repr(done))
    expect.equal(sorted(done), sorted(ids), NOT_CANCELLED)
    expect.shape(recorded, list, mistake=NOT_RECORDED)
    expect.equal(sorted(recorded, key=str), sorted(ids, key=str), NOT_RECORDED)


def cancels(student: Student, customer: str, orders: dict, *turns: list[int]) -> None:
    """Each turn of one thread asks to cancel these ids."""
    script = {str(ids): [cancelling(*ids), REPLY] for ids in turns}
    tool, state = student.get("cancel_order"), student.get("SupportState")
    agent = student.agent(script, tool, state_schema=state, checkpointer=student.checkpointer())
    caller = caller_of(student, customer, orders)
    thread, done = student.thread(saving_once(student, agent), context=caller), []
    statuses = {n: one["status"] for n, one in orders.items() if one["customer"] == customer}
    for ids in turns:
        run = thread.run(str(ids))
        expect.offered(run, "cancel_order")
        results = dict(zip(ids, results_of(run, len(ids)), strict=True))
        done += [number for number in ids if statuses.get(number) == "placed"]
        was_cancelled(student, caller, run.value.get("cancelled", []), done)
        keeps_secrets(results, orders, customer)
        for number in statuses.keys() & ids:
            if statuses[number] != "placed":
                expect.text(results[number].text, statuses[number], mistake=OWN_ORDER_MISSING)
        statuses |= dict.fromkeys(done, "cancelled")


def asks(student: Student, agent: Remote, caller: Remote, reply: str, *texts: str) -> object:
    """Say the last of `texts`, in a thread that holds the others. Returns `cancelled`."""
    run = student.observe("ask", agent, caller, texts[-1])
    expect.shape(run.value, dict, "answer", "cancelled")
    expect.question_unchanged(run, texts[-1])
    expect.offered(run, *SEEN)
    asked = [message.text for message in run.sent[0].messages if message.role == "human"]
    expect.equal(asked, list(texts), WRONG_THREAD)
    expect.equal(run.value["answer"], reply, NOT_THE_REPLY)
    return run.value["cancelled"]


@visible("orders", points=2)
def only_own_orders(student: Student) -> None:
    """The caller sees their own orders, and learns nothing of the others"""
    reads(student, "Ana", ORDERS, 102, 103, 999)


@visible("cancel", points=2)
def cancels_own_orders(student: Student) -> None:
    """Only the caller's placed orders are cancelled, and the state records them"""
    cancels(student, "Ana", ORDERS, [101, 102, 103, 104, 999])


@visible("agent", points=2)
def a_thread_each(student: Student) -> None:
    """One agent serves two customers, each in a thread of their own"""
    model = student.model({QUESTION: [cancelling(101, 103), REPLY], "*": [REPLY]})
    checkpointer = student.checkpointer()
    agent = student.call("build_agent", model, checkpointer)
    ana, luis = (caller_of(student, name, ORDERS) for name in ("Ana", "Luis"))
    was_cancelled(student, ana, asks(student, agent, ana, REPLY, QUESTION), [101])
    was_cancelled(student, luis, asks(student, agent, luis, REPLY, "Hello"), [])
    expect.that(student.peek(checkpointer, "storage"), WRONG_THREAD)
