"""The visible checks and the hints of exercise 3."""

from collections.abc import Iterator
from itertools import repeat

from looplab.checking import Mistake, Student, expect, mistakes, visible
from looplab.checking.wording import mentions
from looplab.trace import Message, ToolCall

Lists = tuple[list[Message], ...]

HINTS = {
    "describe": [
        "`type(value)` gives an object's class, and a class keeps its name in `__name__`.",
        "Only AI messages have `tool_calls`. `getattr` with a default is safe on any message.",
        "`tool_calls` is a list of dictionaries. Join their names; with none, use the content.",
    ],
    "count": [
        "The calls are in the AI messages. A `ToolMessage` is a result, not a call.",
        "Each message adds the length of its `tool_calls`, which may be 0, 1 or more.",
    ],
}

NOT_LINES = Mistake(
    "not_lines",
    "What came back is not a list of strings.",
    "Collect a string for each message in a list, and return the list without joining it.",
)
LINE_COUNT = Mistake(
    "line_count",
    "The number of lines differs from the number of messages.",
    "Add exactly one line for each message, whatever its class and however many calls it holds.",
)
NO_CLASS_NAME = Mistake(
    "no_class_name",
    "A line does not hold the name of its message's class, such as `HumanMessage`.",
    "Take the name from the message's own class, not from its position or its `type` attribute.",
)
NO_CONTENT = Mistake(
    "no_content",
    "The line of a message that calls no tool does not hold its content.",
    "Show the content whenever there are no calls: in a tool's result and in the answer too.",
)
NO_TOOL_NAME = Mistake(
    "no_tool_name",
    "The line of a message that calls tools does not name all of them.",
    "Such a message often has no content. Name each entry of its `tool_calls`.",
)
MIXED_LINES = Mistake(
    "mixed_lines",
    "A line holds the content of another message, or the tools that another one calls.",
    "Build each line afresh, from its own message alone.",
)
COUNTS_MESSAGES = Mistake(
    "counts_messages",
    "This is the number of messages that call tools, and one message can hold several calls.",
    "Count the entries of each message's `tool_calls`.",
)
COUNTS_RESULTS = Mistake(
    "counts_results",
    "A call that has no result yet was left out of the count.",
    "Count what the AI messages ask for, not the `ToolMessage`s that answer them.",
)
WRONG_COUNT = Mistake(
    "wrong_count",
    "What came back is not the number of tool calls in these messages, as an `int`.",
    "Start from 0 each time, go through all the messages, and add up their calls.",
)


def tool_round(query: str, *results: tuple[str, str], saying: str = "") -> list[Message]:
    """A request for some tools, then their results, each given as (tool, text)."""
    answers = [
        Message("tool", text, call_id=f"{query}-{number}", name=name)
        for number, (name, text) in enumerate(results)
    ]
    calls = tuple(ToolCall(one.name, {"query": query}, one.call_id) for one in answers)
    return [Message("ai", saying, calls), *answers]


QUESTION = Message("human", "Is it a good day to climb?")
REPLY = Message("ai", "Yes, set off early.")
SEARCH = tool_round("everest", ("search", "It is 8849 metres high."))
SUM = tool_round("8849 - 5364", ("calculator", "3485"))
BOTH = tool_round("Oslo", ("get_weather", "snowy, -3 °C"), ("search", "The path is open."))


def lines_for(student: Student, lists: Lists) -> Iterator[tuple[Message, str, list[Message]]]:
    """Each message, with its line and the list that it is in."""
    answers = student.call_each("describe", [(messages,) for messages in lists])
    for messages, lines in zip(lists, answers, strict=True):
        expect.that(lines is not None, mistakes.RETURNS_NOTHING, got=repr(lines))
        is_lines = isinstance(lines, list) and all(isinstance(line, str) for line in lines)
        expect.that(is_lines, NOT_LINES, got=repr(lines))
        expect.equal(len(lines), len(messages), LINE_COUNT)
        yield from zip(messages, lines, repeat(messages))


def holds(line: str, parts: list[str], mistake: Mistake) -> None:
    """Capitals count, since a name in other capitals is another name."""
    expect.text(line, *parts, mistake=mistake)
    plain = [part for part in parts if part.isascii() and part.isalnum()]
    expect.that(all(part in line for part in plain), mistakes.TEXT_ALTERED, got=repr(line))


def names_classes(student: Student, *lists: list[Message]) -> None:
    for message, line, _messages in lines_for(student, lists):
        holds(line, [message.class_name], NO_CLASS_NAME)


def tells_what_happened(student: Student, *lists: list[Message]) -> None:
    for message, line, messages in lines_for(student, lists):
        if not message.calls:
            # No allowed cut takes these words away. A line may join them as it likes.
            holds(line, message.text[:40].split(), NO_CONTENT)
        # Of a message with both content and calls, either tells what happened.
        elif not (message.text and mentions(line, message.text)):
            holds(line, [call.name for call in message.calls], NO_TOOL_NAME)
        others = {other.text for other in messages if other.text} - {message.text}
        # A result tells of its own tool.
        if message.role != "tool":
            others |= {call.name for other in messages for call in other.calls}
            others -= {call.name for call in message.calls}
        expect.text_without(line, *others, mistake=MIXED_LINES)


def counts(student: Student, messages: list[Message]) -> None:
    got = student.call("count_tool_calls", messages)
    calls = sum(len(message.calls) for message in messages)
    mistake = WRONG_COUNT
    if got == sum(bool(message.calls) for message in messages):
        mistake = COUNTS_MESSAGES
    elif got == sum(message.role == "tool" for message in messages):
        mistake = COUNTS_RESULTS
    # `False` or `0.0` equals a count by chance, and says nothing about how it was made.
    expect.equal(got, calls, mistake if type(got) is int else WRONG_COUNT)
    expect.shape(got, int, mistake=WRONG_COUNT)


@visible("describe", points=2)
def class_names(student: Student) -> None:
    """Each message has a line with the name of its class"""
    names_classes(student, [QUESTION, *SEARCH, REPLY], [QUESTION, *BOTH, *SUM, REPLY])


@visible("describe", points=2)
def content_or_tools(student: Student) -> None:
    """Each line holds the message's content, or the tools that it calls"""
    tells_what_happened(student, [QUESTION, *SEARCH, REPLY], [QUESTION, *BOTH, *SUM, REPLY])


@visible("count", points=1)
def calls_over_rounds(student: Student) -> None:
    """Calls are counted over all the rounds"""
    counts(student, [QUESTION, *SEARCH, *SUM, REPLY])
    counts(student, [QUESTION, REPLY])


@visible("count", points=1)
def parallel_calls(student: Student) -> None:
    """Parallel calls count one by one, with or without their results"""
    counts(student, [QUESTION, *SEARCH])
    counts(student, [QUESTION, *SUM, *BOTH, *SEARCH, REPLY])
    counts(student, [QUESTION, BOTH[0]])
