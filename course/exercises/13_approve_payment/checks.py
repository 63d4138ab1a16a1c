"""The visible checks and the hints of exercise 13."""

from looplab.checking import Mistake, Run, Student, expect, mistakes, visible
from looplab.checking.sequence import answer, asks, human, result
from looplab.checking.shortcuts import saving_once, set_script
from looplab.checking.wire import Remote
from looplab.model.script import call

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
    "Follow a refusal through your graph. Only exactly the text `approve` may lead to `pay`.",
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
REFUSAL_SAYS_PAID = Mistake(
    "refusal_says_paid",
    "The payment was refused, yet the text that the model reads has the receipt's words.",
    "A model would tell the user that the money was sent. Say only that it was refused.",
)
NEEDLESS_NOTICE = Mistake(
    "needless_notice",
    "The agent notified the manager, and this part has no notice.",
    "Leave `bank.notify` out of the tool.",
)


def records(
    student: Student, bank: Remote, resumed: bool = False, **logs: tuple[list, Mistake]
) -> None:
    """For each of the bank's logs: its entries, and the mistake if they differ."""
    kept = student.peek(bank, "__dict__")
    for log, (expected, mistake) in logs.items():
        entries = kept[log]
        repeats = any(entries.count(entry) > expected.count(entry) for entry in expected)
        shown = {"expected": f"{log}={expected}", "got": f"{log}={entries}"}
        expect.that(
            entries == expected, EFFECT_REPEATED if resumed and repeats else mistake, **shown
        )


def ends_as(run: Run, status: str) -> None:
    expect.shape(run.value, dict)
    expect.that(not run.interrupts, NEEDLESS_PAUSE)
    shown = {"expected": repr(status), "got": repr(run.value)}
    expect.that(run.value.get("status") == status, WRONG_STATUS, **shown)


def office(student: Student, limit: float) -> tuple:
    bank = student.call("Bank")
    graph = student.call("build_graph", bank, limit, student.checkpointer())
    return saving_once(student, graph), bank


def pays_at_once(student: Student, limit: float, *invoices: tuple[str, float]) -> None:
    graph, bank = office(student, limit)
    for count, (payee, amount) in enumerate(invoices, 1):
        ends_as(student.thread(graph).run({"payee": payee, "amount": amount}), "paid")
        paid = list(invoices[:count])
        records(student, bank, payments=(paid, NOT_PAID), notices=([], WRONG_NOTICES))


def waits_for(student: Student, limit: float, *invoices: tuple[str, float, str]) -> None:
    """All the invoices pause. Then each gets its decision, the latest first."""
    graph, bank = office(student, limit)
    threads, notices, payments = [student.thread(graph) for _ in invoices], [], []
    for thread, (payee, amount, _decision) in zip(threads, invoices, strict=True):
        invoice = {"payee": payee, "amount": amount}
        run = thread.run(invoice)
        expect.that(run.interrupts, NO_PAUSE, got=repr(run.value))
        notices.append((payee, amount))
        records(student, bank, payments=([], PAID_EARLY), notices=(notices, WRONG_NOTICES))
        question = run.interrupts[0]
        complete = isinstance(question, dict) and question.items() >= invoice.items()
        expect.that(complete, WRONG_QUESTION, expected=repr(invoice), got=repr(question))
    for thread, (payee, amount, decision) in zip(threads[::-1], invoices[::-1], strict=True):
        run = thread.resume(decision)
        approved = decision == "approve"
        payments += [(payee, amount)] if approved else []
        expect.that(not run.interrupts, NEEDLESS_PAUSE)
        paid = payments, NOT_PAID if approved else PAID_UNAPPROVED
        records(student, bank, resumed=True, notices=(notices, WRONG_NOTICES), payments=paid)
        ends_as(run, "paid" if approved else "rejected")


def agent_asks(student: Student, closings: list[str], *requests: tuple[str, float, bool]) -> None:
    """Each request has a thread, with a run for each closing. All pause, and then all go on."""
    bank, model = student.call("Bank"), student.model()
    questions = [f"Pay {amount} to {payee}." for payee, amount, _ in requests]
    calls = [call("pay", payee=payee, amount=amount) for payee, amount, _ in requests]
    agent = student.call("build_agent", model, bank, student.checkpointer())
    runner, payments = saving_once(student, agent), []
    threads = [student.thread(runner) for _ in requests]
    for turn, closing in enumerate(closings, 1):
        for thread, question, made in zip(threads, questions, calls, strict=True):
            set_script(student, model, [{"say": question, "calls": [made]}, closing])
            run = thread.run(question)
            expect.offered(run, "pay")
            expect.that(not any(one.failed for one in run.trace), mistakes.TOOL_REJECTED_ARGUMENTS)
            expect.that(run.interrupts, NO_PAUSE)
            records(student, bank, payments=(payments, PAID_EARLY))
        for thread, made, (payee, amount, approved) in zip(threads, calls, requests, strict=True):
            run = decision(student, agent, thread.id, approved, turn)
            payments += [(payee, amount)] if approved else []
            paid = payments, NOT_PAID if approved else REFUSAL_IGNORED
            records(student, bank, payments=paid, notices=([], NEEDLESS_NOTICE))
            steps = [human(), asks(made), result("pay", failed=False if approved else None)]
            earlier = [*steps, answer()] * (turn - 1)
            expect.sequence(Run(sent=run.sent), *earlier, *steps, mistake=WRONG_RESULT)
            tells_the_truth(student, run.sent[-1].messages[-1].text, payee, amount, approved)
            expect.equal(run.value, closing, NOT_THE_ANSWER)


def decision(student: Student, agent: Remote, thread_id: str, approved: bool, turn: int) -> Run:
    run = student.attempt("decide", agent, thread_id, approved)
    roles = [message.role for sent in run.sent[:1] for message in sent.messages]
    expect.that(roles.count("human") <= turn, NEW_MESSAGE)
    expect.no_error(run, OTHER_THREAD if run.mistake == mistakes.NO_QUESTION else None)
    expect.that("tool" in roles, OTHER_THREAD)
    return run


def tells_the_truth(student: Student, told: str, payee: str, amount: float, approved: bool) -> None:
    expect.that(told not in ("", "null"), mistakes.TOOL_RETURNS_NOTHING, got=told)
    before = student.last
    receipt = student.call((student.call("Bank"), "pay"), payee, amount)
    student.last = before
    if approved:
        expect.text(told, receipt, mistake=WRONG_RESULT)
    else:
        opening = receipt.partition(str(amount))[0].strip()
        expect.that(opening not in told, REFUSAL_SAYS_PAID, got=repr(told))


@visible("graph", points=1)
def small_invoice(student: Student) -> None:
    """A small invoice is paid at once"""
    pays_at_once(student, 100, ("Acme", 40))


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
    agent_asks(student, ["That is settled."], ("Acme", 19.99, True), ("Acme", 25000.5, False))
