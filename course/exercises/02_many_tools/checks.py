"""The visible checks and the hints of exercise 2."""

from looplab.checking import (
    Mistake,
    Student,
    answer,
    asks,
    calculators,
    call,
    expect,
    human,
    mistakes,
    result,
    visible,
)
from looplab.checking.shortcuts import closing_tools

HINTS = {
    "lookups": [
        "Each tool needs `@tool`, a typed parameter, and a docstring that says when to use it.",
        "A query is seldom a key of `FACTS`. Go through the keywords, and look for each in it.",
        "Put the query in lower case first. Say that there is no answer only after the loop.",
    ],
    "calculator": [
        "Let `simple_eval` do the arithmetic, and turn its value into text.",
        "It raises many kinds of exception. Catch them all, and return text in their place.",
    ],
    "agent": [
        "This is exercise 1's `build_agent` with a longer list of tools.",
        "The list holds the tools themselves: their names, with no quotes and no brackets.",
    ],
    "used": [
        "Invoke the agent, then go through the result's messages. Only AI ones have `tool_calls`.",
        "`tool_calls` is a list of dictionaries, each with the keys `name`, `args` and `id`.",
        "You need two loops: one over the messages, and inside it one over a message's calls.",
    ],
}

FACTS = {
    "python": "Python was first released in 1991.",
    "langchain": "LangChain is a library for building agents.",
    "everest": "Mount Everest is 8849 metres high.",
    "sahara": "The Sahara is the largest hot desert.",
}
WEATHER = {
    "Madrid": "sunny, 28 °C",
    "Tokyo": "rainy, 19 °C",
    "Oslo": "snowy, -3 °C",
    "Quito": "cloudy, 14 °C",
}

WRONG_FACT = Mistake(
    "wrong_fact",
    "The text of `search` does not hold the sentence that `FACTS` has for that keyword.",
    "Try every keyword before you give up, and return its sentence whole.",
)
WHOLE_QUERY = Mistake(
    "whole_query",
    "`search` finds a keyword on its own, but not among other words.",
    "Look for each keyword inside the query, wherever it stands.",
)
PUNCTUATION = Mistake(
    "punctuation",
    "`search` misses a keyword that has a punctuation mark next to it.",
    "`split()` leaves the mark on the word. Look for each keyword inside the whole query.",
)
LETTER_CASE = Mistake(
    "letter_case",
    "`search` misses a keyword that is written with capitals.",
    "The keywords are in lower case, so bring the query to lower case before you compare.",
)
WRONG_REPORT = Mistake(
    "wrong_report",
    "The text of `get_weather` does not hold the report that `WEATHER` has for that city.",
    "Read the report from `WEATHER`, whose cities start with a capital, and return it whole.",
)
NOT_ASKED_FOR = Mistake(
    "not_asked_for",
    "The tool gave an entry of its table that was not asked for, which would mislead the model.",
    "Return only the entry that matches. When none does, say so.",
)
WRONG_RESULT = Mistake(
    "wrong_result",
    "The run did not bring the model each tool's answer, followed by the model's own.",
    "Get the checks of the three tools to pass first, then give those tools to the agent.",
)
WRONG_NAMES = Mistake(
    "wrong_names",
    "What came back is not a list with the tool's name, as a string, for each call of the run.",
    "Print the `tool_calls` of each AI message, and compare them with your list.",
)
CALLS_MISSED = Mistake(
    "calls_missed",
    "Some of the run's calls are missing from the list.",
    "List every call of every message: one message can hold several, and a tool can come twice.",
)
OUT_OF_ORDER = Mistake(
    "out_of_order",
    "The names are right, but they are not in the order of the calls.",
    "Add each name as you meet it, and do not sort the list.",
)
NEW_ROW = Mistake(
    "new_row",
    "The tool does not know a row that the check added to its table.",
    "Read the given table inside the tool, not a copy, and allow for any row that it could have.",
)


def gives_entries(student: Student, tool: str, *cases: tuple[str, str | None, Mistake]) -> None:
    expect.tool_table(student, tool, cases, [*FACTS.values(), *WEATHER.values()], NOT_ASKED_FOR)


def lists_calls(student: Student, rounds_of: dict[str, list[list[str]]], *tools: str) -> None:
    """The model calls these names round by round. The last tool ends the run; other names fail."""
    script = {}
    for question, rounds in rounds_of.items():
        turns = [[call(name) | {"force": True} for name in names] for names in rounds]
        script[question] = [*({"say": "Done.", "calls": calls} for calls in turns), "Done."]
    agent = student.agent(
        script, *student.tools(tools[:-1], ""), *closing_tools(student, tools[-1])
    )
    for question, rounds in rounds_of.items():
        run = student.observe("tools_used", agent, question)
        expect.ran_once(run, question, replies=len(rounds) + 1)
        expect.started_afresh(run)
        called = [name for names in rounds for name in names]
        expect.equal(run.value, called, list_mistake(run.value, called))


def list_mistake(got: object, called: list[str]) -> Mistake:
    if not (isinstance(got, list) and got and all(name in called for name in got)):
        return WRONG_NAMES
    if len(got) < len(called):
        return CALLS_MISSED
    return OUT_OF_ORDER if sorted(got) == sorted(called) else WRONG_NAMES


@visible("lookups", points=1)
def search_finds_keyword(student: Student) -> None:
    """`search` finds a keyword in a query, or says that it has no answer"""
    keyword = "everest"
    query, fact = f"how high is {keyword} in metres", FACTS[keyword]
    gives_entries(
        student,
        "search",
        (keyword, fact, WRONG_FACT),
        (query, fact, WHOLE_QUERY),
        (query.title(), fact, LETTER_CASE),
        ("How high is Everest?", fact, PUNCTUATION),
        ("etna", None, mistakes.EMPTY_TEXT),
    )
    with student.rows_added(FACTS={"etna": "Etna is active."}):
        gives_entries(student, "search", ("etna", "Etna is active.", NEW_ROW))


@visible("lookups", points=1)
def weather_of_city(student: Student) -> None:
    """`get_weather` gives a city's report, or says that it has none"""
    known = "Oslo", WEATHER["Oslo"], WRONG_REPORT
    gives_entries(student, "get_weather", known, ("Lima", None, mistakes.EMPTY_TEXT))
    with student.rows_added(WEATHER={"Lima": "17 °C"}):
        gives_entries(student, "get_weather", ("Lima", "17 °C", NEW_ROW))


@visible("calculator", points=1)
def arithmetic(student: Student) -> None:
    """The calculator gives a value, or says that there is none"""
    calculators.works_out(student, "calculator")
    calculators.declines(student, "calculator")


@visible("calculator", points=1)
def runs_no_code(student: Student) -> None:
    """The calculator works out arithmetic, but not Python code"""
    calculators.runs_no_code(student, "calculator")


@visible("agent", points=1)
def agent_has_three_tools(student: Student) -> None:
    """The agent runs all three tools in one round"""
    calls = [
        call("search", query="everest"),
        call("calculator", expression="12 * 7"),
        call("get_weather", city="Oslo"),
    ]
    agent = student.call("build_agent", student.model([calls, "${results}"]))
    run = student.run(agent, "How high is Everest, what is 12 * 7, and is it cold in Oslo?")
    expect.offered(run, "search", "calculator", "get_weather")
    expect.sequence(
        run,
        human(),
        asks(*calls),
        result("search", FACTS["everest"]),
        result("calculator", 84),
        result("get_weather", WEATHER["Oslo"]),
        answer(),
        mistake=WRONG_RESULT,
    )


@visible("used", points=1)
def names_in_call_order(student: Student) -> None:
    """`tools_used` lists every call, in order"""
    rounds = [["search", "get_weather"], ["calculator"]]
    lists_calls(student, {"Plan my trip.": rounds, "Hello!": []}, *rounds[0], *rounds[1])
