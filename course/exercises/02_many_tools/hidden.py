"""The hidden checks of exercise 2."""

from checks import (
    FACTS,
    LETTER_CASE,
    NEW_ROW,
    PUNCTUATION,
    WEATHER,
    WHOLE_QUERY,
    WRONG_FACT,
    WRONG_REPORT,
    WRONG_RESULT,
    gives_entries,
    lists_calls,
)

from looplab.checking import (
    Student,
    answer,
    asks,
    calculators,
    call,
    expect,
    hidden,
    human,
    mistakes,
    result,
)


@hidden(points=1)
def both_tables(student: Student) -> None:
    """The look-up tools know their whole tables, and nothing else"""
    draw, keyword = student.draw, student.word()
    fact, city = draw.text().strip(), student.random.choice(list(WEATHER))
    with student.rows_added(FACTS={keyword: fact}):
        gives_entries(
            student,
            "search",
            *((known, sentence, WRONG_FACT) for known, sentence in FACTS.items()),
            (keyword, fact, NEW_ROW),
            (draw.text() + keyword, fact, WHOLE_QUERY),
            (keyword.upper(), fact, LETTER_CASE),
            (f'{draw.word()} ("{keyword}"); {draw.word()}', fact, PUNCTUATION),
            *((query, None, mistakes.EMPTY_TEXT) for query in (draw.phrase(), "everes", "")),
        )
    cities = {" ".join([city, *draw.words(10)]): draw.phrase()}
    with student.rows_added(WEATHER=cities):
        gives_entries(
            student,
            "get_weather",
            *((known, report, WRONG_REPORT) for known, report in WEATHER.items()),
            *((new, report, NEW_ROW) for new, report in cities.items()),
            *((name, None, mistakes.EMPTY_TEXT) for name in (f"{draw.name()} {city}", city[:-1])),
            *((name, None, mistakes.EMPTY_TEXT) for name in (draw.phrase(), "")),
        )


@hidden(points=1)
def any_expression(student: Student) -> None:
    """The calculator works out any arithmetic, and declines the rest"""
    calculators.works_out(student, "calculator")
    calculators.declines(student, "calculator")
    calculators.runs_no_code(student, "calculator", thorough=True)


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
    early, late = sorted([student.draw.name(), student.draw.name()])
    rounds = [[late, late, early], [early, late, early, early], [late]]
    lists_calls(student, {student.draw.text(): rounds})
