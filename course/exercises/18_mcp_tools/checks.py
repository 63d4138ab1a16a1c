"""The visible checks and the hints of exercise 18."""

from looplab.checking import Mistake, Run, Student, call, expect, mistakes, visible
from looplab.checking.wire import Remote
from looplab.trace import Message

HINTS = {
    "server": [
        "Inside `build_server`, make a `FastMCP`, and put `@server.tool` on two `async def` "
        "functions with docstrings. Each call of the warehouse needs `await`.",
        "A client sees the text of any exception, unless you catch it or make the server with "
        "`mask_error_details=True`. It always sees a `ToolError`.",
        "Count, compare and take inside one `async with lock:`. A stock of 0 is not `None`.",
    ],
    "agent": [
        "In `async with MCPAdapter(server) as adapter:`, `await adapter.list_tools()` gives "
        "LangChain tools. They still work after the block.",
        "Each tool has a `name`. Filter the list before you give it to `create_agent`.",
    ],
    "questions": [
        "MCP tools are `async`, so run the agent with `await agent.ainvoke(...)`.",
        "An `await` in a `for` loop waits for each run in turn. Write an `async def` for one "
        "question, with its own `try`, and give all the calls to `asyncio.gather`.",
    ],
}

WRONG_TOOLS = Mistake(
    "wrong_tools",
    "The server does not offer exactly the two tools, with their parameters and a description.",
    "Register both with `@server.tool`, with type hints and a docstring, and return the server.",
)
GOOD_CALL_FAILED = Mistake(
    "good_call_failed",
    "A call that should work failed, or did not give the right number.",
    "Await each call of the warehouse. A stock of 0 is a number, and the last unit can go too.",
)
DID_NOT_FAIL = Mistake(
    "did_not_fail",
    "A call that should fail came back as a success.",
    "Raise `ToolError` in each case of the table. A text that you return counts as a success.",
)
ERROR_UNHELPFUL = Mistake(
    "error_unhelpful",
    "The error's text lacks the item, or the number in stock.",
    "Put it in the text of the `ToolError`, so that the model can mend its call.",
)
SECRET_LEAKED = Mistake(
    "secret_leaked",
    "The client was sent the text of the warehouse's exception.",
    "Mask the details of errors, or catch it around every call and raise a text of your own.",
)
WRONG_STOCK = Mistake(
    "wrong_stock",
    "The warehouse's stock is not what these calls should leave.",
    "Await `take` once for a reservation that succeeds, and never for one that fails.",
)
OVERSOLD = Mistake(
    "oversold",
    "Calls that arrived together reserved more units than there were.",
    "Share one lock between all calls, and hold it from the counting until after the taking.",
)
NOT_THE_ALLOWED = Mistake(
    "not_the_allowed",
    "The model was not offered exactly those of the server's tools that are in `allowed`.",
    "List the given server's tools, and keep each one whose whole name is in the list.",
)
WRONG_RESULTS = Mistake(
    "wrong_results",
    "The model did not get the server's result, or its error, for each call.",
    "Give the adapter's tools to `create_agent` as they are.",
)
NOT_RUN = Mistake(
    "not_run",
    "The agent was not run once for each question, with that question alone.",
    "Use `await agent.ainvoke(...)` with one message each time. `invoke` cannot run async tools.",
)
ONE_AT_A_TIME = Mistake(
    "one_at_a_time",
    "A run did not start until another had ended.",
    "Start them all with `asyncio.gather`.",
)
WRONG_ANSWERS = Mistake(
    "wrong_answers",
    "The list does not have each question's answer in its place, with `None` for a failed run.",
    "Catch exceptions for each question separately, and take the text of its last message.",
)

SEEN = {"check_stock": {"item": "string"}, "reserve": {"item": "string", "quantity": "integer"}}
QUESTION = "How many mugs are there?"


def check_stock(item: str) -> tuple:
    return "check_stock", {"item": item}


def reserve(item: str, quantity: int) -> tuple:
    return "reserve", {"item": item, "quantity": quantity}


def served(student: Student, warehouse: Remote) -> Remote:
    server = student.call("build_server", warehouse)
    expect.shape(server, Remote, mistake=WRONG_TOOLS)
    expect.equal(server.type_name, "FastMCP", WRONG_TOOLS)
    return server


def results_of(student: Student, server: Remote, calls: list[tuple]) -> list[dict]:
    return student.wait_for("call_tools", server, calls).value


def answers(student: Student, units: dict, works: list, fails: list, left: dict) -> Remote:
    """Each case is a call, and what its text must mention. They are all made at once."""
    warehouse = student.call("Warehouse", units)
    server = served(student, warehouse)
    results = results_of(student, server, [one for one, _mention in [*works, *fails]])
    for (one, number), result in zip(works, results, strict=False):
        expect.that(not result["failed"], GOOD_CALL_FAILED, got=f"{one}: {result['text']}")
        expect.text(result["text"], number, mistake=GOOD_CALL_FAILED)
    for (one, mention), result in zip(fails, results[len(works) :], strict=True):
        expect.that(result["failed"], DID_NOT_FAIL, got=f"{one}: {result['text']}")
        expect.text(result["text"], mention, mistake=ERROR_UNHELPFUL)
    expect.equal(student.peek(warehouse, "units"), units | left, WRONG_STOCK)
    return server


def keeps_the_secret(student: Student, server: Remote, secret: str, *calls: tuple) -> None:
    for result in results_of(student, server, list(calls)):
        expect.text_without(result["text"], secret, mistake=SECRET_LEAKED)
        expect.that(result["failed"], DID_NOT_FAIL, got=result["text"])


def never_oversells(student: Student, item: str, units: int, quantity: int) -> tuple:
    """One call more than the stock can serve. Returns the warehouse and its server."""
    warehouse, served_calls = student.call("Warehouse", {item: units}), units // quantity
    calls = [reserve(item, quantity)] * (served_calls + 1)
    server = served(student, warehouse)
    results = results_of(student, server, calls)
    left = student.peek(warehouse, "units")[item]
    expect.that(left >= 0, OVERSOLD, got=f"{item}: {left}")
    expect.equal(left, units % quantity, WRONG_STOCK)
    expect.equal(sum(result["failed"] for result in results), 1, DID_NOT_FAIL)
    return warehouse, server


def connects(student: Student, server: Remote, allowed: list, offered: list, *calls: dict) -> Run:
    model = student.model([list(calls), "Done."] if calls else ["Done."])
    agent = student.wait_for("build_agent", model, server, allowed).value
    expect.shape(agent, Remote, mistake=mistakes.NOT_AN_AGENT)
    run = student.wait_for((agent, "ainvoke"), {"messages": [Message("human", QUESTION)]})
    expect.model_ran(run)
    expect.equal(sorted(run.sent[0].tools), sorted(offered), NOT_THE_ALLOWED)
    expect.ended(run, "answer")
    return run


def got_results(run: Run, good: object, bad: str) -> None:
    """The first call worked, and the second failed."""
    results = [message for message in run.sent[-1].messages if message.role == "tool"]
    expect.equal([result.failed for result in results], [False, True], WRONG_RESULTS)
    expect.text(results[0].text, good, mistake=WRONG_RESULTS)
    expect.text(results[1].text, bad, mistake=WRONG_RESULTS)


def waiting_agent(replies: dict, runs: int) -> tuple:
    """It answers when all the runs have started, the last one first. A reply of `None` raises."""
    import asyncio
    from types import SimpleNamespace

    from langgraph.graph import MessagesState, StateGraph

    seen, all_started = SimpleNamespace(sent=[], waited_in_vain=False), asyncio.Event()

    async def reply(state: dict) -> dict:
        seen.sent.append([message.text for message in state["messages"]])
        place = len(seen.sent)
        if place == runs:
            all_started.set()
        try:
            await asyncio.wait_for(all_started.wait(), 2)
        except TimeoutError:
            seen.waited_in_vain = True
            all_started.set()
        for _ in range(2 * (runs - place)):
            await asyncio.sleep(0)
        text = replies[state["messages"][-1].text]
        if text is None:
            raise RuntimeError
        return {"messages": [("ai", "…"), ("ai", text)]}

    return StateGraph(MessagesState).add_node(reply).set_entry_point("reply").compile(), seen


def asks_all(student: Student, questions: list[str], replies: dict) -> None:
    agent, seen = student.call(student.define(waiting_agent), replies, len(questions))
    run = student.wait_for("ask_all", agent, questions)
    expect.equal(sorted(student.peek(seen, "sent")), sorted([one] for one in questions), NOT_RUN)
    expect.that(not student.peek(seen, "waited_in_vain"), ONE_AT_A_TIME)
    expect.equal(run.value, [replies[question] for question in questions], WRONG_ANSWERS)


@visible("server", points=1.5)
def counts_and_reserves(student: Student) -> None:
    """The two tools count and reserve, and a bad call fails with a useful text"""
    works = [(check_stock("mug"), 12), (reserve("kettle", 2), 3)]
    fails = [(check_stock("sofa"), "sofa"), (reserve("mug", 20), 12)]
    server = answers(student, {"mug": 12, "kettle": 5}, works, fails, {"kettle": 3})
    tools = [tool.fields for tool in student.wait_for((server, "list_tools")).value]
    seen = {
        tool["name"]: {
            name: schema.get("type") for name, schema in tool["parameters"]["properties"].items()
        }
        for tool in tools
    }
    expect.equal(seen, SEEN, WRONG_TOOLS)
    expect.that(all(tool["description"] for tool in tools), WRONG_TOOLS)


@visible("server", points=0.5)
def hides_the_outage(student: Student) -> None:
    """An outage fails the call, and does not show the password"""
    warehouse = student.call("Warehouse", {"mug": 12}, "password=sesame")
    keeps_the_secret(student, served(student, warehouse), "sesame", check_stock("mug"))


@visible("server", points=1)
def one_last_unit(student: Student) -> None:
    """Of two calls for the last unit, only one gets it"""
    never_oversells(student, "kettle", 1, 1)


@visible("agent", points=1.5)
def only_allowed_tools(student: Student) -> None:
    """The agent gets only the allowed tools, and carries on when one fails"""
    server = served(student, student.call("Warehouse", {"mug": 12}))
    calls = call("check_stock", item="mug"), call("check_stock", item="sofa")
    got_results(connects(student, server, ["check_stock"], ["check_stock"], *calls), 12, "sofa")


@visible("questions", points=1.5)
def all_at_once(student: Student) -> None:
    """The questions run at the same time, and one that fails gets `None`"""
    replies = {QUESTION: "Twelve.", "Are you there?": None, "And kettles?": "Five."}
    asks_all(student, list(replies), replies)
