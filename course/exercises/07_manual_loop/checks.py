"""The visible checks and the hints of exercise 7."""

from dataclasses import replace

from looplab.checking import Mistake, Run, Student, expect, mistakes, visible
from looplab.checking.sequence import answer, asks, human, result
from looplab.model.script import call
from looplab.trace import Message, ToolCall

HINTS = {
    "calls": [
        "`reply.tool_calls` is a list of dictionaries, each with a `name`, `args` and an `id`.",
        "A dictionary from each tool's `name` to the tool finds the right one, and tells you "
        "when there is none.",
        "Put `try` around one call, not around the whole loop, so that the calls after a failure "
        "still get their results. `ToolMessage` takes `tool_call_id` and `status`.",
    ],
    "loop": [
        "`bind_tools` returns a new object and leaves `model` as it was. Call the new one.",
        "Keep one list. Each time round, send all of it, then add the reply and its results.",
        "A `for` over a `range` counts the rounds for you. Leave it early when a reply has no "
        "`tool_calls`, but only after that reply is in the list.",
    ],
}

NOT_RESULTS = Mistake(
    "not_results",
    "`answer_calls` must return a list that holds `ToolMessage` objects and nothing else.",
    "Given only the arguments, a tool returns bare text: wrap that text in a message.",
)
WRONG_RESULT = Mistake(
    "wrong_result",
    "A call's message does not hold the text that the statement's table asks for.",
    "Take the tool's name and its arguments from the same call, and pass on what comes back.",
)
WRONG_STATUS = Mistake(
    "wrong_status",
    "A message's `status` does not say whether its call worked.",
    "Compare each of your three cases with the last column of the statement's table.",
)
FAILURE_ESCAPED = Mistake(
    "failure_escaped",
    "A call that could not be run raised an exception, so the model never hears of it.",
    "Turn a missing tool, and any exception from a tool, into a message for that call.",
)
RAN_TWICE = Mistake(
    "ran_twice",
    "A tool ran more than once for one call.",
    "Run the tool once and keep its result; a second run would repeat its effect.",
)
NOT_INVOKED = Mistake(
    "not_invoked",
    "A call was answered without the `invoke` of its tool, which is what checks the arguments.",
    "Use `invoke` for every call, also for one that repeats an earlier call.",
)
USED_A_GRAPH = Mistake(
    "used_a_graph",
    "A graph or an agent ran the loop, and this one is to be written by hand.",
    "Call the model and the tools yourself, in a loop of your own.",
)
NOT_THE_HISTORY = Mistake(
    "not_the_history",
    "`run_loop` must return the whole conversation, as a list of message objects.",
    "Start the list with a `HumanMessage`, and return the list, not its last message.",
)
WRONG_ROUNDS = Mistake(
    "wrong_rounds",
    "The loop did not stop after exactly `max_rounds` complete rounds.",
    "Count a round for each reply, however many calls it holds, and answer them before you stop.",
)

OFFLINE = "The station is offline."


def weather_tool(student: Student) -> object:
    return student.tool("get_weather", "It is sunny in $city.", city="string")


def broken_tool(student: Student, error: str) -> object:
    return student.tool("get_tides", {"error": error}, city="string")


def is_messages(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, Message) for item in value)


def answers(student: Student, tools: list, *cases: tuple[ToolCall, str, bool], runs: int) -> None:
    """Each case is a call, the text of its message, and whether that reports an error."""
    reply = Message("ai", calls=tuple(case[0] for case in cases))
    run = student.attempt("answer_calls", reply, tools)
    if run.error:
        meant_to_fail = any(failed for _, _, failed in cases)
        escaped = run.error.in_tool or run.error.kind in ("KeyError", "StopIteration")
        expect.no_error(run, FAILURE_ESCAPED if meant_to_fail and escaped else None)
    expect.that(run.value is not None, mistakes.RETURNS_NOTHING, got="None")
    only_results = is_messages(run.value) and all(item.role == "tool" for item in run.value)
    expect.that(only_results, NOT_RESULTS, got=repr(run.value))
    expect.paired(Run(value=[reply, *run.value]))
    by_id = {message.call_id: message for message in run.value}
    for made, text, failed in cases:
        message, statuses = by_id[made.id], ("success", "error")
        if text:
            expect.text(message.text, text, mistake=WRONG_RESULT)
        if not failed and text not in message.text:
            expect.equal(message.text, text, WRONG_RESULT)
        expect.equal(statuses[message.failed], statuses[failed], WRONG_STATUS)
    ran = ", ".join(map(str, run.tool_runs))
    expect.that(len(run.tool_runs) <= runs, RAN_TWICE, got=ran)
    expect.that(len(run.tool_runs) == runs, NOT_INVOKED, got=ran)


def loop(student: Student, script: list, tools: list, question: str, max_rounds: int) -> Run:
    run = student.observe("run_loop", student.model(script), tools, question, max_rounds)
    expect.question_unchanged(run, question)
    expect.that(not run.path, USED_A_GRAPH, got=", ".join(run.path))
    expect.that(all(len(sent.tools) == len(tools) for sent in run.sent), mistakes.TOOL_NOT_PASSED)
    expect.that(run.value is not None, mistakes.RETURNS_NOTHING, got="None")
    expect.that(isinstance(run.value, list) and run.value, NOT_THE_HISTORY, got=repr(run.value))
    # LangChain takes a dictionary or a pair as a message too, so those may open the list.
    history = [
        item if isinstance(item, Message) else seen
        for item, seen in zip(run.value, run.sent[0].messages, strict=False)
    ]
    history += run.value[len(history) :]
    expect.that(is_messages(history), NOT_THE_HISTORY, got=repr(run.value))
    return replace(run, value=history)


def goes(run: Run, *patterns: object, mistake: Mistake = mistakes.WRONG_SEQUENCE) -> None:
    expect.sequence(run, *patterns, mistake=mistake)
    expect.whole_history(run)
    expect.model_calls(run, sum(message.role == "ai" for message in run.trace))


def stops_after(student: Student, max_rounds: int, *cities: str, failing: bool = False) -> None:
    """With `failing`, every call is to a tool that does not exist."""
    name = "get_news" if failing else "get_weather"
    calls = [call(name, city=city) | {"force": True} for city in cities]
    run = loop(student, [calls], [weather_tool(student)], "Will it ever rain?", max_rounds)
    request = replace(asks(*calls), tools=())
    one_round = [request, *(result(name, name if failing else c, failed=failing) for c in cities)]
    miscounted = len(run.sent) != max_rounds or run.trace[-1].role != "tool"
    mistake = WRONG_ROUNDS if miscounted else mistakes.WRONG_SEQUENCE
    goes(run, human(), *one_round * max_rounds, mistake=mistake)


@visible("calls", points=2)
def every_call_answered(student: Student) -> None:
    """Each call gets its own result, under its id"""
    answers(
        student,
        [broken_tool(student, OFFLINE), weather_tool(student)],
        (ToolCall("get_weather", {"city": "Lima"}, "call_1"), "Lima", False),
        (ToolCall("get_weather", {"city": "Quito"}, "call_2"), "Quito", False),
        runs=2,
    )


@visible("calls", points=1)
def failures_become_messages(student: Student) -> None:
    """A failing tool and an unknown tool come back as errors"""
    answers(
        student,
        [broken_tool(student, OFFLINE), weather_tool(student)],
        (ToolCall("get_tides", {"city": "Lima"}, "call_1"), OFFLINE, True),
        (ToolCall("get_news", {"city": "Lima"}, "call_2"), "get_news", True),
        runs=1,
    )


@visible("loop", points=2)
def runs_to_the_answer(student: Student) -> None:
    """The loop goes on until the model answers"""
    lima, quito, bogota = (call("get_weather", city=city) for city in ("Lima", "Quito", "Bogotá"))
    script = [[lima, quito], bogota, "${results}"]
    run = loop(student, script, [weather_tool(student)], "Where is it sunny?", 5)
    goes(
        run,
        human(),
        asks(lima, quito),
        result("get_weather", "Lima"),
        result("get_weather", "Quito"),
        asks(bogota),
        result("get_weather", "Bogotá"),
        answer("Lima", "Quito", "Bogotá"),
    )


@visible("loop", points=1)
def stops_at_the_limit(student: Student) -> None:
    """A model that never answers is stopped after `max_rounds`"""
    stops_after(student, 2, "Lima")
