"""What a check can expect. Each function returns quietly or fails the check with evidence."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from looplab.checking import mistakes
from looplab.checking.diagnosis import history_fault, pairing_fault
from looplab.checking.mistakes import Failure, Mistake
from looplab.checking.sequence import Pattern, align, step
from looplab.checking.student import Run, Student
from looplab.checking.wording import Mention, mentions, spell
from looplab.i18n import N_, _
from looplab.trace import Message

EARLIER_MESSAGES = Mistake(
    "earlier_messages",
    N_("The run did not start from the question alone: the model was sent other messages too."),
    N_("Make a new list of messages on each call, with only the question in it."),
)

_ROOMY_LIMIT = 50
"""Steps. A check stops a run as a runaway before it takes so many."""
_CLEARLY_A_CUT = 20
"""Characters. A shorter text may be part of another by chance."""


def that(condition: object, mistake: Mistake, *, expected: str = "", got: str = "") -> None:
    if not condition:
        raise Failure(mistake, expected=expected, got=got)


def equal(got: Any, expected: Any, mistake: Mistake = mistakes.WRONG_VALUE) -> None:
    # True == 1 in Python, but not in a statement.
    if got != expected or isinstance(got, bool) != isinstance(expected, bool):
        raise Failure(_difference(got, expected, mistake), expected=repr(expected), got=repr(got))


def shape(got: Any, kind: type, *keys: str, mistake: Mistake = mistakes.UNEXPECTED_SHAPE) -> None:
    """A value of this type and, for a dictionary, with these keys. State it before you index."""
    if not (isinstance(got, kind) and all(key in got for key in keys)):  # type: ignore[operator]
        expected = f"{kind.__name__} ({', '.join(keys)})" if keys else kind.__name__
        raise Failure(_unless_none(got, mistake), expected=expected, got=repr(got))


def text(got: Any, *parts: Mention, mistake: Mistake = mistakes.WRONG_VALUE) -> None:
    """A string that mentions every part."""
    if not (isinstance(got, str) and got.strip() and all(mentions(got, part) for part in parts)):
        wanted = _("text with {text}").format(text=", ".join(map(spell, parts)))
        expected = wanted if parts else _("some text")
        raise Failure(_unless_none(got, mistake), expected=expected, got=repr(got))


def text_without(got: str, *parts: Mention, mistake: Mistake = mistakes.WRONG_VALUE) -> None:
    for part in parts:
        if mentions(got, part):
            expected = _("text without {text}").format(text=spell(part))
            raise Failure(mistake, expected=expected, got=repr(got))


def tool_table(
    student: Student,
    tool: str,
    cases: Sequence[tuple[Any, Mention | None, Mistake]],
    entries: Iterable[Mention] = (),
    stray: Mistake = mistakes.WRONG_VALUE,
) -> list[str]:
    """Each case is an input, what the tool's text must mention (None for any text), and why not.

    A text that mentions any other of `entries` fails with `stray`. Returns the texts.
    """
    texts, entries = [], list(entries)
    answers = student.use_tool_on(tool, [case[0] for case in cases])
    for (_input, wanted, mistake), got in zip(cases, answers, strict=True):
        text(got, *([] if wanted is None else [wanted]), mistake=mistake)
        text_without(got, *(entry for entry in entries if entry != wanted), mistake=stray)
        texts.append(got)
    return texts


def no_error(run: Run, mistake: Mistake | None = None) -> None:
    """An attempt raised nothing. `mistake` names the cause where the check knows it better."""
    if diagnosed := run.mistake:
        raise Failure(mistake or diagnosed, error=run.error)


def model_ran(run: Run) -> None:
    """The model that the check gave was called, on a history that a provider would take."""
    if not run.sent:
        # Nodes ran, so there was a run: it went through some other model.
        raise Failure(mistakes.MODEL_IGNORED if "model" in run.path else mistakes.NEVER_RAN)
    if fault := history_fault([sent.messages for sent in run.sent]):
        raise Failure(fault)


def question_sent(run: Run, question: str) -> None:
    model_ran(run)
    asked = [message.text for message in run.sent[0].messages if message.role == "human"]
    text(asked[-1] if asked else "", question, mistake=mistakes.OTHER_QUESTION)


def question_unchanged(run: Run, question: str, *, alone: bool = True) -> None:
    """The user's last message is exactly this or, if it need not be `alone`, holds exactly this."""
    model_ran(run)
    asked = [message.text for message in run.sent[0].messages if message.role == "human"]
    if alone or question not in asked[-1]:
        equal(asked[-1], question, mistakes.OTHER_QUESTION)


def model_calls(run: Run, most: int) -> None:
    wanted, made = (_("model calls: {count}").format(count=n) for n in (most, len(run.sent)))
    that(len(run.sent) <= most, mistakes.RAN_AGAIN, expected=wanted, got=made)


def ran_once(run: Run, question: str, replies: int) -> None:
    """The agent was run once on exactly this question, with room for a far longer run."""
    question_unchanged(run, question)
    model_calls(run, replies)
    limit = run.recursion_limit or _ROOMY_LIMIT
    that(limit >= _ROOMY_LIMIT, mistakes.LIMIT_OF_ITS_OWN, got=f"recursion_limit={limit}")


def started_afresh(run: Run) -> None:
    """The model's first request holds one message, apart from any system messages."""
    model_ran(run)
    opening = [str(message) for message in run.sent[0].messages if message.role != "system"]
    that(len(opening) == 1, EARLIER_MESSAGES, got="\n".join(opening))


def whole_history(run: Run, mistake: Mistake = mistakes.HISTORY_LOST) -> None:
    """Each of the run's replies was asked for with all the messages before it, unchanged."""
    history = [str(message) for message in run.trace if message.role != "system"]
    replies = [at for at, line in enumerate(history) if line.startswith("AIMessage")]
    for sent, at in zip(reversed(run.sent), reversed(replies), strict=False):
        shown = [str(message) for message in sent.messages if message.role != "system"]
        that(shown == history[:at], mistake, expected="\n".join(history[:at]), got="\n".join(shown))


def offered(run: Run, *tools: str) -> None:
    """The model was offered at least these tools."""
    model_ran(run)
    bound = run.sent[0].tools
    that(
        set(tools) <= set(bound),
        mistakes.TOOL_NOT_PASSED,
        expected=", ".join(tools),
        got=", ".join(bound) or _("no tools"),
    )


def paired(run: Run) -> None:
    """Every tool call has one result, under its own id."""
    if fault := pairing_fault(run.trace):
        raise Failure(fault)


def ended(
    run: Run, how: Literal["answer", "tool", "paused"], mistake: Mistake = mistakes.WRONG_ENDING
) -> None:
    endings = {
        "answer": _("an answer from the model"),
        "tool": _("a tool's result"),
        "paused": _("a pause"),
        "other": _("no answer"),
    }
    last = run.trace[-1] if run.trace else Message("human")
    answered = last.role == "ai" and not last.calls
    finish = "tool" if last.role == "tool" else "answer" if answered else "other"
    actual = "paused" if run.interrupts else finish
    that(actual == how, mistake, expected=endings[how], got=endings[actual])


def sequence(run: Run, *patterns: Pattern, mistake: Mistake = mistakes.WRONG_SEQUENCE) -> None:
    """The run's messages match the patterns one for one, and the model really saw them."""
    model_ran(run)
    pairs = align(patterns, run.trace)
    steps = tuple(step(*pair) for pair in pairs)
    for (pattern, message), row in zip(pairs, steps, strict=True):
        if not row.matches:
            raise Failure(_cause(run, pattern, message) or mistake, steps=steps)
    if not run.interrupts:
        paired(run)
    seen = {message.call_id for sent in run.sent for message in sent.messages}
    last_reply = max((i for i, message in enumerate(run.trace) if message.role == "ai"), default=0)
    that(
        all(message.call_id in seen for message in run.trace[:last_reply]),
        mistakes.HISTORY_LOST,
    )


def _cause(run: Run, pattern: Pattern | None, message: Message | None) -> Mistake | None:
    """A general explanation of the first difference, where there is one."""
    if pattern and not set(pattern.tools) <= {name for sent in run.sent for name in sent.tools}:
        return mistakes.TOOL_NOT_PASSED
    if pattern and message and pattern.role == message.role == "tool":
        if message.text in ("null", "None"):
            return mistakes.TOOL_RETURNS_NOTHING
        return mistakes.TOOL_REJECTED_ARGUMENTS if message.failed else None
    roles = {message.role for message in run.trace}
    if pattern and pattern.role == "human" and "human" not in roles:
        return mistakes.HISTORY_LOST
    return mistakes.BARE_MESSAGE if run.path and "ai" not in roles else None


def _difference(got: Any, expected: Any, mistake: Mistake) -> Mistake:
    """A cause that the two values show by themselves, or else the check's own."""
    if isinstance(expected, str) and isinstance(got, Message) and got.text == expected:
        return mistakes.MESSAGE_FOR_TEXT
    if isinstance(expected, str) and isinstance(got, str):
        kept, whole = (" ".join(one.lower().split()) for one in (got, expected))
        if kept == whole or (len(kept) > _CLEARLY_A_CUT and kept.rstrip(".…") in whole):
            return mistakes.TEXT_ALTERED
    return _unless_none(got, mistake)


def _unless_none(got: Any, mistake: Mistake) -> Mistake:
    return mistakes.RETURNS_NOTHING if got is None else mistake
