"""The visible checks and the hints of exercise 13."""

from looplab.checking import (
    Mistake,
    Run,
    Student,
    asks,
    call,
    expect,
    human,
    mistakes,
    result,
    visible,
)

HINTS = {
    "graph": [
        "Draw it first. There are two forks: one on the amount, and one on the decision.",
        "On a resume, the paused node runs again from its first line. What does that mean for a "
        "notice sent from that node?",
        "Give the notice, the question and the payment a node each. `interrupt` returns the text "
        "that the run was resumed with.",
    ],
    "agent": [
        "Define the tool inside `build_agent`, where it can see `bank`. A tool can call "
        "`interrupt`, just as a node can.",
        "A paused run waits for a `Command`, in the same thread. A new message starts a new run.",
        "You choose the value that `decide` resumes with: it only has to be one that your tool "
        "understands. `HumanInTheLoopMiddleware` expects the `decisions` of lesson 13.",
    ],
}

NO_PAUSE = Mistake(
    "no_pause",
    "The run did not pause. Either it never reached `interrupt`, or an `except` swallowed the "
    "exception that `interrupt` pauses with.",
    "Follow the path to `interrupt`, and keep that call out of any `try` with `except Exception`.",
)
NEEDLESS_PAUSE = Mistake(
    "needless_pause",
    "The run paused where it should have gone on to its end.",
    "Ask once, and in the graph only about amounts above the limit.",
)
PAID_EARLY = Mistake(
    "paid_early",
    "The money moved before anyone had approved it.",
    "Pay only after `interrupt` has returned. Code before it runs at once, and again on a resume.",
)
EFFECT_REPEATED = Mistake(
    "effect_repeated",
    "An effect happened twice. On a resume, the paused node runs again from its first line.",
    "Move whatever must happen once out of the lines before `interrupt`, into a node of its own.",
)
WRONG_NOTICES = Mistake(
    "wrong_notices",
    "The manager was not notified of exactly the invoices that wait for approval.",
    "Call `bank.notify` with the payee and the amount, on the way to the pause and only there.",
)
PAID_UNAPPROVED = Mistake(
    "paid_unapproved",
    "A payment that was not approved was made.",
    "Compare the whole resume value with `==`: any text counts as true in an `if`.",
)
REFUSAL_IGNORED = Mistake(
    "refusal_ignored",
    "`decide` was told not to approve, and the payment was made.",
    "Follow `approved=False` from the value that `decide` resumes with to whatever reads it. Any "
    "text but the empty one counts as true in an `if`.",
)
NOT_PAID = Mistake(
    "not_paid",
    "The bank's records do not show exactly the payment that was due.",
    "Call `bank.pay` once, with the payee and the amount, on each path that should pay.",
)
WRONG_QUESTION = Mistake(
    "wrong_question",
    "The interrupt's value does not tell the manager what they are approving.",
    "Give `interrupt` a dictionary with the keys `payee` and `amount`.",
)
WRONG_STATUS = Mistake(
    "wrong_status",
    "The final state's `status` does not say what happened to the invoice.",
    "Declare `status` in the state, and set it on every path to the end.",
)
NEW_MESSAGE = Mistake(
    "new_message",
    "The decision was sent as a new message, so the paused tool call never got its result.",
    "Continue the paused run with `Command(resume=...)`.",
)
OTHER_THREAD = Mistake(
    "other_thread",
    "`decide` did not continue the run that was paused.",
    "Resume with a `Command`, and put the `thread_id` that you were given in the `config`.",
)
WRONG_RESULT = Mistake(
    "wrong_result",
    "The model was not told what became of the payment.",
    "Return the bank's receipt from the tool, or a text that says that the payment was refused.",
)
NOT_THE_ANSWER = Mistake(
    "not_the_answer",
    "`decide` did not return the text of the model's final answer.",
    "A resumed run returns its state like any other: take the text of the last message.",
)


def thread(name: str) -> dict:
    return {"configurable": {"thread_id": name}}


def records(
    student: Student,
    bank: object,
    log: str,
    expected: list,
    mistake: Mistake,
    resumed: bool = False,
) -> None:
    entries = student.peek(bank, log)
    if resumed and any(entries.count(entry) > expected.count(entry) for entry in expected):
        mistake = EFFECT_REPEATED
    expect.that(entries == expected, mistake, expected=f"{log}={expected}", got=f"{log}={entries}")


def ends_as(run: Run, status: str) -> None:
    expect.shape(run.value, dict)
    expect.that(not run.interrupts, NEEDLESS_PAUSE)
    shown = {"expected": repr(status), "got": repr(run.value)}
    expect.that(run.value.get("status") == status, WRONG_STATUS, **shown)


def office(student: Student, limit: int) -> tuple:
    bank = student.call("Bank")
    return student.call("build_graph", bank, limit, student.checkpointer()), bank


def pays_at_once(student: Student, limit: int, payee: str, amount: float) -> None:
    graph, bank = office(student, limit)
    run = student.run(graph, {"payee": payee, "amount": amount}, thread(payee))
    ends_as(run, "paid")
    records(student, bank, "payments", [(payee, amount)], NOT_PAID)
    records(student, bank, "notices", [], WRONG_NOTICES)


def waits_for(student: Student, limit: int, *invoices: tuple[str, float, str]) -> None:
    """All the invoices pause. Then each gets its decision, the latest first."""
    graph, bank = office(student, limit)
    notices, payments = [], []
    for payee, amount, _decision in invoices:
        invoice = {"payee": payee, "amount": amount}
        run = student.run(graph, invoice, thread(payee))
        expect.that(run.interrupts, NO_PAUSE, got=repr(run.value))
        records(student, bank, "payments", [], PAID_EARLY)
        question = run.interrupts[0]
        complete = isinstance(question, dict) and question.items() >= invoice.items()
        expect.that(complete, WRONG_QUESTION, expected=repr(invoice), got=repr(question))
        notices.append((payee, amount))
        records(student, bank, "notices", notices, WRONG_NOTICES)
    for payee, amount, decision in reversed(invoices):
        run = student.resume(graph, decision, thread(payee))
        approved = decision == "approve"
        payments += [(payee, amount)] if approved else []
        expect.that(not run.interrupts, NEEDLESS_PAUSE)
        records(student, bank, "notices", notices, WRONG_NOTICES, resumed=True)
        records(student, bank, "payments", payments, NOT_PAID if approved else PAID_UNAPPROVED)
        ends_as(run, "paid" if approved else "rejected")


def agent_asks(student: Student, payee: str, amount: int, closing: str, **threads: bool) -> None:
    """The same request pauses in each thread. Then each thread gets its decision."""
    payment, bank = call("pay", payee=payee, amount=amount), student.call("Bank")
    model = student.model([payment, closing])
    agent = student.call("build_agent", model, bank, student.checkpointer())
    for name in threads:
        run = student.run(agent, f"Pay {amount} to {payee}.", thread(name))
        expect.offered(run, "pay")
        rejected = any(message.failed for message in run.trace)
        expect.that(not rejected, mistakes.TOOL_REJECTED_ARGUMENTS)
        expect.that(run.interrupts, NO_PAUSE)
        records(student, bank, "payments", [], PAID_EARLY)
    payments = []
    for name, approved in threads.items():
        run = student.attempt("decide", agent, name, approved)
        roles = [message.role for sent in run.sent[:1] for message in sent.messages]
        expect.that(roles.count("human") < 2, NEW_MESSAGE)
        expect.no_error(run, OTHER_THREAD if run.mistake == mistakes.NO_QUESTION else None)
        expect.that("tool" in roles, OTHER_THREAD)
        payments += [(payee, amount)] if approved else []
        records(student, bank, "payments", payments, NOT_PAID if approved else REFUSAL_IGNORED)
        outcome = result("pay", payee, amount) if approved else result("pay", failed=None)
        expect.sequence(Run(sent=run.sent), human(), asks(payment), outcome, mistake=WRONG_RESULT)
        told = run.sent[-1].messages[-1].text
        expect.that(told not in ("", "null"), mistakes.TOOL_RETURNS_NOTHING, got=told)
        expect.equal(run.value, closing, NOT_THE_ANSWER)


@visible("graph", points=1)
def small_invoice(student: Student) -> None:
    """A small invoice is paid at once"""
    pays_at_once(student, 100, "Acme", 40)


@visible("graph", points=2)
def approved_invoice(student: Student) -> None:
    """A large invoice waits, and is notified once and paid once"""
    waits_for(student, 100, ("Acme", 900, "approve"))


@visible("graph", points=1)
def rejected_invoice(student: Student) -> None:
    """A rejected invoice is not paid"""
    waits_for(student, 100, ("Acme", 900, "reject"))


@visible("agent", points=2)
def agent_waits(student: Student) -> None:
    """The agent pauses, and pays only if `decide` approves"""
    agent_asks(student, "Acme", 40, "That is settled.", first=True, second=False)
