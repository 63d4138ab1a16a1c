"""The hidden checks of exercise 9."""

from checks import STAY, TOO_STRICT, accepts, extracts, gives_none, merges, passes_on, refuses

from looplab.checking import Student, hidden


@hidden(points=1)
def exact_bounds(student: Student) -> None:
    """`Filters` allows exactly the values in the table"""
    for kind, guests in (("hotel", 1), ("apartment", 8)):
        accepts(student, TOO_STRICT, city=student.word(), kind=kind, guests=guests, max_price=0)
    for guests in (0, 9, 2.5):
        refuses(student, guests=guests)
    refuses(student, kind=student.word())
    refuses(student, max_price=-0.5)


@hidden(points=1)
def any_reply(student: Student) -> None:
    """`extract` works for any text and any reply"""
    price = student.random.randint(50, 500)
    extracts(student, student.word(), {"city": student.word(), "max_price": price})
    gives_none(student, student.word(), {"kind": student.word()})
    passes_on(student, "server")


@hidden(points=2)
def any_follow_up(student: Student) -> None:
    """A follow-up can state any value, and one that does not fit changes nothing"""
    stated = {"city": student.word(), "max_price": 0}
    merges(student, STAY, student.word(), stated, STAY | stated)
    merges(student, STAY, student.word(), {"city": student.word(), "guests": 40}, STAY)
