"""The visible checks and the hints of exercise 6."""

from typing import Any

from looplab.checking import Mistake, Student, answer, asks, call, expect, human, result, visible
from looplab.trace import Message, ToolCall

HINTS = {
    "agent": [
        "The loop ends when the model replies without a tool call, even in its first reply.",
        "So the model chooses, and your code needs no `if`. Offer it both tools, and force none.",
    ],
    "direct": [
        "The length of the list cannot tell you, and neither can its last message alone.",
        "Only AI messages have `tool_calls`. In a plain answer, that list is there but empty.",
        "Look at every message. One with a call settles it; otherwise the answer is `True`.",
    ],
}

NOT_DIRECT = Mistake(
    "not_direct",
    "This question needs no tool, yet the run is not just the question and the model's answer.",
    "Leave the choice to the model: force no tool call, and add no message of your own.",
)
TOOL_NOT_USED = Mistake(
    "tool_not_used",
    "The model asked for a tool, but the run is not that call, its result and then an answer.",
    "Give the agent the two given tools as they are, and let its loop run to the end.",
)
NOT_A_BOOL = Mistake(
    "not_a_bool",
    "What came back is neither `True` nor `False`.",
    "Return the outcome of a test, not the list or the number that you tested.",
)
SAW_A_CALL = Mistake(
    "saw_a_call",
    "No message here has a tool call, yet your function did not say `True`.",
    "Ask whether a message's `tool_calls` holds anything, however many messages there are.",
)
MISSED_A_CALL = Mistake(
    "missed_a_call",
    "A message here has a tool call, yet your function did not say `False`.",
    "Look at the `tool_calls` of every message, wherever it stands and whatever else it says.",
)
LOOKS_AT_RESULTS = Mistake(
    "looks_at_results",
    "Your function missed a call that has no result yet.",
    "Look for the calls themselves, in the AI messages, not for results or the list's length.",
)


def answers_at_once(student: Student, agent: Any, question: str) -> None:
    run = student.run(agent, question)
    expect.offered(run, "get_weather", "calculator")
    expect.sequence(run, human(question), answer(), mistake=NOT_DIRECT)
    # A sequence passes over system messages, and here they would count.
    expect.equal(len(run.trace), 2, NOT_DIRECT)


def uses_tools(
    student: Student, agent: Any, question: str, calls: list[dict[str, Any]], *parts: str | int
) -> None:
    """The model makes these calls in one round, and each result holds its part."""
    results = [result(one["tool"], part) for one, part in zip(calls, parts, strict=True)]
    run = student.run(agent, question)
    expect.sequence(run, human(), asks(*calls), *results, answer(*parts), mistake=TOOL_NOT_USED)


def tool_round(name: str, text: str, saying: str = "") -> list[Message]:
    """A request for a tool, and its result."""
    request = Message("ai", saying, (ToolCall(name, {}, name),))
    return [request, Message("tool", text, call_id=name, name=name)]


def judges(student: Student, messages: list[Message], mistake: Mistake) -> None:
    got = student.call("answered_directly", messages)
    direct = not any(message.calls for message in messages)
    expect.equal(got, direct, mistake if isinstance(got, bool) else NOT_A_BOOL)


GREETING = [Message("human", "Hello!"), Message("ai", "Hello. How can I help?")]
QUESTION = Message("human", "What is 12 * 7?")
SUM = tool_round("calculator", "84")
REPLY = Message("ai", "It is 84.")


@visible("agent", points=1)
def general_question(student: Student) -> None:
    """A greeting gives two messages, although the tools are on offer"""
    # With no script the model decides for itself, so it obeys an agent that forces a call.
    answers_at_once(student, student.call("build_agent", student.model()), "Hello!")


@visible("agent", points=2)
def tools_still_work(student: Student) -> None:
    """The agent still uses its tools when they are needed"""
    calls = [call("get_weather", city="Lima"), call("calculator", expression="12 * 7")]
    agent = student.call("build_agent", student.model([calls, "${results}"]))
    question = "What is the weather in Lima, and what is 12 * 7?"
    uses_tools(student, agent, question, calls, "Lima", 84)


@visible("direct", points=2)
def direct_or_not(student: Student) -> None:
    """`answered_directly` tells a direct answer from a run with a tool"""
    judges(student, GREETING, SAW_A_CALL)
    judges(student, [QUESTION, *SUM, REPLY], MISSED_A_CALL)


@visible("direct", points=1)
def whatever_the_length(student: Student) -> None:
    """`answered_directly` goes by the calls, not by the number of messages"""
    judges(student, [*GREETING, QUESTION, REPLY], SAW_A_CALL)
    judges(student, [*GREETING, QUESTION, *SUM, REPLY], MISSED_A_CALL)
    judges(student, [QUESTION, SUM[0]], LOOKS_AT_RESULTS)
