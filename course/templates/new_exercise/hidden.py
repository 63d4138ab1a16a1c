"""The hidden checks. They test the same statement, on inputs drawn from the course's secret."""

from checks import judges

from looplab.checking import Student, hidden


@hidden(points=4)
def any_run(student: Student) -> None:
    """It works for runs of any length"""
    tokens = [student.random.randint(50, 900) for _call in range(student.draw.many())]
    judges(student, tokens, sum(tokens), is_over=False)
    judges(student, tokens, sum(tokens) - 1, is_over=True)
    judges(student, [], 0, is_over=False)
    judges(student, [1], 0, is_over=True)
