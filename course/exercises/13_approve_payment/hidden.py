"""The hidden checks of exercise 13."""

from checks import (
    agent_asks,
    pays_at_once,
    waits_for,
)

from looplab.checking import Student, hidden


@hidden(points=1)
def amount_at_the_limit(student: Student) -> None:
    """With any limit, an amount equal to it is paid at once"""
    # The cents are under a half, so a rounded limit falls short of this one.
    limit, payee = student.random.randint(200, 800) + 0.25, student.draw.text()
    pays_at_once(student, limit, (payee, limit), (payee, limit))
    pays_at_once(student, 0, (student.word(), 0))


@hidden(points=2)
def several_invoices_wait(student: Student) -> None:
    """Invoices wait side by side, and only an approval pays"""
    payee, amount = student.draw.text(), student.draw.cents(10, 90)
    near_misses = [
        "approve" + student.random.choice(" \n"),
        "approve".title(),
        "approved",
        "yes",
        "",
    ]
    refused = [(payee, amount, decision) for decision in near_misses]
    waits_for(student, 0, *refused[:2], (payee, 0.01, "approve"), *refused[2:])


@hidden(points=1)
def agent_in_any_thread(student: Student) -> None:
    """The agent asks about any payment, in any thread"""
    draw = student.draw
    agent_asks(student, [draw.word(), draw.text()], (draw.text(), 0.0, True))
