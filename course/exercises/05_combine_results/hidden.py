"""The hidden checks of exercise 5."""

from checks import (
    EMPTY_TEXT,
    POPULATIONS,
    adds_up,
    calculator_gives,
    calculator_withholds,
    finds,
    finds_any_spelling,
    finds_anywhere,
)

from looplab.checking import Student, hidden
from looplab.checking.wording import mentions

ACCENTED = {"Peru": "Perú", "Panama": "Panamá", "Canada": "Canadá"}


def filler(student: Student) -> str:
    """A made-up word that does not hold a country's name by chance."""
    while mentions(word := student.word(), tuple(POPULATIONS)):
        pass
    return word


@hidden(points=1)
def any_country_anywhere(student: Student) -> None:
    """`search` finds every country among any words, and invents none"""
    for country in POPULATIONS:
        finds_anywhere(student, country, f"{filler(student)} {country}, {filler(student)}")
    word = filler(student)
    finds(student, f"population of {word}", None, EMPTY_TEXT)


@hidden(points=1)
def any_spelling(student: Student) -> None:
    """`search` ignores letter case and accents in other countries"""
    for country, accented in ACCENTED.items():
        finds_any_spelling(student, country, accented)


@hidden(points=1)
def any_expression(student: Student) -> None:
    """The calculator works out any arithmetic, and declines the rest"""
    # Odd, so that no sum is a round number and no half is whole.
    a, b, c = student.random.sample(range(101, 300, 2), 3)
    large = a * 100_000 + b
    calculator_gives(
        student,
        {
            f"{large} + {c + 1}": large + c + 1,
            f"({a}*{b}-{c}+1)/2": (a * b - c + 1) / 2,
            **dict.fromkeys([f"{a} / ({b} - {b})", f"({a} +", student.word(), ""]),
        },
    )
    calculator_withholds(
        student,
        {f"(lambda n: n * n)({a})": a * a, f"(n := {b}) * n": b * b, f"ord('a') * {c}": 97 * c},
    )


@hidden(points=1)
def adds_other_countries(student: Student) -> None:
    """The agent adds other countries, looked up one after the other"""
    unseen = ["Panama", "Canada", "Colombia", "Argentina"]
    adds_up(student, student.random.sample(unseen, 2), in_parallel=False)
