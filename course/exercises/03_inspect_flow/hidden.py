"""The hidden checks of exercise 3."""

from dataclasses import replace

from checks import (
    counts,
    names_classes,
    tells_what_happened,
)

from looplab.checking import Student, hidden
from looplab.trace import Message


def conversations(student: Student) -> list[list[Message]]:
    """A long one with every kind of message, then ones that are cut at either end, or empty."""
    draw = student.draw
    repeated, again = draw.name(), draw.history(1)
    request, outcome = draw.tool_round(draw.name())
    long = [
        Message("system", draw.phrase()),
        Message("human", draw.text()),
        draw.tool_round(*draw.words(draw.many()))[0],
        *again * 2,
        *draw.tool_round(repeated, repeated, draw.word()),
        *draw.tool_round(repeated, saying=draw.word()),
        request,
        replace(outcome, failed=True),
        Message("ai", ""),
        Message("system", draw.word()),
        # Call ids need only differ within a reply.
        request,
        outcome,
        Message("ai", draw.text()),
    ]
    return [long, draw.history(1), [outcome], [request], []]


@hidden(points=1)
def any_classes(student: Student) -> None:
    """`describe` names the classes in any list of messages"""
    names_classes(student, *conversations(student))


@hidden(points=1)
def any_content(student: Student) -> None:
    """`describe` gives the content or the tools in any list of messages"""
    tells_what_happened(student, *conversations(student))


@hidden(points=2)
def any_count(student: Student) -> None:
    """`count_tool_calls` counts the calls in any list of messages"""
    for messages in conversations(student):
        counts(student, messages)
