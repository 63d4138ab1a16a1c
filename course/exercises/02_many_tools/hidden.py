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
    draw, keyword = student.draw, f"{student.word()}é7"
    fact, city = draw.text().strip(), student.random.choice(list(WEATHER))
    with student.rows_added(FACTS={keyword: fact}):
        gives_entries(
            student,
            "search",
            *((known, sentence, WRONG_FACT) for known, sentence in FACTS.items()),
            (f"{keyword} {keyword}", fact, NEW_ROW),
            (f"{draw.text()}{draw.word()}\n{keyword}", fact, WHOLE_QUERY),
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
    calculators.works_out(student, "calculator", brief=True)
    calculators.declines(student, "calculator", brief=True)
    calculators.runs_no_code(student, "calculator", thorough=True)


@hidden(points=1)
def agent_carries_on(student: Student) -> None:
    """The agent carries on after a tool has no answer"""
    keyword = student.random.choice(list(FACTS))
    dead_end, lookup = call("get_weather", city=student.word()), call("search", query=keyword)
    agent = student.call("build_agent", student.model([dead_end, lookup, "${result}"]))
    expect.sequence(
        student.run(agent, student.word()),
        human(),
        asks(dead_end),
        result("get_weather", failed=None),
        asks(lookup),
        result("search", FACTS[keyword]),
        answer(),
        mistake=WRONG_RESULT,
    )


@hidden(points=1)
def any_calls(student: Student) -> None:
    """`tools_used` works with any agent, and with repeated calls"""
    early, late, unknown, last = sorted(student.draw.name() for _ in range(4))
    rounds = [[late, late, early], [unknown, late, unknown, unknown], [last]]
    lists_calls(student, {student.draw.text(): rounds}, early, late, last)
