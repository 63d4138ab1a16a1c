"""The visible checks and the hints of exercise 1."""

from looplab.checking import Mistake, Student, answer, asks, call, expect, human, result, visible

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
OTHER_FIGURE = Mistake(
    "other_figure",
    "The text for an unknown country holds another country's figure, which could mislead a model.",
    "Say that you have no figure for that country, and leave the table's figures out.",
)
NOT_THE_ANSWER = Mistake(
    "not_the_answer",
    "What came back is not the text of the model's final answer.",
    "Print the result's messages, and see which one is the answer and where its text is.",
)


def gives_figure(student: Student, country: str, millions: int) -> None:
    text = student.use_tool("get_population", country)
    expect.text(text, (millions, millions * 1_000_000), mistake=WRONG_FIGURE)


def names_unknown(student: Student, country: str) -> None:
    text = student.use_tool("get_population", country)
    expect.text(text, country, mistake=UNKNOWN_COUNTRY)
    figures = [(millions, millions * 1_000_000) for millions in (125, 129, 47, 46, 52)]
    expect.text_without(text, *figures, mistake=OTHER_FIGURE)


def looks_up(student: Student, country: str, millions: int) -> None:
    lookup = call("get_population", country=country)
    figure = (millions, millions * 1_000_000)
    agent = student.call("build_agent", student.model([lookup, "${result}"]))
    run = student.run(agent, f"How many people live in {country}?")
    expect.sequence(
        run, human(), asks(lookup), result("get_population", figure), answer(), mistake=WRONG_FIGURE
    )


def returns_answer(student: Student, question: str, remarks: list[str], reply: str) -> None:
    """The model makes a tool call beside each remark, then replies."""
    atlas = student.tool("atlas", "A page of the atlas.", query="string")
    requests = [{"say": remark, "calls": [call("atlas", query=question)]} for remark in remarks]
    agent = student.agent([*requests, reply], atlas)
    run = student.observe("final_answer", agent, question)
    expect.question_sent(run, question)
    expect.equal(run.value, reply, NOT_THE_ANSWER)


@visible("tool", points=2)
def known_country(student: Student) -> None:
    """The tool gives the figure of a country in the table"""
    gives_figure(student, "Spain", 47)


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
    returns_answer(student, "What is the capital of Peru?", [""], "The capital is Lima.")
