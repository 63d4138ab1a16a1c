"""The hidden checks of exercise 6."""

from checks import (
    LOOKS_AT_RESULTS,
    MISSED_A_CALL,
    SAW_A_CALL,
    answers_at_once,
    judges,
    tool_round,
    uses_tools,
)

from looplab.checking import Student, call, hidden
from looplab.trace import Message


def exchanges(student: Student, count: int) -> list[Message]:
    """Questions that were each answered at once."""
    return [
        message
        for _ in range(count)
        for message in (Message("human", student.word()), Message("ai", student.word()))
    ]


@hidden(points=2)
def model_decides(student: Student) -> None:
    """One agent answers directly or uses a tool, as the model decides"""
    general, city = student.word(), student.word().capitalize()
    a, b = student.random.sample(range(101, 300), 2)
    weather = [call("get_weather", city=city)]
    product = [call("calculator", expression=f"{a} * {b}")]
    about_weather, about_product = f"What is the weather in {city}?", f"What is {a} * {b}?"
    script = {
        general: [student.word()],
        about_weather: [weather, "${result}"],
        about_product: [product, "${result}"],
    }
    agent = student.call("build_agent", student.model(script))
    uses_tools(student, agent, about_weather, weather, city)
    answers_at_once(student, agent, general)
    uses_tools(student, agent, about_product, product, a * b)


@hidden(points=1)
def any_conversation(student: Student) -> None:
    """`answered_directly` reads the whole of any conversation"""
    system = Message("system", student.word())
    question, reply = exchanges(student, 1)
    with_tool = [question, *tool_round(student.word(), student.word()), reply]
    judges(student, [system, question, reply], SAW_A_CALL)
    judges(student, exchanges(student, student.random.randint(4, 6)), SAW_A_CALL)
    judges(student, [system, *with_tool, *exchanges(student, 2)], MISSED_A_CALL)
    judges(student, [*exchanges(student, 2), *with_tool], MISSED_A_CALL)


@hidden(points=1)
def any_call(student: Student) -> None:
    """`answered_directly` sees a call that comes with words, or has no result"""
    question, reply = exchanges(student, 1)
    request, outcome = tool_round(student.word(), student.word(), saying=student.word())
    judges(student, [question, reply], SAW_A_CALL)
    judges(student, [question, request, outcome, reply], MISSED_A_CALL)
    judges(student, [question, request], LOOKS_AT_RESULTS)
