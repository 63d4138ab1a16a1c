"""The visible checks and the hints of exercise 19."""

from looplab.checking import Mistake, Run, Student, call, expect, visible
from looplab.checking.arranging import saving_once
from looplab.checking.student import Sent
from looplab.checking.wire import Remote

HINTS = {
    "specialist": [
        "Build the agent, and then a function `(task: str)` that invokes it. "
        "`@tool(name, description=description)` gives that function its name.",
        'With `exit_behavior="error"`, `ModelCallLimitMiddleware` raises '
        "`ModelCallLimitExceededError` in place of a call too many. Catch that, and nothing else.",
    ],
    "supervisor": [
        "A specialist is a tool like any other, so the supervisor is an ordinary agent.",
        "Only the supervisor gets the checkpointer, and only the specialists get the shop's tools.",
    ],
    "cost": [
        "Make a new handler for each question, and put it in a list under the config's "
        "`callbacks`.",
        "Each value of its `usage_metadata` has a `total_tokens`. There is one for each model.",
    ],
}

WRONG_TOOL = Mistake(
    "wrong_tool",
    "The tool does not have the given name and description, with `task` as its one parameter.",
    "Pass the name and the description to `@tool`, on a function that takes `task: str`.",
)
WRONG_BRIEF = Mistake(
    "wrong_brief",
    "A specialist was not sent its task, as it is, and nothing else.",
    "Start each task with one new user message, and keep no messages between tasks.",
)
WRONG_TOOLS = Mistake(
    "wrong_tools",
    "A model was not offered exactly the tools that the statement gives it.",
    "Give each specialist its own model and tools, and the supervisor only the specialists.",
)
NOT_THE_ANSWER = Mistake(
    "not_the_answer",
    "What came back is not the text of the agent's last reply.",
    "Return the text of the last message, also when it comes in the last call that is allowed.",
)
WRONG_LIMIT = Mistake(
    "wrong_limit",
    "A specialist that never answers did not get exactly its `max_calls` calls of the model.",
    "Limit the model calls of each task. A recursion limit counts steps, which are more.",
)
STOP_NOT_REPORTED = Mistake(
    "stop_not_reported",
    "A specialist was stopped, and its tool did not return a text that starts with `Error`.",
    "Have the limit raise an exception, catch it in the tool, and return your own text.",
)
SWALLOWED = Mistake(
    "swallowed",
    "A provider's error did not get out of the tool.",
    "Catch only the exception that the limit raises.",
)
SAME_DESCRIPTIONS = Mistake(
    "same_descriptions",
    "The supervisor cannot tell the specialists apart by their descriptions.",
    "Say in each one what that specialist can find out.",
)
FORGOTTEN = Mistake(
    "forgotten",
    "The supervisor was not sent exactly this thread's conversation.",
    "Give it the checkpointer, and run it with the thread's id.",
)
WRONG_TOKENS = Mistake(
    "wrong_tokens",
    "`tokens` is not the total of all the model calls for this question.",
    "Use a new callback for each question, and add up `total_tokens` over all its models.",
)

TASK, FOUND = "Where is order 102?", "It is on its way."
QUESTION, REPLY = "I am Ana. Has my teapot left, and can I return it?", "Yes to both."


def requests_with(run: Run, tool: str) -> list[Sent]:
    return [sent for sent in run.sent if tool in sent.tools]


def results_of(run: Run, count: int) -> list[str]:
    texts = [message.text for message in run.trace if message.role == "tool"][-count:]
    expect.equal(len(texts), count, NOT_THE_ANSWER)
    return texts


def was_briefed(requests: list[Sent], tools: list[str], tasks: list[str], secret: str) -> None:
    """These are one specialist's requests. `secret` was said only to the supervisor."""
    expect.that(requests, WRONG_TOOLS, expected=", ".join(tools))
    openings = []
    for sent in requests:
        expect.equal(sorted(sent.tools), sorted(tools), WRONG_TOOLS)
        expect.that(all(secret not in message.text for message in sent.messages), WRONG_BRIEF)
        if all(message.role != "ai" for message in sent.messages):
            openings.append([one.text for one in sent.messages if one.role != "system"])
    expect.equal(sorted(openings), sorted([task] for task in tasks), WRONG_BRIEF)


def was_stopped(requests: list[Sent], max_calls: int, text: str) -> None:
    expect.equal(len(requests), max_calls, WRONG_LIMIT)
    expect.that(text.startswith("Error"), STOP_NOT_REPORTED, got=text)


def delegates(
    student: Student,
    about: tuple[str, str],
    script: object,
    tools: list,
    max_calls: int,
    *tasks: str,
) -> Run:
    """A supervisor gives these tasks in turn to the specialist with this name and description."""
    name, description = about
    stand_ins = student.tools(tools, "…")
    tool = student.call("specialist", *about, student.model(script), stand_ins, max_calls)
    expect.shape(tool, Remote, mistake=WRONG_TOOL)
    supervisor = student.agent([*(call(name, task=task) for task in tasks), REPLY], tool)
    run = student.attempt_run(supervisor, QUESTION)
    expect.that(requests_with(run, name), WRONG_TOOL, expected=name)
    seen = requests_with(run, name)[0].tools[name]
    expect.equal(seen["description"], description, WRONG_TOOL)
    parameters = seen["parameters"].get("properties", {})
    types = {parameter: schema.get("type") for parameter, schema in parameters.items()}
    expect.equal(types, {"task": "string"}, WRONG_TOOL)
    return run


def team(student: Student, scripts: dict, tools: tuple[list, list], saver: Remote) -> tuple:
    """The supervisor, and a meter of all its models' tokens."""
    meter = student.make("langchain_core.callbacks:UsageMetadataCallbackHandler")
    models = {
        role: student.make("looplab.model.fake:FakeModel", script, model=role, callbacks=[meter])
        for role, script in scripts.items()
    }
    stand_ins = [student.tools(names, "…") for names in tools]
    return student.call("build_supervisor", models, *stand_ins, saver), meter


def has_two_specialists(run: Run) -> list[Sent]:
    """Returns the supervisor's requests."""
    requests = requests_with(run, "ask_orders")
    expect.that(requests, WRONG_TOOLS, expected="ask_orders, ask_articles")
    tools = requests[0].tools
    expect.equal(sorted(tools), ["ask_articles", "ask_orders"], WRONG_TOOLS)
    descriptions = {tool.get("description", "").strip() for tool in tools.values()}
    expect.that(len(descriptions - {""}) == 2, SAME_DESCRIPTIONS)
    return requests


def remembers(run: Run, *questions: str) -> None:
    sent = has_two_specialists(run)[0].messages
    expect.equal([one.text for one in sent if one.role == "human"], list(questions), FORGOTTEN)


def asks(student: Student, made: tuple, thread_id: str, reply: str, *questions: str) -> Run:
    """Ask the last of `questions`, in a thread that holds the others."""
    supervisor, meter = made

    def spent() -> int:
        return sum(one["total_tokens"] for one in student.peek(meter, "usage_metadata").values())

    before, run = spent(), student.observe("ask", supervisor, thread_id, questions[-1])
    expect.shape(run.value, dict, "answer", "tokens")
    remembers(run, *questions)
    expect.equal(run.value["answer"], reply, NOT_THE_ANSWER)
    expect.equal(run.value["tokens"], spent() - before, WRONG_TOKENS)
    return run


ABOUT = "ask_orders", "Ask about an order."
TOOLS = ["get_order"], ["search_articles"]
SCRIPTS = {
    "supervisor": [
        [call("ask_orders", task=TASK), call("ask_articles", task="Returns?")],
        REPLY,
    ],
    "orders": [FOUND],
    "articles": ["Within 30 days."],
}


@visible("specialist", points=1.5)
def gets_only_its_task(student: Student) -> None:
    """The specialist is sent only its task, and only its answer comes back"""
    run = delegates(student, ABOUT, [call("get_order"), FOUND], ["get_order"], 3, TASK)
    expect.no_error(run)
    was_briefed(requests_with(run, "get_order"), ["get_order"], [TASK], QUESTION)
    expect.equal(results_of(run, 1)[0], FOUND, NOT_THE_ANSWER)


@visible("specialist", points=1.5)
def stops_a_loop(student: Student) -> None:
    """A specialist that never answers is stopped, and the supervisor is told"""
    run = delegates(student, ABOUT, [call("get_order")], ["get_order"], 1, TASK)
    expect.no_error(run)
    was_stopped(requests_with(run, "get_order"), 1, results_of(run, 1)[0])


@visible("supervisor", points=1.5)
def two_specialists(student: Student) -> None:
    """Each specialist has its own model, tools and task, and the thread is saved"""
    checkpointer = student.checkpointer()
    supervisor, _meter = team(student, SCRIPTS, TOOLS, checkpointer)
    run = student.thread(saving_once(student, supervisor)).run(QUESTION)
    has_two_specialists(run)
    for tools, task in zip(TOOLS, [TASK, "Returns?"], strict=True):
        was_briefed(requests_with(run, tools[0]), tools, [task], QUESTION)
    expect.equal(results_of(run, 2), [FOUND, "Within 30 days."], NOT_THE_ANSWER)
    expect.that(student.peek(checkpointer, "storage"), FORGOTTEN)


@visible("cost", points=1.5)
def counts_every_token(student: Student) -> None:
    """The cost includes the specialists' calls"""
    scripts = SCRIPTS | {"supervisor": [call("ask_orders", task=TASK), REPLY]}
    asks(student, team(student, scripts, TOOLS, student.checkpointer()), "1", REPLY, QUESTION)
