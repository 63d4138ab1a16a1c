"""The hidden checks of exercise 3."""

from checks import counts, names_classes, tells_what_happened, tool_round

from looplab.checking import Student, hidden
from looplab.trace import Message


def conversation(student: Student) -> list[Message]:
    """Two questions, with made-up tools: parallel calls, a repeated one, and one with words."""
    word = student.word
    repeated = word()
    parallel = [(word(), word()) for _ in range(student.random.randint(3, 5))]
    return [
        Message("system", word()),
        Message("human", word()),
        *tool_round(word(), *parallel),
        Message("ai", word()),
        Message("human", word()),
        *tool_round(word(), (repeated, word()), (repeated, word())),
        *tool_round(word(), (repeated, word()), saying=word()),
        Message("ai", word()),
    ]


def direct_answer(student: Student) -> list[Message]:
    return [Message("human", student.word()), Message("ai", student.word())]


@hidden(points=1)
def any_classes(student: Student) -> None:
    """`describe` names the classes in any list of messages"""
    for messages in (conversation(student), direct_answer(student), []):
        names_classes(student, messages)


@hidden(points=1)
def any_content(student: Student) -> None:
    """`describe` gives the content or the tools in any list of messages"""
    for messages in (conversation(student), direct_answer(student)):
        tells_what_happened(student, messages)


@hidden(points=2)
def any_count(student: Student) -> None:
    """`count_tool_calls` counts the calls in any list of messages"""
    for messages in (conversation(student), direct_answer(student), []):
        counts(student, messages)
