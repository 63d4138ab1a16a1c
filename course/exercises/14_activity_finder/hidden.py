"""The hidden checks of exercise 14."""

from checks import NOT_PARALLEL, WRONG_COLLECTION, Finder, collects

from looplab.checking import Student, expect, hidden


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
    picked, far = activity(name, here, budget * 1.5), activity(draw.word(), there, budget * 30)
    others = [
        activity(other, here, budget * 1.2) for other in [*draw.lookalikes(name), *draw.words(6)]
    ]
    finder = Finder(student, [*others, picked | {"price": budget * 2}], [picked, far])
    node_runs = student.make("looplab.checking.spies:NodeRuns", finder.sources, "search")
    searches = [(here, budget * factor) for factor in (1, 2)]
    run = finder.ask(draw.text(), {"city": here, "max_price": budget}, *searches)
    finder.offers(run, picked, *others)
    finder.picks(picked)
    searches = [(there, budget * factor) for factor in (2, 4, 8, 8, 16, 32)]
    finder.chooses(finder.ask(draw.word(), {"city": there, "max_price": None}, *searches[:3]), None)
    finder.chooses(finder.ask(draw.word(), {}, *searches[3:]), far)
    seen = student.peek(node_runs, "seen")
    expect.that(len(set(seen)) == len(seen), NOT_PARALLEL)


@hidden(points=1)
def nothing_to_refine(student: Student) -> None:
    """Without a budget it gives up at once, and keeps no earlier choice"""
    only, nowhere = activity(student.word(), student.word(), 0), student.word()
    finder = Finder(student, [only])
    finder.chooses(finder.ask(student.word(), {}, (None, None)), only)
    finder.chooses(finder.ask(student.word(), {"city": nowhere}, (nowhere, None)), None)
    # A budget of 0 is a budget, and it carries over.
    finder.chooses(finder.ask(student.word(), {"max_price": 0}, *[(nowhere, 0)] * 3), None)
    finder.chooses(finder.ask(student.word(), {"city": only["city"]}, (only["city"], 0)), only)
