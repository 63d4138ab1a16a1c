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

from looplab.checking import (
    Student,
    calculators,
    expect,
    hidden,
    mistakes,
)
from looplab.checking.wording import mentions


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
    finds_anywhere(student, figure, country, text + country, f'("{country}")')
    unknown = [f"population of {word}", harmless(student.draw.phrase), country[:-1], ""]
    finds(student, None, *((query, mistakes.EMPTY_TEXT) for query in unknown))


@hidden(points=1)
def any_spelling(student: Student) -> None:
    """`search` ignores letter case and accents in other countries"""
    first, second = harmless(student.draw.name), harmless(student.draw.name)
    plain, accented = first + "aeiou", first + "áéíóú"
    figures = student.random.sample(range(10**6 + 1, 10**8, 2), 2)
    # One name has no accents in the table, and the other has them, and a space.
    rows = {plain: figures[0], f"{second}á {second}": figures[1]}
    with student.rows_added(POPULATIONS=rows):
        finds(student, figures[0], (plain, NEW_ROW))
        finds_any_spelling(student, figures[0], plain, accented)
        finds(student, figures[1], *((f"{second}{end} {second}", ACCENTS) for end in "áa"))


@hidden(points=1)
def any_expression(student: Student) -> None:
    """The calculator works out any arithmetic, and declines the rest"""
    calculators.works_out(student, "calculator", in_full=True)
    calculators.declines(student, "calculator")
    calculators.runs_no_code(student, "calculator", thorough=True)


@hidden(points=1)
def adds_other_countries(student: Student) -> None:
    """The agent adds other countries, looked up one after the other"""
    unseen = ["Panama", "Canada", "Colombia", "Argentina"]
    adds_up(student, student.random.sample(unseen, 2), in_parallel=False)
