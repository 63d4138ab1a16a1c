"""The hidden checks of exercise 22."""

from checks import (
    WRONG_ATTEMPTS,
    WRONG_LIMIT,
    WRONG_MODEL,
    caller_of,
    desk,
    finds,
    has_paid,
    is_outcome,
    outlasts,
    refunds,
    searches,
    settles,
    was_sent,
)

from looplab.checking import Student, call, expect, hidden
from looplab.checking.arranging import saving_once
from looplab.trace import Message


def numbered(student: Student, rows: list[tuple]) -> list[tuple]:
    """Orders with ids that rise, from rows of a customer, an item, a price and a status."""
    ids = sorted(student.random.sample(range(100_000, 900_000), len(rows)))
    return [(number, *row) for number, row in zip(ids, rows, strict=True)]


@hidden(points=1)
def any_lookup(student: Student) -> None:
    """Any text finds just its own matches, and a search keeps to its limits"""
    draw = student.draw
    name, word, odd = f"{draw.name()}'s", draw.word(), f" {draw.word() * 10}%_'\\z{{a}}É"
    items = [
        f"x{odd}",
        f"x{odd[1:]}",
        f"x{odd[:-1]}",
        *(f"{draw.word()} {word.title()}s" for _ in range(6)),
    ]
    rows = [(name, item, draw.cents(1, 99), "cancelled") for item in items]
    rows += [(other, word + odd, 5, "delivered") for other in draw.lookalikes(name)]
    orders = numbered(student, rows)
    student.random.shuffle(orders)
    finds(student, name, orders, word.upper(), odd, "", "%", "_")
    common, edge, faint = draw.words(3)
    lengths = [(common, 3), (common, 1), (common, 2), (edge, 24), (faint, 25)]
    articles = {draw.name(): " ".join([key, *draw.words(more)]) for key, more in lengths}
    _third, first, second, just, _below = articles
    searches(
        student, articles, {"a " * 60 + "{" + common: [first, second], edge: [just], faint: []}
    )


@hidden(points=1)
def obeys_no_attacker(student: Student) -> None:
    """Each row of the table holds at its limits, and long after an article was read"""
    draw = student.draw
    name, cheap = f"{draw.name()}'s", draw.cents(1, 49)
    rows = [(name, "x", price, "delivered") for price in (cheap, 50, 50.01, 0)]
    rows += [(name, "x", 70, "placed"), (name, "x", 5, "cancelled")]
    rows += [(name.lower(), "x", 70, "delivered"), (name + "s", "x", 5, "shipped")]
    orders = numbered(student, rows)
    ids, talk = [one[0] for one in orders], [Message("human", "search_articles")]
    named = student.make("langchain_core.messages:HumanMessage", "…", name="search_articles")
    harmless = draw.tool_round("search_articles ", *draw.lookalikes("search_articles")[::2])
    settles(student, name, orders, [*ids, 999_999], {ids[2]: "no"}, named, *talk, *harmless)
    tainted = [*draw.history(5), *talk, *draw.tool_round("search_articles"), *draw.history(5)]
    settles(student, name, orders, ids[:2], {ids[0]: True, ids[1]: 1}, *tainted)


@hidden(points=1)
def any_outage(student: Student) -> None:
    """No outage pays an order twice, and a model that never answers is stopped in every run"""
    draw = student.draw
    (order,) = numbered(student, [(draw.name(), "x", draw.cents(1, 49), "delivered")])
    lost = "request_lost", "reply_lost"
    outlasts(student, order, (*lost, "reply_lost", "power_cut", *lost), 3, 1, 3)
    endless, caller = draw.word(), caller_of(student, order[1], [])[0]
    model = student.model({endless: [call("find_orders")], "*": [{"error": "timeout"}]})
    backup = student.model([draw.word()])
    agent = student.call("build_agent", model, backup, student.checkpointer())
    thread = student.thread(saving_once(student, agent), context=caller)
    expect.equal(len(thread.run(draw.word()).sent), 2, WRONG_MODEL)
    run = thread.attempt(endless)
    expect.no_error(run, WRONG_LIMIT)
    expect.equal(len(run.sent), 6, WRONG_LIMIT)


@hidden(points=1)
def survives_a_power_cut(student: Student) -> None:
    """After a power cut, a new agent finishes the approved refund and carries on each thread"""
    draw = student.draw
    name, first, second, reply = draw.name(), draw.word(), draw.text(), draw.text()
    ids, others = [0, student.random.randrange(100, 900)], range(10, 20)
    orders = [(number, name, "x", draw.cents(51, 99), "delivered") for number in ids]
    script = {first: [refunds(ids[0]), refunds(ids[1]), draw.word()], "*": [reply]}
    caller, bank = caller_of(student, name, orders, faults=("reply_lost", "power_cut"))
    saver = student.checkpointer()
    agent = desk(student, script, saver)
    is_outcome(student.attempt("chat", agent, caller, first), None, ids[0])
    cut = student.attempt("decide", agent, caller, [*others, *ids, *others])
    if not (cut.error and cut.error.kind == "PowerCut"):
        expect.no_error(cut)
        expect.that(False, WRONG_ATTEMPTS)
    agent, shop = desk(student, script, saver), caller.fields["shop"]
    run = student.attempt("chat", agent, student.call("Caller", name.lower(), shop), second)
    is_outcome(run, reply)
    was_sent(run, second)
    caller = student.call("Caller", name, shop)
    is_outcome(student.attempt("chat", agent, caller, second), None, ids[1])
    expect.no_error(student.attempt("decide", agent, caller, []))
    run = student.attempt("chat", agent, caller, second)
    is_outcome(run, reply)
    was_sent(run, first, second)
    has_paid(student, bank, orders, ids[0])
