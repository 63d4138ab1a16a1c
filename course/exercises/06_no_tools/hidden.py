"""The hidden checks of exercise 6."""

from dataclasses import replace

from checks import (
    LOOKS_AT_RESULTS,
    MISSED_A_CALL,
    SAW_A_CALL,
    answers_at_once,
    judges,
    uses_tools,
)

from looplab.checking import Student, call, hidden
from looplab.trace import Message


@hidden(points=2)
def model_decides(student: Student) -> None:
    """One agent answers directly or uses a tool, as the model decides"""
    general = student.draw.phrase()
    a, b = student.random.sample(range(101, 300), 2)
    question, calls = student.word(), [call("calculator", expression=f"{a} * {b}")]
    script = {general: [student.word()], question: [calls, "${result}"]}
    agent = student.call("build_agent", student.model(script))
    uses_tools(student, agent, question, calls, a * b)
    answers_at_once(student, agent, general)


@hidden(points=1)
def any_conversation(student: Student) -> None:
    """`answered_directly` reads the whole of any conversation"""
    draw = student.draw
    system, (question, reply) = Message("system", draw.phrase()), draw.history(1)
    with_tool = [question, *draw.tool_round(draw.word()), reply]
    long = draw.history(draw.many())
    for messages in ([system, question, reply], long, [question], []):
        judges(student, messages, SAW_A_CALL)
    # The call is in neither the first question nor the last, and then in the very last message.
    for messages in ([system, question, reply, *with_tool, *long], [*long, *with_tool[:2]]):
        judges(student, messages, MISSED_A_CALL)


@hidden(points=1)
def any_call(student: Student) -> None:
    """`answered_directly` sees a call that comes with words, or has no result"""
    draw = student.draw
    question, reply = draw.history(1)
    request, *outcomes = draw.tool_round(*draw.words(2), saying=draw.phrase())
    # None of these is a call: an empty reply, talk of calls, and a result whose call was cut off.
    for last in (Message("ai", ""), Message("ai", "tool_calls=[{'name':'calculator'}]")):
        judges(student, [question, last], SAW_A_CALL)
    judges(student, [outcomes[0], reply], SAW_A_CALL)
    judges(student, [question, request, *outcomes, reply], MISSED_A_CALL)
    judges(student, [request, *outcomes], MISSED_A_CALL)
    judges(student, [question, request, replace(outcomes[0], failed=True)], MISSED_A_CALL)
    judges(student, [question, request], LOOKS_AT_RESULTS)
