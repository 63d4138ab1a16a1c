"""The hidden checks of exercise 7."""

from checks import answers, broken_tool, loop, stops_after, weather_tool

from looplab.checking import Student, answer, asks, call, expect, hidden, human, result
from looplab.trace import ToolCall


def tool_with_a_key_error(student: Student, key: str) -> object:
    """It fails as a look-up of an unknown tool does, and must not be taken for one."""
    getitem = student.make("pkgutil:resolve_name", "operator:getitem")
    return student.make(
        "langchain_core.tools:StructuredTool",
        name="get_tides",
        description="get_tides",
        args_schema={"type": "object", "properties": {}},
        func=student.make("functools:partial", getitem, {}, key),
    )


@hidden(points=1)
def any_mix_of_calls(student: Student) -> None:
    """Calls can work or fail in any order, and with any exception"""
    city, error, unknown = student.word(), student.word(), student.word()
    tools = [weather_tool(student), broken_tool(student, error)]
    answers(
        student,
        tools,
        (ToolCall(unknown, {}, student.word()), unknown, True),
        (ToolCall("get_tides", {"city": city}, student.word()), error, True),
        (ToolCall("get_weather", {"city": city}, student.word()), city, False),
    )
    answers(student, tools)
    failure = ToolCall("get_tides", {}, student.word()), error, True
    answers(student, [tool_with_a_key_error(student, error)], failure)


@hidden(points=1)
def carries_on_after_a_failure(student: Student) -> None:
    """The loop goes on after a failed call, and after a reply with both text and calls"""
    city, error = student.word(), student.word()
    tides, weather = call("get_tides", city=city), call("get_weather", city=city)
    script = [{"say": student.word(), "calls": [tides]}, weather, "${results}"]
    tools = [weather_tool(student), broken_tool(student, error)]
    expect.sequence(
        loop(student, script, tools, student.word(), 3),
        human(),
        asks(tides),
        result("get_tides", error, failed=True),
        asks(weather),
        result("get_weather", city),
        answer(error, city),
    )


@hidden(points=1)
def direct_answers(student: Student) -> None:
    """Each run starts afresh, and an answer with no call ends it at once"""
    tools = [weather_tool(student)]
    for max_rounds in (1, 4):
        question, reply = student.word(), student.word()
        run = loop(student, [reply], tools, question, max_rounds)
        expect.sequence(run, human(question), answer(reply))


@hidden(points=1)
def any_limit(student: Student) -> None:
    """The limit counts rounds, however many calls each one holds"""
    stops_after(student, student.random.randint(3, 4), student.word(), student.word())
