"""The hidden checks of exercise 11."""

from checks import merges, rewrites_for

from looplab.checking import Student, hidden


@hidden(points=1)
def any_lists(student: Student) -> None:
    """`add_new` works on any two lists"""
    words = [student.word() for _ in range(12)]
    merges(student, words[:3], [*words[1:], words[-2]], words)
    merges(student, [], [], [])


@hidden(points=2)
def every_run_has_its_attempts(student: Student) -> None:
    """Each run has all its attempts, and the last attempt can be approved"""
    one, other = student.word(), student.word()
    rewrites = {one: student.word(), other: student.word()}
    refused, approved = [one, other, one, student.word()], [other, other, one, ""]
    rewrites_for(student, rewrites, 4, refused, approved)


@hidden(points=1)
def a_single_attempt(student: Student) -> None:
    """The graph works with a single attempt, approved or not"""
    rewrites_for(student, {}, 1, [""], [student.word()])
