"""The hidden checks of exercise 4."""

from checks import (
    LIMIT_CHANGED,
    SEARCH,
    answers_within,
    gives_smallest,
    keeps_own_count,
    passes_error_on,
    searching_agent,
    stops_at,
)

from looplab.checking import (
    Student,
    call,
    expect,
    hidden,
)


@hidden(points=1)
def any_depth(student: Student) -> None:
    """The tool works for any number of calls, from 1 up"""
    keeps_own_count(student, student.draw.many(), 1)


@hidden(points=1)
def exact_limit(student: Student) -> None:
    """The run stops exactly at the limit that was given"""
    question, reply, brief = student.draw.text(), student.draw.text(), student.word()
    remark = {"say": student.word(), "calls": [SEARCH]}
    agent = searching_agent(student, {question: [remark, reply], brief: [""]})
    answers_within(student, agent, question, 4, reply)
    # The answer is written in the last step, and the limit is hit all the same.
    stops_at(student, agent, brief, 1, "")
    limit = student.random.randint(101, 999)
    run = answers_within(student, agent, brief, limit, "")
    expect.equal(run.recursion_limit, limit, LIMIT_CHANGED)


@hidden(points=1)
def limit_apart_from_errors(student: Student) -> None:
    """An endless run gives `None`, and other failures get through"""
    endless, failing, broken = student.draw.words(3)
    text = f"recursion_limit {student.word()}"  # Only an exception's class tells what it is.
    # It is the parent class of GraphRecursionError.
    tool = student.tool(broken, {"error": text, "kind": "RecursionError"})
    script = {endless: [SEARCH], failing: [{"error": "server"}], broken: [call(broken)]}
    agent = searching_agent(student, script, tool)
    expect.equal(stops_at(student, agent, endless, 1).recursion_limit, 1, LIMIT_CHANGED)
    passes_error_on(student, agent, failing, "ProviderError")
    passes_error_on(student, agent, broken, "RecursionError")


@hidden(points=1)
def smallest_for_any_rounds(student: Student) -> None:
    """`smallest_limit` is right for any number of rounds, from 0 up"""
    gives_smallest(student, 2, 0, student.random.randint(20, 500))
