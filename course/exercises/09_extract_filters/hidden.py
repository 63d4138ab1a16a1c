"""The hidden checks of exercise 9."""

from checks import (
    EMPTY,
    STAY,
    TOO_STRICT,
    accepts,
    extracts,
    gives_none,
    merges,
    passes_on,
    refuses,
)

from looplab.checking import Student, hidden


@hidden(points=1)
def exact_bounds(student: Student) -> None:
    """`Filters` allows exactly the values in the table"""
    draw, kinds = student.draw, ("hotel", "hostel", "apartment")
    accepts(
        student,
        TOO_STRICT,
        *({"kind": kind} for kind in kinds),
        *({"guests": guests} for guests in range(1, 9)),
        *({"city": city} for city in (draw.text(), "")),
        *({"max_price": price} for price in (0, 0.01, draw.cents(10**6, 10**7))),
    )
    refuses(
        student,
        *({"guests": guests} for guests in (0, 9, -1, 2.5)),
        *({"kind": kind} for kind in (*draw.lookalikes(student.random.choice(kinds)), "")),
        {"max_price": -0.01},
        {"city": [draw.word()]},
    )


@hidden(points=1)
def any_reply(student: Student) -> None:
    """`extract` works for any text and any reply"""
    draw = student.draw
    extracts(student, draw.text(), {"city": draw.phrase(), "max_price": draw.cents(50, 500)})
    extracts(student, draw.word(), {})
    gives_none(student, draw.word(), {"kind": draw.word()})
    passes_on(student, "server")


@hidden(points=2)
def any_follow_up(student: Student) -> None:
    """A follow-up can state any value, and one that does not fit changes nothing"""
    draw = student.draw
    before, stated = EMPTY | {"guests": 2, "max_price": 5}, {"max_price": draw.cents(50, 500)}
    stated["city"] = draw.name()
    merges(student, before, draw.text(), stated, before | stated)
    lowest = {"city": "", "kind": "hotel", "guests": 1, "max_price": 0}
    merges(student, STAY, draw.word(), lowest, lowest)
    merges(student, lowest, draw.word(), {"city": draw.word(), "guests": 40}, lowest)
    passes_on(student, "timeout", "follow_up", student.call("Filters"))
