"""The hidden checks of exercise 1."""

from checks import gives_figure, looks_up, names_unknown, returns_answer

from looplab.checking import Student, hidden

UNSEEN = [("Japan", 125), ("Mexico", 129), ("Argentina", 46), ("Colombia", 52)]


@hidden(points=1)
def every_country(student: Student) -> None:
    """The tool knows the whole table"""
    for country, millions in UNSEEN:
        gives_figure(student, country, millions)


@hidden(points=1)
def any_unknown_country(student: Student) -> None:
    """The tool names any country that it does not know"""
    names_unknown(student, student.word().capitalize())


@hidden(points=1)
def agent_on_other_country(student: Student) -> None:
    """The agent answers about other countries"""
    looks_up(student, *student.random.choice(UNSEEN))


@hidden(points=1)
def answer_after_any_rounds(student: Student) -> None:
    """`final_answer` works however many tools the agent calls"""
    returns_answer(student, student.word(), [student.word(), ""], student.word())
