"""The hidden checks of exercise 7."""

from checks import (
    answers,
    broken_tool,
    goes,
    loop,
    stops_after,
    weather_tool,
)

from looplab.checking import Student, answer, asks, call, hidden, human, result
from looplab.trace import ToolCall


@hidden(points=1)
def any_mix_of_calls(student: Student) -> None:
    """Calls can work or fail in any order, and with any exception"""
    draw = student.draw
    name, city, error = draw.name(), draw.text(), f"{draw.phrase()} {' '.join(draw.words(20))}"

    def case(tool: str, text: str, failed: bool, **args: object) -> tuple[ToolCall, str, bool]:
        return ToolCall(tool, args, draw.name()), text, failed

    # A KeyError is what a look-up of an unknown tool raises too, and must not be taken for one.
    failures = [{"error": error, "kind": kind} for kind in ("OSError", "KeyError")]
    tools = [
        student.tool(name, "$city", city="string"),
        student.tool("get_tides", *failures),
        student.tool("fail", {"error": "", "kind": "Exception"}),
        student.tool("count", 0),
        student.tool("forget", ""),
        student.typed_tool("repeat", "$times", times="integer"),
    ]
    answers(
        student,
        tools,
        *(case(unknown, unknown, True, city=city) for unknown in draw.lookalikes(name)),
        *(case("get_tides", error, True) for _ in failures),
        case("fail", "", True),
        *(case(name, text, False, city=text) for text in (city, city, f"Error:{draw.word()}")),
        case("count", "0", False),
        case("forget", "", False),
        case("repeat", "times", True, times=draw.word()),
        runs=9,
    )
    answers(student, tools, runs=0)
    answers(student, [], case(name, name, True), runs=0)


@hidden(points=1)
def carries_on_after_a_failure(student: Student) -> None:
    """The loop goes on after a failed call, and after a reply with both text and calls"""
    city, error = student.word(), student.word()
    tides, weather = call("get_tides", city=city), call("get_weather", city=city)
    script = [{"say": student.word(), "calls": [tides]}, weather, "${results}"]
    tools = [weather_tool(student), broken_tool(student, error)]
    goes(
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
    for max_rounds, reply in ((1, student.word()), (4, "")):
        goes(loop(student, [reply], tools, student.draw.text(), max_rounds), human(), answer(reply))


@hidden(points=1)
def any_limit(student: Student) -> None:
    """The limit counts rounds, however many calls each one holds"""
    stops_after(student, 3, student.word(), student.word(), failing=True)
    stops_after(student, student.draw.many(), student.word())
    stops_after(student, 1, student.word())
