"""The visible checks and the hints of exercise 1."""

from looplab.checking import (
    Mistake,
    Student,
    answer,
    asks,
    call,
    expect,
    human,
    result,
    visible,
)

HINTS = {
    "tool": [
        "A tool is a function with `@tool` above it, a type on each parameter and a docstring.",
        "`name in table` tells you whether a dictionary has a key, without raising `KeyError`.",
        "Write two `return` lines, one for each row of the statement, each with an f-string.",
    ],
    "agent": [
        "`create_agent` takes a model object wherever it takes a model's name.",
        "Its `tools` parameter is a list, even for one tool. Remember to return the agent.",
    ],
    "final": [
        "`invoke` takes a dictionary with a list of messages, and returns a dictionary like it.",
        "Each step adds a message to that list, so the answer is at its end.",
        "A message is an object. The string that you want is its `text`.",
    ],
}

WRONG_FIGURE = Mistake(
    "wrong_figure",
    "The tool's text does not hold the figure that the table has for that country.",
    "Read the figure from `POPULATION_MILLIONS`, with the country that the tool was given.",
)
UNKNOWN_COUNTRY = Mistake(
    "unknown_country",
    "From this text, the model cannot tell which country the tool knows nothing about.",
    "Put the name that was asked for in the text.",
)
NOT_THE_ANSWER = Mistake(
    "not_the_answer",
    "What came back is not the text of the model's final answer.",
    "Print the result's messages, and see which one is the answer and where its text is.",
)
NEW_ROW = Mistake(
    "new_row",
    "The tool does not know a row that the check added to its table.",
    "Read the given table inside the tool, not a copy, and allow for any row that it could have.",
)
OTHER_FIGURE = Mistake(
    "other_figure",
    "The text holds the figure of a country that was not asked for, which could mislead a model.",
    "Compare whole names, and leave the table's other figures out, 0 included.",
)

POPULATION = {"Japan": 125, "Mexico": 129, "Spain": 47, "Argentina": 46, "Colombia": 52}


def figure(millions: int) -> tuple[int, int]:
    return millions, millions * 1_000_000


def gives_figures(student: Student, rows: dict[str, int], mistake: Mistake = WRONG_FIGURE) -> None:
    cases = [(country, figure(millions), mistake) for country, millions in rows.items()]
    figures = [figure(millions) for millions in (POPULATION | rows).values() if millions]
    expect.tool_table(student, "get_population", cases, figures, OTHER_FIGURE)


def reads_the_table(student: Student, new_rows: dict[str, int]) -> None:
    with student.rows_added(POPULATION_MILLIONS=new_rows):
        gives_figures(student, new_rows, NEW_ROW)


def names_unknown(student: Student, *names: str) -> None:
    figures = [0, *map(figure, POPULATION.values())]
    with student.rows_added(POPULATION_MILLIONS={"Tuvalu": 0}):
        texts = student.use_tool_on("get_population", names)
    for country, text in zip(names, texts, strict=True):
        expect.text_without(text, *figures, mistake=OTHER_FIGURE)
        expect.text(text, country, mistake=UNKNOWN_COUNTRY)


def looks_up(student: Student, country: str, millions: int) -> None:
    lookup = call("get_population", country=country)
    agent = student.call("build_agent", student.model([lookup, "${result}"]))
    run = student.run(agent, f"How many people live in {country}?")
    found = result("get_population", figure(millions))
    expect.sequence(run, human(), asks(lookup), found, answer(), mistake=WRONG_FIGURE)


def returns_answers(student: Student, *runs: tuple[str, list[str], str]) -> None:
    """Each run is a question, remarks beside each of which the model calls a tool, and a reply."""
    lookup = call("atlas", query="index")
    script = {
        question: [*({"say": remark, "calls": [lookup]} for remark in remarks), reply]
        for question, remarks, reply in runs
    }
    agent = student.agent(script, student.tool("atlas", "A page of the atlas.", query="string"))
    for question, remarks, reply in runs:
        run = student.observe("final_answer", agent, question)
        expect.ran_once(run, question, replies=len(remarks) + 1)
        expect.started_afresh(run)
        expect.equal(run.value, reply, NOT_THE_ANSWER)


@visible("tool", points=2)
def known_country(student: Student) -> None:
    """The tool gives the figure of a country in the table"""
    gives_figures(student, {"Spain": 47})
    reads_the_table(student, {"Portugal": 10})


@visible("tool", points=1)
def unknown_country(student: Student) -> None:
    """The tool names a country that it does not know"""
    names_unknown(student, "Atlantis")


@visible("agent", points=2)
def agent_uses_tool(student: Student) -> None:
    """The agent answers with the tool's result"""
    looks_up(student, "Spain", 47)


@visible("final", points=1)
def answer_is_text(student: Student) -> None:
    """`final_answer` returns the text of the model's answer"""
    returns_answers(student, ("What is the capital of Peru?", [""], "The capital is Lima."))
