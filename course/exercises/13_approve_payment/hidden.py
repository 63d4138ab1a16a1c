"""The hidden checks of exercise 13."""

from checks import agent_asks, pays_at_once, waits_for

from looplab.checking import Student, hidden


@hidden(points=1)
def amount_at_the_limit(student: Student) -> None:
    """With any limit, an amount equal to it is paid at once"""
    limit = student.random.randint(200, 800)
    pays_at_once(student, limit, student.word(), limit)


@hidden(points=2)
def several_invoices_wait(student: Student) -> None:
    """Invoices wait side by side, and only an approval pays"""
    limit = student.random.randint(10, 90)
    approved = student.word(), limit + 0.5, "approve"
    refused = student.word(), limit * 2, student.word()
    near_miss = student.word(), limit * 3, f"{approved[2]} {student.word()}"
    waits_for(student, limit, approved, refused, near_miss)


@hidden(points=1)
def agent_in_any_thread(student: Student) -> None:
    """The agent asks about any payment, in any thread"""
    threads = {student.word(): False, student.word(): True}
    agent_asks(student, student.word(), student.random.randint(1, 999), student.word(), **threads)
