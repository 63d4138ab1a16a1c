"""What a check can expect. Each function returns quietly or fails the check with evidence."""

from typing import Any, Literal

from looplab.checking import mistakes
from looplab.checking.diagnosis import history_fault, pairing_fault
from looplab.checking.mistakes import Failure, Mistake
from looplab.checking.sequence import Pattern, align, step
from looplab.checking.student import Run
from looplab.checking.wording import Mention, mentions, spell
from looplab.i18n import _
from looplab.trace import Message


def that(condition: object, mistake: Mistake, *, expected: str = "", got: str = "") -> None:
    if not condition:
        raise Failure(mistake, expected=expected, got=got)


def equal(got: Any, expected: Any, mistake: Mistake = mistakes.WRONG_VALUE) -> None:
    # True == 1 in Python, but not in a statement.
    if got != expected or isinstance(got, bool) != isinstance(expected, bool):
        raise Failure(_unless_none(got, mistake), expected=repr(expected), got=repr(got))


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


def _unless_none(got: Any, mistake: Mistake) -> Mistake:
    return mistakes.RETURNS_NOTHING if got is None else mistake
