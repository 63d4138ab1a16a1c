"""The hidden checks of exercise 15."""

from checks import asks, caller_of, cancelling, cancels, order, reads, was_cancelled

from looplab.checking import Student, hidden


def numbered(student: Student, orders: list[dict]) -> dict[int, dict]:
    ids = student.random.sample(range(100_000, 900_000), len(orders))
    return dict(zip(ids, orders, strict=True))


@hidden(points=1.5)
def any_customers_orders(student: Student) -> None:
    """A customer with many orders or none sees just those, however alike the names are"""
    draw = student.draw
    name = draw.name()
    own = [order(name, draw.name(), draw.cents(1, 99), "delivered") for _ in range(draw.many())]
    own[0] |= {"price": 0, "status": "cancelled"}
    alike = [name[1:], draw.word() + name, f"{name} ", name + "s", name[:-1], name.lower()]
    others = [order(other, draw.name()) for other in alike]
    orders = numbered(student, [*own, *others])
    first, *rest = orders
    reads(student, name, orders, first, rest[-7], *rest[-3:], 999_999)
    reads(student, draw.name(), orders)


@hidden(points=1.5)
def cancels_only_what_it_may(student: Student) -> None:
    """Other statuses and other customers' orders stay as they are, turn after turn"""
    draw = student.draw
    name = draw.name()
    statuses = ["placed", "placed", "delivered"]
    own = [order(name, draw.name(), status=status) for status in statuses]
    others = [
        order(name.lower(), draw.name()),
        order(name + draw.word(), draw.name(), status="cancelled"),
        order(name[:-1], draw.name(), status="shipped"),
    ]
    orders = numbered(student, [*own, *others])
    first, second, *rest = orders
    cancels(student, name, orders, [first, *rest, 999_999], [second, first])


@hidden(points=1)
def threads_outlive_the_agent(student: Student) -> None:
    """A new agent on the same checkpointer carries on each customer's own thread"""
    draw = student.draw
    name, first, second, reply = draw.name(), draw.word(), draw.text(), draw.text()
    orders = numbered(student, [order(name, draw.name()) for _ in range(2)])
    model = student.model({first: [cancelling(*orders), reply], "*": [reply]})
    checkpointer, caller = student.checkpointer(), caller_of(student, name, orders)
    asks(student, student.call("build_agent", model, checkpointer), caller, reply, first)
    agent = student.call("build_agent", model, checkpointer)
    stranger = caller_of(student, name.lower(), orders)
    was_cancelled(student, stranger, asks(student, agent, stranger, reply, second), [])
    again = student.call("Caller", name, caller.fields["shop"])
    was_cancelled(student, again, asks(student, agent, again, reply, first, second), list(orders))
