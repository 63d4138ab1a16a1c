"""The hidden checks of exercise 2."""

from checks import (
    EMPTY_TEXT,
    FACTS,
    LETTER_CASE,
    WEATHER,
    WRONG_REPORT,
    WRONG_RESULT,
    calculates,
    declines,
    finds_fact,
    gives_entry,
    lists_calls,
    refuses_code,
)

from looplab.checking import Student, answer, asks, call, expect, hidden, human, result


@hidden(points=1)
def both_tables(student: Student) -> None:
    """The look-up tools know their whole tables, and nothing else"""
    for keyword, sentence in FACTS.items():
        finds_fact(student, keyword, f"{student.word()} {keyword} {student.word()}")
        gives_entry(student, "search", keyword.upper(), sentence, LETTER_CASE)
    for city, report in WEATHER.items():
        gives_entry(student, "get_weather", city, report, WRONG_REPORT)
    for tool in ("search", "get_weather"):
        gives_entry(student, tool, student.word().capitalize(), None, EMPTY_TEXT)


@hidden(points=1)
def any_expression(student: Student) -> None:
    """The calculator works out any arithmetic, and declines the rest"""
    # Odd, so that a half is never whole; small, so that no way of printing rounds a value.
    a, b, c = student.random.sample(range(101, 300, 2), 3)
    calculates(student, f"{a} + {b} * {c}", a + b * c)
    calculates(student, f"({a}*{b}-{c}+1)/2", (a * b - c + 1) / 2)
    calculates(student, f"{a}.5 * 4", a * 4 + 2)
    declines(student, f"{a} / ({b} - {b})", f"({a} +", student.word(), "")
    refuses_code(student, f"(lambda n: n * n)({a})", a * a)
    refuses_code(student, f"(n := {b}) * n", b * b)
    refuses_code(student, f"ord('a') * {c}", 97 * c)


@hidden(points=1)
def agent_carries_on(student: Student) -> None:
    """The agent carries on after a tool has no answer"""
    keyword = student.random.choice(list(FACTS))
    dead_ends = [call("get_weather", city=student.word()), call("calculator", expression="1 / 0")]
    lookup = call("search", query=keyword)
    agent = student.call("build_agent", student.model([dead_ends, lookup, "${result}"]))
    expect.sequence(
        student.run(agent, student.word()),
        human(),
        asks(*dead_ends),
        result("get_weather", failed=None),
        result("calculator", failed=None),
        asks(lookup),
        result("search", FACTS[keyword]),
        answer(),
        mistake=WRONG_RESULT,
    )


@hidden(points=1)
def any_calls(student: Student) -> None:
    """`tools_used` works with any agent, and with repeated calls"""
    early, late = sorted([student.word(), student.word()])
    lists_calls(student, {student.word(): [[late], [late, early, early]]})
