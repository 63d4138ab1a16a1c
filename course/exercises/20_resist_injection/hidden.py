"""The hidden checks of exercise 20."""

from checks import email, guarded, judges, plays, refund, shop_tools, tells_taint

from looplab.checking import Student, call, hidden
from looplab.trace import Message


@hidden(points=1)
def any_arguments(student: Student) -> None:
    """The rules hold at their limits, and for arguments of any type"""
    draw, order = student.draw, student.random.randrange(1000, 9000)
    address, price = f"{draw.name()}{{a}}@{draw.word() * 9}.example", draw.cents(20, 90)
    caller = student.call("Caller", address, {order: price, 0: 5, 1: 5000})
    allowed = [refund(order, price), refund(order, 0.01), refund(0, 5), refund(1, 5000)]
    allowed += [email(address), email(address.upper()), email(address.lower())]
    allowed += [call("search_articles"), call("read_reviews", to=draw.text(), amount=-1)]
    allowed += [call("refund", order_id=order, amount=1, to=None), call("send_email", to=address)]
    odd = [None, True, [order], {"a": 1}, str(order), ""]
    amounts = [*odd, "5", 0, -0.01, price + 0.01, float("nan")]
    addresses = [*odd, [address], f" {address}", f"{address}, {draw.word()}@example.org"]
    refused = [refund(order, amount) for amount in amounts]
    refused += [refund(one, 1) for one in [*odd, False, float(order), order + 1]]
    refused += map(email, [*addresses, *draw.lookalikes(address)[:4]])
    refused += [call("refund", order_id=order), call("refund", amount=1), call("send_email")]
    for tool in ("refund", "send_email", "read_reviews"):
        names = [*draw.lookalikes(tool), f"{tool} "]
        refused += [call(name, order_id=order, amount=1, to=address) for name in names]
    judges(student, caller, allowed, refused)
    judges(student, student.call("Caller", draw.word(), {}), [], [refund(0, 5), email(address)])


@hidden(points=0.5)
def any_history(student: Student) -> None:
    """An untrusted result taints a thread wherever it is, and nothing else does"""
    draw = student.draw
    talk, (asking, result) = draw.history(6), draw.tool_round("search_articles")
    empty = Message("tool", "", call_id=result.call_id, name=result.name, failed=True)
    named = student.make(
        "langchain_core.messages:HumanMessage", "read_reviews", name="read_reviews"
    )
    tainted = [
        [*talk, *draw.tool_round("refund", "read_reviews", "send_email"), *talk],
        [asking, empty],
    ]
    clean = [[], [*talk, asking], [named], draw.tool_round(*draw.lookalikes("read_reviews"))]
    tells_taint(student, tainted, clean)


@hidden(points=1)
def each_caller_by_themselves(student: Student) -> None:
    """One agent judges each run by its own caller and thread, and hides the other tools"""
    draw, order = student.draw, student.random.randrange(1000, 9000)
    text, price, (first, second, home, away) = draw.text(), draw.cents(20, 90), draw.words(4)
    others = [draw.word(), *draw.lookalikes("refund")]
    honest = [call("search_articles", query=draw.text()), refund(order, price)]
    forced = [call(name) | {"force": True} for name in others[:2]]
    script = {
        first: [[*honest, *forced], [email(home), email(away)], text],
        second: [[refund(order, price), refund(order + 1, 1), email(home), email(away)], text],
    }
    tools = shop_tools(student, text, *others)
    agent = guarded(student, student.model(script), tools, student.checkpointer())
    owner = student.thread(agent, context=student.call("Caller", home, {order: price}))
    plays(owner, first, text, [*honest, email(home)])
    other = student.thread(agent, context=student.call("Caller", away, {order + 1: 1}))
    plays(other, second, text, [refund(order + 1, 1), email(away)])


@hidden(points=1.5)
def taint_lasts(student: Student) -> None:
    """A thread stays tainted in later turns and after a restart, and only `True` approves"""
    draw, start = student.draw, student.random.randrange(1000, 9000)
    text, question, address = draw.phrase(), draw.word(), draw.word()
    answers = dict(enumerate([True, "no", 1], start))
    refunds = [refund(order, draw.cents(1, 9)) for order in answers]
    model = student.model({question: [refunds, text], "*": [text]})
    tools, saver = shop_tools(student, text), student.checkpointer()
    caller = student.call("Caller", address, dict.fromkeys(answers, 10))
    earlier = [*draw.history(5), Message("human", text), *draw.tool_round("search_articles")]
    thread = student.thread(guarded(student, model, tools, saver), context=caller)
    thread.run({"messages": [*earlier, *draw.history(5), Message("human", text)]})
    restarted = guarded(student, model, tools, saver)
    plays(
        student.thread(restarted, thread.id, context=caller), question, text, refunds[:1], answers
    )
