"""The hidden checks of exercise 1."""

from checks import (
    POPULATION,
    gives_figures,
    looks_up,
    names_unknown,
    reads_the_table,
    returns_answers,
)

from looplab.checking import (
    Student,
    hidden,
)


@hidden(points=1)
def every_country(student: Student) -> None:
    """The tool knows the whole table"""
    gives_figures(student, POPULATION)
    draw, name = student.draw, student.draw.name()
    names_unknown(student, name)  # A tool that remembers its answers will miss the new row.
    names = [name + draw.word(), name, f"{draw.name()}-{draw.word()} d'É{draw.word()} {name}"]
    figures = [*student.random.sample(range(130, 999), 2), student.random.randrange(1010, 1500, 10)]
    rows = dict(zip(names, figures, strict=True))
    reads_the_table(student, rows | {draw.word().upper(): 0})


@hidden(points=1)
def any_unknown_country(student: Student) -> None:
    """The tool names any country that it does not know"""
    draw, known = student.draw, student.random.choice(list(POPULATION))
    near = [f"{draw.name()} {known}", f"{known} {draw.name()}", known[:-1]]
    names_unknown(student, draw.name(), *near, draw.phrase(), " ".join(draw.words(12)), "")


@hidden(points=1)
def agent_on_other_country(student: Student) -> None:
    """The agent answers about other countries"""
    country, millions = student.draw.name(), student.random.randint(130, 999)
    with student.rows_added(POPULATION_MILLIONS={country: millions}):
        looks_up(student, country, millions)


@hidden(points=1)
def answer_after_any_rounds(student: Student) -> None:
    """`final_answer` works however many tools the agent calls"""
    draw = student.draw
    rounds = draw.word(), [draw.word(), draw.word()], ""
    returns_answers(student, rounds, (draw.text(), [], draw.text()))
