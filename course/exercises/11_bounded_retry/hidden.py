"""The hidden checks of exercise 11."""

from checks import (
    FIRST,
    merges,
    rewrites_for,
)

from looplab.checking import Student, hidden


@hidden(points=1)
def any_lists(student: Student) -> None:
    """`add_new` works on any two lists"""
    draw, name = student.draw, student.draw.name()
    words = [*draw.words(draw.many()), name, *draw.lookalikes(name), f" {name}", "", *draw.words(9)]
    merges(student, words[:13], [words[1], *words[13:], words[-2]], words)
    merges(student, [], [name, name], [name])
    merges(student, [name], [], [name])


@hidden(points=2)
def every_run_has_its_attempts(student: Student) -> None:
    """Each run has all its attempts, however the one before it ended"""
    draw = student.draw
    attempts, one = draw.many(), draw.text()
    # Any text but the empty one is an objection, and a draft may repeat or be empty.
    objections = [one, " ", "approved", one.lower()]
    rewrites = dict(zip(objections, [draw.text(), FIRST, FIRST, ""], strict=True))
    refused = [*(objections * 3)[: attempts - 1], draw.word()]
    rewrites_for(student, draw.text(), rewrites, attempts, [""], refused, [one, ""])


@hidden(points=1)
def a_single_attempt(student: Student) -> None:
    """The graph works with a single attempt, approved or not"""
    rewrites_for(student, student.word(), {}, 1, [student.word()], [""])
