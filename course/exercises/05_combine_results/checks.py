"""The visible checks and the hints of exercise 5."""

import re

from looplab.checking import Mistake, Student, answer, asks, call, expect, human, result, visible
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
EMPTY_TEXT = Mistake(
    "empty_text",
    "The tool had no answer and returned empty text, which tells the model nothing.",
    "Return a sentence that says what could not be done.",
)
WRONG_ARITHMETIC = Mistake(
    "wrong_arithmetic",
    "The calculator's text does not hold the value of the expression, with all its digits.",
    "Run `calculator.invoke` on a large sum, a division and a negative result, and read its text.",
)
MADE_UP_VALUE = Mistake(
    "made_up_value",
    "The expression has no value, yet the calculator gave a number, which the model would trust.",
    "Say in words that it could not be worked out.",
)
RUNS_CODE = Mistake(
    "runs_code",
    "The calculator ran Python code. `eval` does that even when its builtins are emptied.",
    "Use something that works out arithmetic and refuses the rest, such as `simple_eval`.",
)
BROKEN_CHAIN = Mistake(
    "broken_chain",
    "The run did not lead from the two figures to their sum, and then to the model's answer.",
    "Get the checks of both tools to pass first: each step uses the text of the one before.",
)


def gives_a_population(text: str) -> bool:
    """A stand-in such as 0 or -1, or a large figure. A year or a count of results is neither."""
    counts = re.search(
        r"results|matches|hits|countries|resultados|coincidencias|paises", fold(text)
    )
    return any(number >= 10_000 or (number <= 0 and not counts) for number in readings(text))


def finds(student: Student, query: str, figure: int | None, mistake: Mistake) -> None:
    """The text holds this figure and no other of the table; with `None`, no figure at all."""
    text = student.use_tool("search", query)
    expect.text(text, *([figure] if figure else []), mistake=mistake)
    others = [other for other in POPULATIONS.values() if other != figure]
    expect.text_without(text, *others, mistake=NOT_ASKED_FOR)
    expect.that(bool(figure) or not gives_a_population(text), MADE_UP_FIGURE, got=repr(text))


def finds_anywhere(student: Student, country: str, *more_queries: str) -> None:
    figure = POPULATIONS[country]
    queries = [f"population of {country}", f"population {country}", country, *more_queries]
    ever_found = any(mentions(student.use_tool("search", query), figure) for query in queries)
    for query in queries:
        finds(student, query, figure, FIXED_PHRASE if ever_found else WRONG_FIGURE)


def finds_any_spelling(student: Student, country: str, accented: str) -> None:
    finds_anywhere(student, country)
    spellings = [
        (country.lower(), LETTER_CASE),
        (country.upper(), LETTER_CASE),
        (accented, ACCENTS),
        (accented.upper(), ACCENTS),
        (fold(accented), ACCENTS),
    ]
    for spelling, mistake in dict.fromkeys(spellings):
        finds(student, spelling, POPULATIONS[country], mistake)


def calculator_gives(student: Student, values: dict[str, float | None]) -> None:
    """`None` stands for an expression that has no value."""
    for expression, value in values.items():
        text = student.use_tool("calculator", expression)
        if value is None:
            expect.text(text, mistake=EMPTY_TEXT)
            expect.that(not (expression and text.isdigit()), MADE_UP_VALUE, got=repr(text))
        else:
            expect.text(text, value, mistake=WRONG_ARITHMETIC)


def calculator_withholds(student: Student, values: dict[str, int]) -> None:
    """Each key is harmless code: all that running it does is to give its value."""
    for code, value in values.items():
        expect.text_without(student.use_tool("calculator", code), value, mistake=RUNS_CODE)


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
    finds_anywhere(student, country, f"{country} population", f"How many live in {country}?")
    finds(student, "Atlantis", None, EMPTY_TEXT)


@visible("search", points=1)
def case_and_accents(student: Student) -> None:
    """`search` ignores letter case and accents"""
    finds_any_spelling(student, "Mexico", "México")


@visible("calculator", points=1)
def arithmetic(student: Student) -> None:
    """The calculator gives a value in full, or says that there is none"""
    values = {"126014024 + 31237385": 157_251_409, "(20 + 5) / 2": 12.5, "1 / 0": None}
    calculator_gives(student, {**values, "20 - 45": -25, "a dozen eggs": None})
    # A calculator may work these out or decline them, but it must not raise.
    for expression in ("2^0.5", "10.0**400", "'a'+1"):
        expect.text(student.use_tool("calculator", expression), mistake=EMPTY_TEXT)


@visible("calculator", points=1)
def runs_no_code(student: Student) -> None:
    """The calculator works out arithmetic, but not Python code"""
    calculator_gives(student, {"83 * 83": 6889})
    calculator_withholds(student, {"(lambda n: n * n)(83)": 6889})


@visible("agent", points=2)
def adds_two_countries(student: Student) -> None:
    """The agent looks two countries up, then adds their figures"""
    adds_up(student, ["Mexico", "Peru"], in_parallel=True)
