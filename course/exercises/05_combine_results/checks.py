"""The visible checks and the hints of exercise 5."""

import re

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
from looplab.checking.mistakes import Failure
from looplab.checking.wording import fold, mentions, readings

HINTS = {
    "search": [
        "Go through the table's countries, and look for each name inside the query.",
        "Write a helper that simplifies a text, and apply it to both the name and the query.",
        "The NFD form of `unicodedata.normalize` splits “é” into “e” and an accent, "
        "and `unicodedata.combining` tells you which characters are accents.",
    ],
    "calculator": [
        "You may bring your calculator from exercise 2, with its import of `simple_eval`.",
        "`str` keeps all the digits of a value. A format such as `:g` rounds a large one.",
    ],
    "agent": [
        "The agent needs no code for the plan. The model makes it, one round at a time.",
        "Give both tools to `create_agent`. If the sum is wrong, read what `search` returned.",
    ],
}

POPULATIONS = {
    "Mexico": 126_014_024,
    "Peru": 31_237_385,
    "Panama": 4_064_780,
    "Canada": 36_991_981,
    "Colombia": 48_258_494,
    "Argentina": 46_044_703,
}

WRONG_FIGURE = Mistake(
    "wrong_figure",
    "The text of `search` does not hold the full figure of the country in the query.",
    "Compare the name and the query in the same form, and give the table's figure unrounded.",
)
FIXED_PHRASE = Mistake(
    "fixed_phrase",
    "`search` finds the country in some queries, but not when the words around it change.",
    "Look for the country's name alone, wherever it stands: the model chooses the rest.",
)
LETTER_CASE = Mistake(
    "letter_case",
    "`search` misses a country that is written in another letter case.",
    "Bring both the name and the query to the same case before you compare them.",
)
ACCENTS = Mistake(
    "accents",
    "`search` misses a country whose accents differ from the table's.",
    "Remove the accents from both the name and the query, capitals included.",
)
NOT_ASKED_FOR = Mistake(
    "not_asked_for",
    "`search` gave the figure of a country that the query does not name.",
    "Return only the figure that matches. When none does, say so.",
)
MADE_UP_FIGURE = Mistake(
    "made_up_figure",
    "The query names no country of the table, yet `search` gave a figure. A model would add it up.",
    "Say in words that you found nothing, with no stand-in such as 0.",
)
BROKEN_CHAIN = Mistake(
    "broken_chain",
    "The run did not lead from the two figures to their sum, and then to the model's answer.",
    "Get the checks of both tools to pass first: each step uses the text of the one before.",
)
NEW_ROW = Mistake(
    "new_row",
    "The tool does not know a row that the check added to its table.",
    "Read the given table inside the tool, not a copy, and allow for any row that it could have.",
)


def gives_a_population(text: str) -> bool:
    """A stand-in such as 0 or -1, or a large figure. A year or a count of results is neither."""
    counts = re.search(
        r"results|matches|hits|countries|resultados|coincidencias|paises", fold(text)
    )
    return any(number >= 10_000 or (number <= 0 and not counts) for number in readings(text))


def finds(student: Student, figure: int | None, *cases: tuple[str, Mistake]) -> None:
    """Each query's text holds this figure and no other of the table; with `None`, no figure."""
    table = [(query, figure, mistake) for query, mistake in cases]
    for text in expect.tool_table(student, "search", table, POPULATIONS.values(), NOT_ASKED_FOR):
        expect.that(figure or not gives_a_population(text), MADE_UP_FIGURE, got=repr(text))


def finds_anywhere(student: Student, figure: int, *queries: str) -> None:
    try:
        finds(student, figure, *((query, WRONG_FIGURE) for query in queries))
    except Failure as failure:
        texts = student.use_tool_on("search", queries)
        if failure.mistake == WRONG_FIGURE and any(mentions(text, figure) for text in texts):
            finds(student, figure, *((query, FIXED_PHRASE) for query in queries))
        raise


def finds_any_spelling(student: Student, figure: int, country: str, accented: str) -> None:
    finds(
        student,
        figure,
        (country, WRONG_FIGURE),
        (country.lower(), LETTER_CASE),
        (country.upper(), LETTER_CASE),
        *((spelling, ACCENTS) for spelling in (accented, accented.upper(), fold(accented))),
    )


def adds_up(student: Student, countries: list[str], *, in_parallel: bool) -> None:
    lookups = [call("search", query=f"population of {country}") for country in countries]
    figures = [POPULATIONS[country] for country in countries]
    found = [result("search", figure) for figure in figures]
    addition = call("calculator", expression="${number1} + ${number2}")
    if in_parallel:
        turns, steps = [lookups], [asks(*lookups), *found]
    else:
        turns = [[lookup] for lookup in lookups]
        steps = [asks(lookups[0]), found[0], asks(lookups[1]), found[1]]
    agent = student.call("build_agent", student.model([*turns, addition, "${result}"]))
    first, second = countries
    run = student.run(agent, f"What is the combined population of {first} and {second}?")
    expect.sequence(
        run,
        human(),
        *steps,
        asks(call("calculator")),
        result("calculator", sum(figures)),
        answer(sum(figures)),
        mistake=BROKEN_CHAIN,
    )


@visible("search", points=1)
def anywhere_in_query(student: Student) -> None:
    """`search` finds a country anywhere in the query, or says it cannot"""
    country = "Peru"
    queries = [f"population of {country}", f"population {country}", f"{country} population"]
    finds_anywhere(student, POPULATIONS[country], *queries, country, f"How many live in {country}?")
    finds(student, None, ("Portugal", mistakes.EMPTY_TEXT))
    with student.rows_added(POPULATIONS={"Portugal": 10_343_066}):
        finds(student, 10_343_066, ("Portugal", NEW_ROW))


@visible("search", points=1)
def case_and_accents(student: Student) -> None:
    """`search` ignores letter case and accents"""
    finds_any_spelling(student, POPULATIONS["Mexico"], "Mexico", "México")


@visible("calculator", points=1)
def arithmetic(student: Student) -> None:
    """The calculator gives a value in full, or says that there is none"""
    calculators.works_out(student, "calculator", in_full=True)
    calculators.declines(student, "calculator")


@visible("calculator", points=1)
def runs_no_code(student: Student) -> None:
    """The calculator works out arithmetic, but not Python code"""
    calculators.runs_no_code(student, "calculator")


@visible("agent", points=2)
def adds_two_countries(student: Student) -> None:
    """The agent looks two countries up, then adds their figures"""
    adds_up(student, ["Mexico", "Peru"], in_parallel=True)
