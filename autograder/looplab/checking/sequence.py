"""Patterns for the messages of a run, and their alignment with the real ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

from looplab.checking.results import Step
from looplab.checking.wording import Mention, mentions, spell
from looplab.i18n import _
from looplab.trace import Message, Role, ToolCall, Trace


@dataclass(frozen=True)
class Pattern:
    role: Role
    description: str
    fits: Callable[[Message], bool]
    tools: tuple[str, ...] = ()
    """The tools that the message calls."""

    def matches(self, message: Message) -> bool:
        return message.role == self.role and self.fits(message)


def system(*parts: Mention) -> Pattern:
    return _text_pattern("system", _("a system message"), parts)


def human(*parts: Mention) -> Pattern:
    return _text_pattern("human", _("the user's message"), parts)


def answer(*parts: Mention) -> Pattern:
    """A message from the model that calls no tool."""
    return _text_pattern("ai", _("the model's answer"), parts, lambda message: not message.calls)


def result(tool: str, *parts: Mention, failed: bool | None = False) -> Pattern:
    """A tool's result. Results that stand together match in any order."""
    noun = _("an error from {tool}") if failed else _("a result from {tool}")
    return _text_pattern(
        "tool",
        noun.format(tool=tool),
        parts,
        lambda message: message.name == tool and failed in (None, message.failed),
    )


def asks(*calls: dict[str, Any]) -> Pattern:
    """A message from the model with exactly these calls, in any order.

    Arguments are compared by value, since a student may name a parameter differently.
    A call written without arguments stands for any call of that tool.
    """
    wanted = [ToolCall(call["tool"], call["args"]) for call in calls]

    def is_call(expected: ToolCall, made: ToolCall) -> bool:
        values = list(made.args.values())
        return made.name == expected.name and all(arg in values for arg in expected.args.values())

    def fits(message: Message) -> bool:
        return len(message.calls) == len(wanted) and _pair(wanted, message.calls, is_call)[1]

    shown = " + ".join(str(call) if call.args else call.name for call in wanted)
    description = _("a request for {calls}").format(calls=shown)
    return Pattern("ai", description, fits, tuple(call.name for call in wanted))


def align(patterns: Sequence[Pattern], trace: Trace) -> list[tuple[Pattern | None, Message | None]]:
    """Pair patterns with messages by position. System messages count only if one is expected."""
    keep_system = any(pattern.role == "system" for pattern in patterns)
    tool_of = {call.id: call.name for message in trace for call in message.calls}
    messages = [
        # A result made by hand need not repeat its tool's name.
        replace(message, name=tool_of.get(message.call_id, message.name))
        for message in trace
        if keep_system or message.role != "system"
    ]
    start = 0
    while start < len(patterns):
        end = start
        while end < min(len(patterns), len(messages)) and (
            patterns[end].role == messages[end].role == "tool"
        ):
            end += 1
        messages[start:end] = _pair(patterns[start:end], messages[start:end], Pattern.matches)[0]
        start = end + 1
    return list(zip_longest(patterns, messages))


def step(pattern: Pattern | None, message: Message | None) -> Step:
    return Step(
        expected=pattern.description if pattern else "",
        got=str(message or ""),
        matches=bool(pattern and message and pattern.matches(message)),
    )


def _text_pattern(
    role: Role,
    noun: str,
    parts: tuple[Mention, ...],
    condition: Callable[[Message], bool] = lambda message: True,
) -> Pattern:
    def fits(message: Message) -> bool:
        return condition(message) and all(mentions(message.text, part) for part in parts)

    if parts:
        noun = _("{message}, with {text}").format(message=noun, text=", ".join(map(spell, parts)))
    return Pattern(role, noun, fits)


def _pair(
    wanted: Sequence[Any], actual: Sequence[Any], fits: Callable[[Any, Any], bool]
) -> tuple[list[Any], bool]:
    """Reorder `actual` so that as many as possible fit their place, and say whether all do."""
    place_of: dict[int, int] = {}

    def seat(place: int, tried: set[int]) -> bool:
        for index, item in enumerate(actual):
            if index not in tried and fits(wanted[place], item):
                tried.add(index)
                if index not in place_of or seat(place_of[index], tried):
                    place_of[index] = place
                    return True
        return False

    for place in range(len(wanted)):
        seat(place, set())
    seated = {place: actual[index] for index, place in place_of.items()}
    others = (item for index, item in enumerate(actual) if index not in place_of)
    ordered = [seated[place] if place in seated else next(others) for place in range(len(actual))]
    return ordered, len(seated) == len(wanted)
