"""The hidden checks of exercise 8."""

from checks import (
    FIND,
    desk,
    goes,
    lists_rounds,
    prompt_is_sent,
    run_desk,
)

from looplab.checking import Student, answer, asks, call, hidden, human, result
from looplab.trace import Message


@hidden(points=1.5)
def stop_among_parallel_calls(student: Student) -> None:
    """Any tool can be `stop_after`, also in the middle of a round"""
    name = student.draw.name()
    others = student.draw.lookalikes(name)
    # Neither a name like it nor a result that mentions it is a call of that tool.
    near = [*map(call, others), call("find_order", order=name)]
    last = [FIND, call(name), *[FIND] * 8]
    script = [near, {"say": student.word(), "calls": last}, student.word()]
    run = run_desk(student, desk(student, script, student.word(), name, *others))
    rounds = [[asks(*calls), *(result(made["tool"]) for made in calls)] for calls in (near, last)]
    goes(run, human(), *rounds[0], *rounds[1])


@hidden(points=1.5)
def continues_a_conversation(student: Student) -> None:
    """With any prompt, a conversation that once stopped can go on, and stop again"""
    draw = student.draw
    prompt, order, chat = draw.text(), draw.word(), draw.history(draw.many())
    stopped = [Message("human", draw.word()), *draw.tool_round("hand_over")]
    notice = Message("system", draw.phrase())
    earlier = [notice, *chat, *stopped, Message("human", draw.text())]
    lookup = call("find_order", order=order)
    graph = desk(student, [lookup, call("hand_over"), draw.word()], prompt, "hand_over")
    run = run_desk(student, graph, {"messages": earlier})
    before = [*[human(), answer()] * (len(chat) // 2), human(), asks(call("hand_over"))]
    after = [
        asks(lookup),
        result("find_order", order),
        asks(call("hand_over")),
        result("hand_over"),
    ]
    goes(run, *before, result("hand_over"), human(), *after)
    prompt_is_sent(run, prompt, notice.text)


@hidden(points=1)
def any_rounds(student: Student) -> None:
    """`calls_by_round` works for any number of rounds"""
    draw = student.draw
    first, early, late = sorted(draw.name() for _ in range(3))
    runs = {draw.text(): [[first], [first], [late, early, early]], draw.word(): [[]]}
    lists_rounds(student, runs, draw.word(), early, late)
