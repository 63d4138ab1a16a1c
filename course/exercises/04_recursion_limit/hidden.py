"""The hidden checks of exercise 4."""

from checks import (
    SEARCH,
    answers_within,
    completes_after,
    gives_smallest,
    keeps_own_count,
    passes_error_on,
    searching_agent,
    stops_at,
)

from looplab.checking import Student, call, hidden


def overflowing_tool(student: Student) -> object:
    """Raises Python's own `RecursionError`, the parent class of `GraphRecursionError`."""
    outcome = student.make("concurrent.futures:Future")
    student.call((outcome, "set_exception"), student.make("builtins:RecursionError"))
    return student.make(
        "langchain_core.tools:StructuredTool",
        name="descend",
        args_schema={"type": "object", "properties": {}},
        func=student.peek(outcome, "result"),
    )


@hidden(points=1)
def any_depth(student: Student) -> None:
    """The tool works for any number of calls, from 1 up"""
    completes_after(student, 1)
    keeps_own_count(student, student.random.randint(4, 6))


@hidden(points=1)
def exact_limit(student: Student) -> None:
    """The run stops exactly at the limit that was given"""
    question, reply = student.word(), student.word()
    agent = searching_agent(student, SEARCH, SEARCH, reply)
    answers_within(student, agent, question, 6, reply)
    stops_at(student, agent, question, 5, reply)


@hidden(points=1)
def limit_apart_from_errors(student: Student) -> None:
    """An endless run gives `None`, and other failures get through"""
    endless, failing, too_deep = student.word(), student.word(), student.word()
    script = {endless: [SEARCH], failing: [{"error": "server"}], too_deep: [call("descend")]}
    search = student.tool("search", "PARTIAL", query="string")
    agent = student.agent(script, search, overflowing_tool(student))
    stops_at(student, agent, endless, 3)
    passes_error_on(student, agent, failing, "ProviderError")
    passes_error_on(student, agent, too_deep, "RecursionError")


@hidden(points=1)
def smallest_for_any_rounds(student: Student) -> None:
    """`smallest_limit` is right for any number of rounds, from 0 up"""
    for rounds in (2, 0, student.random.randint(20, 500)):
        gives_smallest(student, rounds, 2 * rounds + 2)
