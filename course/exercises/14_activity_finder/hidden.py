"""The hidden checks of exercise 14."""

from checks import (
    WRONG_COLLECTION,
    Finder,
    collects,
)

from looplab.checking import (
    Student,
    hidden,
)


def activity(name: str, city: str, price: float) -> dict:
    return {"name": name, "city": city, "price": price}


@hidden(points=1)
def any_results(student: Student) -> None:
    """`collect` works on any activities, in any order"""
    draw, name = student.draw, student.draw.text()
    names = [name, f" {name}", *draw.lookalikes(name), *draw.words(draw.many())]
    free, *cheapest = (activity(one, draw.name(), draw.cents(5, 50)) for one in names)
    cheapest.append(free | {"price": 0})
    # The same names in another city, dearer by under a cent and by a digit.
    dearer = [one | {"city": draw.name(), "price": one["price"] + 0.001} for one in cheapest]
    dearest = [one | {"price": one["price"] + 100} for one in cheapest]
    collects(student, cheapest, dearer, cheapest, WRONG_COLLECTION)
    collects(student, dearest, [*dearer, *cheapest, *dearer], cheapest, WRONG_COLLECTION)
    collects(student, [*dearer, *cheapest, *dearest], [], cheapest, WRONG_COLLECTION)
    collects(student, [], [*cheapest, *cheapest], cheapest, WRONG_COLLECTION)


@hidden(points=2)
def a_whole_conversation(student: Student) -> None:
    """In one thread, each request can refine, ask and choose afresh"""
    draw = student.draw
    here, there, budget, name = draw.phrase(), draw.name(), draw.cents(5, 50), draw.text()
    names = [*draw.lookalikes(name), *draw.words(draw.many())]
    picked = activity(name, here, budget * 3.5)
    others = [activity(other, here, budget * 3) for other in names]
    far, free = activity(draw.word(), there, budget * 15), activity(draw.word(), draw.name(), 0)
    finder = Finder(student, [*others, picked | {"price": budget * 4}], [picked, far, free])
    searches = [(here, budget * factor) for factor in (1, 2, 4)]
    run = finder.ask(draw.text(), {"city": here, "max_price": budget}, *searches)
    finder.offers(run, picked, *others)
    finder.picks(picked)
    searches = [(there, budget * factor) for factor in (4, 8, 16)]
    finder.chooses(finder.ask(draw.word(), {"city": there, "max_price": None}, *searches), far)
    run = finder.ask(draw.word(), {"city": free["city"], "max_price": 0}, (free["city"], 0))
    finder.chooses(run, free)


@hidden(points=1)
def nothing_to_refine(student: Student) -> None:
    """Without a budget it gives up at once, and keeps no earlier choice"""
    only, nowhere = activity(student.word(), student.word(), 10), student.word()
    finder = Finder(student, [only])
    finder.chooses(finder.ask(student.word(), {}, (None, None)), only)
    finder.chooses(finder.ask(student.word(), {"city": nowhere}, (nowhere, None)), None)
    # A budget of 0 is a budget, and the city carries over too.
    finder.chooses(finder.ask(student.word(), {"max_price": 0}, *[(nowhere, 0)] * 3), None)
