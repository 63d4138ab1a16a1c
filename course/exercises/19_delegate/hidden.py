"""The hidden checks of exercise 19."""

from checks import (
    NOT_THE_ANSWER,
    QUESTION,
    SWALLOWED,
    asks,
    delegates,
    requests_with,
    results_of,
    team,
    was_briefed,
    was_stopped,
)

from looplab.checking import Run, Student, call, expect, hidden


@hidden(points=1.5)
def each_task_starts_afresh(student: Student) -> None:
    """Each task has all its calls and no memory, and may be answered in the last call"""
    draw = student.draw
    about, tools = (draw.name(), draw.text().strip()), draw.words(2)
    endless, task, answer = draw.word(), draw.text(), draw.text()
    step = {"say": draw.word(), "calls": [call(tools[0])]}
    script = {endless: [step], "*": [step, answer]}
    run = delegates(student, about, script, tools, 2, endless, task)
    expect.no_error(run)
    requests, (stopped, answered) = requests_with(run, tools[0]), results_of(run, 2)
    was_briefed(requests, tools, [endless, task], QUESTION)
    looped = [sent for sent in requests if any(one.text == endless for one in sent.messages)]
    was_stopped(looped, 2, stopped)
    expect.equal(answered, answer, NOT_THE_ANSWER)


@hidden(points=1)
def outage_gets_out(student: Student) -> None:
    """A provider's error is not hidden"""
    name, description, task = student.draw.words(3)
    run = delegates(student, (name, description), [{"error": "server"}], [], 5, task)
    expect.that(run.error and run.error.kind == "ProviderError", SWALLOWED)


@hidden(points=1.5)
def limits_and_costs(student: Student) -> None:
    """Each specialist has its own limit, and each question its own thread and cost"""
    draw = student.draw
    tools, tasks = (draw.words(2), draw.words(2)), draw.words(2)
    thread, first, second, reply = draw.name(), draw.word(), draw.text(), draw.text()
    calls = [call("ask_orders", task=tasks[0]), call("ask_articles", task=tasks[1])]
    scripts = {
        "supervisor": {first: [calls, reply], "*": [reply]},
        "orders": [call(tools[0][0])],
        "articles": [call(tools[1][0])],
    }
    made = team(student, scripts, tools, student.checkpointer())
    run = asks(student, made, thread, reply, first)
    texts = results_of(Run(sent=tuple(requests_with(run, "ask_orders"))), 2)
    for own, task, most, text in zip(tools, tasks, (4, 2), texts, strict=True):
        was_briefed(requests_with(run, own[0]), own, [task], first)
        was_stopped(requests_with(run, own[0]), most, text)
    asks(student, made, thread.lower(), reply, second)
    asks(student, made, thread, reply, first, second)
