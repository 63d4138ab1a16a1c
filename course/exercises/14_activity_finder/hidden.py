"""The hidden checks of exercise 14."""

from checks import WRONG_COLLECTION, Finder, collects

from looplab.checking import Student, hidden


def activity(student: Student, city: str, price: float) -> dict:
    return {"name": student.word(), "city": city, "price": price}


@hidden(points=1)
def any_results(student: Student) -> None:
    """`collect` works on any activities, in any order"""
    one, other = (activity(student, student.word(), student.random.randint(5, 50)) for _ in "12")
    new = [one | {"price": 60}, other | {"price": 70}, other, other | {"price": 80}]
    collects(student, [one], new, [one, other], WRONG_COLLECTION)


@hidden(points=2)
def a_whole_conversation(student: Student) -> None:
    """In one thread, each request can refine, ask and choose afresh"""
    here, there, budget = student.word(), student.word(), student.random.randint(5, 50)
    first, second = activity(student, here, budget * 3), activity(student, here, budget * 4)
    far = activity(student, there, budget * 7)
    free = activity(student, student.word(), 0)
    finder = Finder(student, [first | {"price": budget * 4}, second], [first, far, free])
    searches = [(here, budget * factor) for factor in (1, 2, 4)]
    run = finder.ask(student.word(), {"city": here, "max_price": budget}, *searches)
    finder.offers(run, first, second)
    finder.picks(first)
    run = finder.ask(student.word(), {"city": there}, (there, budget * 4), (there, budget * 8))
    finder.chooses(run, far)
    run = finder.ask(student.word(), {"city": free["city"], "max_price": 0}, (free["city"], 0))
    finder.chooses(run, free)


@hidden(points=1)
def nothing_to_refine(student: Student) -> None:
    """Without a budget it gives up at once, and keeps no earlier choice"""
    only, nowhere = activity(student, student.word(), 10), student.word()
    finder = Finder(student, [only])
    finder.chooses(finder.ask(student.word(), {}, (None, None)), only)
    finder.chooses(finder.ask(student.word(), {"city": nowhere}, (nowhere, None)), None)
