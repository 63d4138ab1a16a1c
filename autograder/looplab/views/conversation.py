"""A run's messages, with each tool result under the call that it answers."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from textwrap import indent
from typing import Any

from markupsafe import Markup

from looplab.host import is_grading
from looplab.i18n import _, ngettext
from looplab.trace import Message, ToolCall, Trace, calls_in, items_of, trace_of
from looplab.views.markup import clip, prose, tag, view
from looplab.views.present import bundle_of, present

Numbered = tuple[int, Message]
Inner = Mapping[int, tuple[Trace, "Inner"]]
"""By the index of a tool's result, the run of the sub-agent that it came from."""

_LABEL_WIDTH = 19


@dataclass
class _Turn:
    """A message and, if it calls tools, their results by the position of the call."""

    index: int
    message: Message
    round: int = 0
    results: dict[int, Numbered] = field(default_factory=dict)

    def take(self, index: int, result: Message) -> bool:
        for position, call in enumerate(self.message.calls):
            if call.id == result.call_id and position not in self.results:
                self.results[position] = (index, result)
                return True
        return False


def show(result_or_messages: Any) -> None:
    """Draw an agent's result, a list of messages, or one message."""
    if is_grading():
        return
    if inspect.iscoroutine(result_or_messages):
        result_or_messages.close()
        raise TypeError(_("This run has not started. Write `await` before `ainvoke`."))
    try:
        trace, inner = _with_inner(result_or_messages)
    except (NotImplementedError, ValueError) as error:
        problem = _("show() draws an agent's result or a list of messages, and this {kind} is not.")
        raise TypeError(problem.format(kind=type(result_or_messages).__name__)) from error
    text, html = trace_text(trace, inner), trace_html(trace, inner)
    if isinstance(result_or_messages, Mapping) and result_or_messages.get("__interrupt__"):
        pause = _("The run waits for an answer. `Command(resume=...)` continues it.")
        text = f"{text}\n‖ {pause}"
        html = trace_html(trace, inner, partial=True)
        html += view("trace", tag("div", "", "‖ ", prose(pause)))
    present(bundle_of(text, html))


def _with_inner(source: Any) -> tuple[Trace, Inner]:
    """A tool can keep its sub-agent's result, or its messages, as the `artifact` of its own."""
    inner = {}
    for index, message in enumerate(items_of(source)):
        kept = items_of(getattr(message, "artifact", None))
        if kept and all(hasattr(item, "content_blocks") for item in kept):
            inner[index] = _with_inner(kept)
    return trace_of(source), inner


def trace_text(trace: Trace, inner: Inner | None = None) -> str:
    lines = []
    for turn in _turns(trace):
        message = turn.message
        said = _hanging(f"[{turn.index}] {message.class_name}", message.text)
        if not message.calls:
            lines.append(f"{said}  ✗ " + _("answers no call") if message.role == "tool" else said)
            continue
        lines.append(said if message.text else said + _round_title(turn))
        for position, call in enumerate(message.calls):
            lines.append(_hanging("", f"→ {call}"))
            if position not in turn.results:
                lines.append(_hanging("", "  " + _("No result answers this call.")))
                continue
            index, result = turn.results[position]
            if inner and index in inner:
                run = f"{_inner_title(call)}\n{trace_text(*inner[index])}"
                lines.append(indent(run, " " * _LABEL_WIDTH + "│ "))
            mark = "✗ " + _("error") + ": " if result.failed else "← "
            lines.append(_hanging(f"[{index}] {result.class_name}", mark + result.text))
    return "\n".join([*lines, _totals(trace)])


def trace_html(trace: Trace, inner: Inner | None = None, *, partial: bool = False) -> Markup:
    """A `partial` trace is of a run that goes on: it has no totals, and a call may be waiting."""
    turns = tag("ul", "", (_turn_html(turn, inner or {}, partial) for turn in _turns(trace)))
    return view("trace", turns, None if partial else tag("p", "dim", _totals(trace)))


def excerpt_html(messages: Trace) -> Markup:
    """Messages out of their conversation, so with no numbers, rounds or pairing."""
    items = (
        tag(
            "li",
            "bad" if message.failed else message.role,
            _message_html(None, message),
            map(_call_html, message.calls),
        )
        for message in messages
    )
    return view("trace", tag("ul", "", items))


def _turns(trace: Trace) -> list[_Turn]:
    turns: list[_Turn] = []
    asking: _Turn | None = None
    rounds = 0
    for index, message in enumerate(trace):
        if message.role == "tool" and asking and asking.take(index, message):
            continue
        rounds += bool(message.calls)
        turns.append(_Turn(index, message, rounds))
        if message.role != "tool":
            asking = turns[-1]
    return turns


def _hanging(label: str, text: str, width: int = _LABEL_WIDTH) -> str:
    first, newline, rest = clip(text).partition("\n")
    return f"{label:<{width - 1}} {first}{newline}{indent(rest, ' ' * width)}"


def _round_title(turn: _Turn) -> str:
    count = len(turn.message.calls)
    title = ngettext(
        "Round {round}: {count} tool call", "Round {round}: {count} tool calls in parallel", count
    )
    return title.format(round=turn.round, count=count)


def _inner_title(call: ToolCall) -> str:
    return _("Inside {tool}, which the outer model does not see").format(tool=call.name)


def count_messages(count: int) -> str:
    return ngettext("{count} message", "{count} messages", count).format(count=count)


def _totals(trace: Trace) -> str:
    rounds = sum(bool(message.calls) for message in trace)
    calls = len(calls_in(trace))
    errors = sum(message.failed for message in trace)
    tokens = sum(message.input_tokens + message.output_tokens for message in trace)
    counts = [
        (rounds, ngettext("{count} round", "{count} rounds", rounds)),
        (calls, ngettext("{count} tool call", "{count} tool calls", calls)),
        (errors, ngettext("{count} error", "{count} errors", errors)),
        (tokens, ngettext("{count} token", "{count} tokens", tokens)),
    ]
    shown = (wording.format(count=count) for count, wording in counts if count)
    return " · ".join([count_messages(len(trace)), *shown])


def _turn_html(turn: _Turn, inner: Inner, partial: bool) -> Markup:
    message = turn.message
    stray = message.role == "tool"
    notes = [
        _round_title(turn) if message.calls else "",
        "✗ " + _("answers no call") if stray else "",
    ]
    exchanges = [
        _exchange_html(call, turn.results.get(position), inner, partial)
        for position, call in enumerate(message.calls)
    ]
    return tag(
        "li",
        "bad" if message.failed or stray else message.role,
        _message_html(turn.index, message, *notes),
        tag("ol", "", exchanges) if exchanges else None,
    )


def _exchange_html(call: ToolCall, answer: Numbered | None, inner: Inner, partial: bool) -> Markup:
    if answer:
        index, result = answer
        run = None
        if index in inner:
            title = tag("summary", "", _inner_title(call))
            run = tag("details", "", title, trace_html(*inner[index]), open="")
        reply = tag("div", "bad" if result.failed else "tool", _message_html(index, result), run)
    else:
        reply = tag(
            "div", "dim", _("No result yet.") if partial else _("No result answers this call.")
        )
    return tag("li", "", _call_html(call), reply)


def _call_html(call: ToolCall) -> Markup:
    return tag("div", "", "→ ", tag("code", "", clip(str(call))), " ", _note(call.id))


def _message_html(index: int | None, message: Message, *notes: str) -> Markup:
    tokens = ""
    if message.input_tokens or message.output_tokens:
        tokens = _("tokens: {sent} in, {written} out").format(
            sent=message.input_tokens, written=message.output_tokens
        )
    error = "✗ " + _("error") if message.failed else ""
    details = " · ".join(filter(None, [error, *notes, message.name, message.call_id, tokens]))
    title = message.class_name if index is None else f"[{index}] {message.class_name}"
    heading = tag("div", "", tag("b", "", title), " ", _note(details))
    if message.calls and not message.text:
        return heading
    return heading + tag("div", "say", clip(message.text) or tag("i", "dim", _("(empty)")))


def _note(text: str) -> Markup | None:
    return tag("small", "", clip(text)) if text else None
