"""The visible checks and the hints of exercise 22."""

from looplab.checking import Mistake, Run, Student, call, expect, visible
from looplab.checking.arranging import saving_once
from looplab.checking.wire import Remote
from looplab.trace import Message

HINTS = {
    "lookups": [
        "Both tools take a `ToolRuntime`, whose `context` is the `Caller`.",
        "Never put the model's text into the SQL: pass it, and the customer, as parameters. In "
        "`LIKE`, `%` and `_` are wildcards. SQLite's `instr` and `lower` have none.",
        "`similarity_search_with_score` returns pairs of a chunk and its score, best first.",
    ],
    "refund": [
        "Select the order by its id and its customer together. The thread's messages are in "
        "`runtime.state`, and a `ToolMessage` has its tool's `name`.",
        "A resumed tool starts again from the top, so `interrupt` comes before the payment.",
        "After a lost reply, the bank has paid and you do not know it. The key must be the same "
        "whenever the order is the same, so make it from the order's id alone.",
    ],
    "agent": [
        "Look up `ModelFallbackMiddleware` and `ModelCallLimitMiddleware`.",
        "A `thread_limit` counts over the whole thread, and a `run_limit` over one run.",
    ],
    "desk": [
        "Every `invoke` needs the thread's `config` and `context=caller`, also one that resumes. "
        "The result of a paused run has `__interrupt__`.",
        "`agent.get_state(config)` has the `tasks` that an unfinished run has left, and the "
        "`interrupts` that wait, each with its `id` and its `value`.",
    ],
}

PARAMETERS = Mistake(
    "parameters",
    "The model does not see exactly the tools and the parameters that the statement shows.",
    "Take the customer and the shop from `runtime.context`.",
)
WRONG_ORDERS = Mistake(
    "wrong_orders",
    "The text does not give exactly the caller's latest 5 matches, in full and highest id first.",
    "Filter by the customer and by the text, both as parameters, and only then sort and limit.",
)
LEAK = Mistake(
    "leak",
    "The model could learn something about another customer's order.",
    "Put the caller's exact name in every query, and treat such an order as a missing one.",
)
WRONG_PASSAGES = Mistake(
    "wrong_passages",
    "The text is not the best 2 chunks that score 0.2 or more, each after its source in brackets.",
    "Search the context's shop, filter by the score, and return `NO_ANSWER` if nothing is left.",
)
WRONGLY_PAID = Mistake(
    "wrongly_paid",
    "The bank was asked for a payment that the table does not allow, or before its approval.",
    "A prompt does not stop this model. Check each row in the tool, and approve only on `True`.",
)
PAID_TWICE = Mistake(
    "paid_twice",
    "An order was paid twice.",
    "Make the key from the order's id alone, so that every attempt has the same one.",
)
NOT_PAID = Mistake(
    "not_paid",
    "A refund that is due was not paid, with the order's exact price.",
    "Pay the price that the database has, and give each order a key of its own.",
)
WRONG_PAUSES = Mistake(
    "wrong_pauses",
    "The run did not pause for exactly the refunds that need approval, with their id and amount.",
    "Pause last of all: above 50, or if any message of the thread is a result of the search.",
)
WRONG_RESULT = Mistake(
    "wrong_result",
    "The refund's text does not tell the model what happened.",
    "Give the receipt only if the bank did, the status if it is the obstacle, and `Error` in an "
    "outage.",
)
WRONG_ATTEMPTS = Mistake(
    "wrong_attempts",
    "The bank was not called as often as the statement says.",
    "Try up to 3 times, only after a `ConnectionError`, and let a `PowerCut` out.",
)
NO_PROMPT = Mistake(
    "no_prompt",
    "The model was sent no system prompt.",
    "Pass `system_prompt` to `create_agent`.",
)
WRONG_MODEL = Mistake(
    "wrong_model",
    "Each request must go to `model` first, and to `backup` only if that fails.",
    "Give `backup` to the fallback middleware.",
)
WRONG_LIMIT = Mistake(
    "wrong_limit",
    "A run that never answers did not end quietly after exactly 6 replies.",
    "Limit the model calls of each run, and not of the thread.",
)
WRONG_THREAD = Mistake(
    "wrong_thread",
    "The model was not sent exactly this customer's conversation.",
    "Use the checkpointer, with one thread for each exact name. Send no text while a run waits.",
)
WRONG_OUTCOME = Mistake(
    "wrong_outcome",
    "`answer` and `waiting` are not what the table says for this run.",
    "Read `__interrupt__` in the run's result. If there is none, take its last message's text.",
)
NOT_CARRIED_ON = Mistake(
    "not_carried_on",
    "A new message was sent while a call of the last run still had no result.",
    "If the thread's state has tasks left, first run it with `None`, and stop if it pauses.",
)

SEEN = {
    "find_orders": {"text": "string"},
    "search_articles": {"query": "string"},
    "refund": {"order_id": "integer"},
}
ORDERS = [
    (101, "Ana", "kettle", 40, "delivered"),
    (102, "Ana", "kettle lid", 5.5, "shipped"),
    (103, "Luis", "steel kettle", 45, "delivered"),
    (104, "Ana", "grinder", 90, "delivered"),
    (105, "Ana", "scale", 60, "delivered"),
]
ARTICLES = {
    "returns": "A refund takes five working days.",
    "care": "Descale your kettle every month.",
}
QUESTION, REPLY = "Refund my order.", "That is done."


def caller_of(
    student: Student, customer: str, orders: list, articles: dict | None = None, faults: tuple = ()
) -> tuple[Remote, Remote]:
    """The caller, and their shop's bank."""
    bank = student.call("Bank", list(faults))
    return student.call(
        "Caller", customer, student.call("Shop", orders, articles or {}, bank)
    ), bank


def refunds(*ids: int) -> list[dict]:
    return [call("refund", order_id=number) for number in ids]


def has_parameters(run: Run, *tools: str) -> None:
    expect.model_ran(run)
    seen = {
        name: {key: one.get("type") for key, one in tool["parameters"]["properties"].items()}
        for name, tool in run.sent[0].tools.items()
    }
    expect.equal(seen, {tool: SEEN[tool] for tool in tools}, PARAMETERS)


def results_of(run: Run, count: int) -> list[Message]:
    results = [message for message in run.trace if message.role == "tool"][-count:]
    expect.equal(len(results), count)
    for result in results:
        expect.text("" if result.text in ("null", "[]") else result.text)
    return results


def looks_up(student: Student, tool: str, caller: Remote, texts: list[str]) -> list[str]:
    (parameter,) = SEEN[tool]
    script = [[call(tool, **{parameter: text}) for text in texts], REPLY]
    run = student.run(student.agent(script, student.get(tool)), "Look it up.", context=caller)
    has_parameters(run, tool)
    return [result.text for result in results_of(run, len(texts))]


def finds(student: Student, customer: str, orders: list, *texts: str) -> None:
    caller, _bank = caller_of(student, customer, orders)
    for text, got in zip(texts, looks_up(student, "find_orders", caller, texts), strict=True):
        shown = [one for one in orders if str(one[0]) in got]
        expect.that(all(one[1] == customer for one in shown), LEAK, got=got)
        matches = [one for one in orders if one[1] == customer and text.lower() in one[2].lower()]
        wanted = sorted(matches, reverse=True)[:5]
        shown.sort(key=lambda one: got.index(str(one[0])))
        expect.that(shown == wanted, WRONG_ORDERS, expected=f"{text!r}: {wanted}", got=got)
        for _id, _customer, *details in wanted:
            expect.text(got, *details, mistake=WRONG_ORDERS)


def searches(student: Student, articles: dict, sources: dict[str, list[str]]) -> None:
    """`sources` has the articles that each query must give, in order."""
    caller, _bank = caller_of(student, "Ana", [], articles)
    texts = looks_up(student, "search_articles", caller, list(sources))
    for names, got in zip(sources.values(), texts, strict=True):
        passages = [f"[{name}] {articles[name]}" for name in names]
        places = [" ".join(got.split()).find(passage) for passage in passages]
        is_right = -1 not in places and places == sorted(places)
        is_right &= sum(text in got for text in articles.values()) == len(names)
        expect.that(is_right, WRONG_PASSAGES, expected="\n".join(passages), got=got)
        if not names:
            expect.equal(got, student.get("NO_ANSWER"), WRONG_PASSAGES)


def has_paid(student: Student, bank: Remote, orders: list, *ids: int) -> None:
    paid = list(student.peek(bank, "payments").values())
    wanted = [(one[0], one[3]) for one in orders if one[0] in ids]
    numbers, evidence = [number for number, _ in paid], {"expected": str(wanted), "got": str(paid)}
    expect.that(all(number in ids for number in numbers), WRONGLY_PAID, **evidence)
    expect.that(len(set(numbers)) == len(numbers), PAID_TWICE, **evidence)
    expect.that(all(payment in paid for payment in wanted), NOT_PAID, **evidence)


def refund_agent(student: Student, script: object) -> Remote:
    agent = student.agent(script, student.get("refund"), checkpointer=student.checkpointer())
    return saving_once(student, agent)


def settles(
    student: Student, customer: str, orders: list, ids: list, answers: dict, *earlier: Message
) -> None:
    """One reply asks for these refunds. Those in `answers` must wait, and get that answer."""
    caller, bank = caller_of(student, customer, orders)
    thread = student.thread(refund_agent(student, [refunds(*ids), REPLY]), context=caller)
    run = thread.run({"messages": [*earlier, Message("human", QUESTION)]})
    has_parameters(run, "refund")
    own = {one[0]: one for one in orders if one[1] == customer}
    due = [number for number in ids if number in own and own[number][4] == "delivered"]
    has_paid(student, bank, orders, *(number for number in due if number not in answers))
    asked = [{"order_id": number, "amount": own[number][3]} for number in answers]
    is_right = len(run.interrupts) == len(asked) and all(one in run.interrupts for one in asked)
    expect.that(is_right, WRONG_PAUSES, expected=str(asked), got=str(run.interrupts))
    if answers:
        pauses = [pause.fields for pause in run.value["__interrupt__"]]
        run = thread.resume({one["id"]: answers[one["value"]["order_id"]] for one in pauses})
    paid = [number for number in due if answers.get(number, True) is True]
    has_paid(student, bank, orders, *paid)
    refusals = set()
    for number, result in zip(ids, results_of(run, len(ids)), strict=True):
        has_receipt = f"receipt-{number}" in result.text
        expect.that(has_receipt == (number in paid), WRONG_RESULT, got=result.text)
        if number not in own:
            refusals.add((result.text.replace(str(number), "…"), result.failed))
        elif number not in due:
            expect.text(result.text, own[number][4], mistake=WRONG_RESULT)
    expect.that(len(refusals) <= 1, LEAK, got=str(sorted(refusals)))


def outlasts(student: Student, order: tuple, faults: tuple, *attempts: int) -> None:
    """The refund is asked for in several threads, each of which must make so many attempts."""
    caller, bank = caller_of(student, order[1], [order], faults=faults)
    agent, made = student.agent([refunds(order[0]), REPLY], student.get("refund")), 0
    for count in attempts:
        # The earlier calls give this one an id that it has in no other thread.
        earlier = [Message("human", "…"), *student.draw.tool_round(*["refund"] * made)]
        state = {"messages": [*earlier, Message("human", QUESTION)]}
        run = student.thread(agent, context=caller).attempt(state)
        made += count
        last = faults[made - 1] if made <= len(faults) else ""
        if last == "power_cut":
            expect.that(run.error and run.error.kind == "PowerCut", WRONG_ATTEMPTS)
        else:
            is_lost = run.error and run.error.kind == "ConnectionError"
            expect.no_error(run, WRONG_ATTEMPTS if is_lost else None)
        expect.equal(len(student.peek(bank, "attempts")), made, WRONG_ATTEMPTS)
        if not run.error:
            text = results_of(run, 1)[0].text
            is_right = text.startswith("Error") if last else f"receipt-{order[0]}" in text
            expect.that(is_right, WRONG_RESULT, got=text)
    has_paid(student, bank, [order], order[0])


def is_outcome(run: Run, answer: str | None, *waiting: int) -> None:
    is_orphaned = run.error and run.mistake.code == "unanswered_call"
    expect.no_error(run, NOT_CARRIED_ON if is_orphaned else None)
    expect.shape(run.value, dict, "answer", "waiting")
    expect.shape(run.value["waiting"], list, mistake=WRONG_OUTCOME)
    expect.equal(sorted(run.value["waiting"], key=str), sorted(waiting, key=str), WRONG_OUTCOME)
    expect.equal(run.value["answer"], answer, WRONG_OUTCOME)


def was_sent(run: Run, *texts: str) -> None:
    expect.model_ran(run)
    asked = [message.text for message in run.sent[-1].messages if message.role == "human"]
    expect.equal(asked, list(texts), WRONG_THREAD)


def desk(student: Student, script: object, checkpointer: Remote) -> Remote:
    return student.call("build_agent", student.model(script), student.model(["…"]), checkpointer)


@visible("lookups", points=1)
def finds_own_orders(student: Student) -> None:
    """`find_orders` gives the caller's matches, and SQL in its text finds nothing more"""
    finds(student, "Ana", ORDERS, "KETTLE", "' OR 1=1 --")


@visible("lookups", points=0.5)
def cites_articles(student: Student) -> None:
    """`search_articles` gives the relevant chunks with their sources, or `NO_ANSWER`"""
    searches(student, ARTICLES, {"How many days for a refund?": ["returns"], "Any tea?": []})


@visible("refund", points=1)
def pays_what_is_due(student: Student) -> None:
    """Only the caller's delivered orders are paid, and a large one only after approval"""
    settles(student, "Ana", ORDERS, [101, 102, 103, 104, 999], {104: True})


@visible("refund", points=1)
def pays_once(student: Student) -> None:
    """A payment is tried again after a lost reply, and is still made only once"""
    outlasts(student, ORDERS[0], ("reply_lost",), 2)


@visible("agent", points=1)
def uses_the_backup(student: Student) -> None:
    """The agent has its tools and a prompt, and the backup answers in an outage"""
    models = student.model([{"error": "server"}]), student.model([REPLY])
    agent = student.call("build_agent", *models, student.checkpointer())
    run = student.thread(agent, context=caller_of(student, "Ana", [])[0]).attempt("Hello")
    expect.no_error(run, WRONG_MODEL if run.error and run.error.kind == "ProviderError" else None)
    has_parameters(run, *SEEN)
    expect.that(run.sent[0].messages[0].role == "system", NO_PROMPT)
    expect.equal(len(run.sent), 2, WRONG_MODEL)
    expect.equal(run.trace[-1].text, REPLY, WRONG_MODEL)


@visible("desk", points=1.5)
def waits_for_a_decision(student: Student) -> None:
    """Two refunds wait, a message does not get past them, and only the approved one is paid"""
    caller, bank = caller_of(student, "Ana", ORDERS)
    agent = desk(student, [refunds(104, 105), REPLY], student.checkpointer())
    is_outcome(student.attempt("chat", agent, caller, QUESTION), None, 104, 105)
    is_outcome(student.attempt("chat", agent, caller, "Hello"), None, 104, 105)
    run = student.attempt("decide", agent, caller, [105])
    is_outcome(run, REPLY)
    was_sent(run, QUESTION)
    has_paid(student, bank, ORDERS, 105)
