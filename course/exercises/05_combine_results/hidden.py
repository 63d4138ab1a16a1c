"""The hidden checks of exercise 5."""

from collections.abc import Callable

from checks import (
    ACCENTS,
    NEW_ROW,
    NOT_ASKED_FOR,
    POPULATIONS,
    WRONG_FIGURE,
    adds_up,
    finds,
    finds_any_spelling,
    finds_anywhere,
)

from looplab.checking import Student, calculators, expect, hidden, mistakes
from looplab.checking.wording import fold, mentions


def harmless(draw: Callable[[], str]) -> str:
    """A drawn text that does not hold a country's name by chance."""
    while mentions(text := draw(), tuple(POPULATIONS)):
        pass
    return text


@hidden(points=1)
def any_country_anywhere(student: Student) -> None:
    """`search` finds every country among any words, and invents none"""
    word, text = harmless(student.word), harmless(student.draw.text)
    cases = [
        (f"{word} {country}, {word}", figure, WRONG_FIGURE)
        for country, figure in POPULATIONS.items()
    ]
    expect.tool_table(student, "search", cases, POPULATIONS.values(), NOT_ASKED_FOR)
    country, figure = student.random.choice(list(POPULATIONS.items()))
    finds_anywhere(student, figure, f"{country} {country}", text + country, f'("{country}")')
    unknown = [f"population of {word}", harmless(student.draw.phrase), country[:-1], ""]
    finds(student, None, *((query, mistakes.EMPTY_TEXT) for query in unknown))


@hidden(points=1)
def any_spelling(student: Student) -> None:
    """`search` ignores letter case and accents in other countries"""
    first, second = harmless(student.draw.name), harmless(student.draw.name)
    plain, accented = first + "aeiou", first + "áéíóú"
    figures = student.random.sample(range(10**6 + 1, 10**8, 2), 2)
    # One name has no accents in the table. The other has them, also on a capital, and four words.
    name = f"É{second}-{second} {first}á {second}"
    with student.rows_added(POPULATIONS={plain: figures[0], name: figures[1]}):
        finds(student, figures[0], (plain, NEW_ROW))
        finds_any_spelling(student, figures[0], plain, accented)
        finds(student, figures[1], (name, NEW_ROW), (fold(name), ACCENTS))
        part = [(name.split()[0], None, mistakes.EMPTY_TEXT), (second, None, mistakes.EMPTY_TEXT)]
        expect.tool_table(student, "search", part, figures, NOT_ASKED_FOR)


@hidden(points=1)
def any_expression(student: Student) -> None:
    """The calculator works out any arithmetic, and declines the rest"""
    calculators.works_out(student, "calculator", in_full=True, brief=True)
    calculators.declines(student, "calculator", brief=True)
    calculators.runs_no_code(student, "calculator", thorough=True)


@hidden(points=1)
def adds_other_countries(student: Student) -> None:
    """The agent adds other countries, looked up one after the other"""
    unseen = ["Panama", "Canada", "Colombia", "Argentina"]
    adds_up(student, student.random.sample(unseen, 2), in_parallel=False)
