"""The hidden checks of exercise 8."""

from checks import FIND, goes, lists_rounds, prompt_is_sent, run_desk

from looplab.checking import Student, answer, asks, call, hidden, human, result
from looplab.trace import Message, ToolCall


@hidden(points=1.5)
def stop_among_parallel_calls(student: Student) -> None:
    """Any tool can be `stop_after`, also in the middle of a round"""
    name = student.word()
    calls = [FIND, call(name), call("find_order", order=student.word())]
    run = run_desk(student, [calls, student.word()], stop_after=name)
    goes(run, human(), asks(*calls), *(result(made["tool"]) for made in calls))


@hidden(points=1.5)
def continues_a_conversation(student: Student) -> None:
    """With any prompt, a conversation that once stopped can go on"""
    prompt, order = student.word(), student.word()
    earlier = [
        Message("human", student.word()),
        Message("ai", calls=(ToolCall("hand_over", {}, "earlier"),)),
        Message("tool", student.word(), call_id="earlier", name="hand_over"),
        Message("human", student.word()),
    ]
    lookup = call("find_order", order=order)
    run = run_desk(student, [lookup, "${result}"], {"messages": earlier}, prompt)
    before = [human(), asks(call("hand_over")), result("hand_over"), human()]
    goes(run, *before, asks(lookup), result("find_order", order), answer(order))
    prompt_is_sent(run, prompt)


@hidden(points=1)
def any_rounds(student: Student) -> None:
    """`calls_by_round` works for any number of rounds"""
    name = student.word()
    lists_rounds(student, [[call(name)], [FIND, FIND]], name)
