"""The one way from a request to a reply, behind both `FakeModel` and the endpoint."""

import itertools
import json
import re

from looplab.model import failure
from looplab.model.chat import Chat, Reply
from looplab.model.history import validate
from looplab.model.script import Script, play

CHARACTERS_PER_TOKEN = 4
SLOW_SECONDS = 0.3
_FAILING = {"rate-limited": "rate_limit", "broken": "server", "timeout": "timeout"}


def respond(chat: Chat, script: Script | None = None) -> Reply:
    validate(chat.messages)
    for suffix, code in _FAILING.items():
        if chat.model.endswith(suffix):
            raise failure(code)
    if script is None:
        from looplab.model.reading import read  # grading never pays for its patterns

        reply = read(chat)
    else:
        reply = play(script, chat)
    _number_calls(reply, chat)
    _cut(reply, chat)
    return reply


def latency(chat: Chat) -> float:
    """Seconds to wait before replying."""
    return SLOW_SECONDS if chat.model.endswith("slow") else 0


def pieces(text: str) -> list[str]:
    """The chunks of a streamed text: a word each, with the space before it."""
    return re.findall(r"\s*\S+|\s+", text)


def usage(chat: Chat, reply: Reply) -> tuple[int, int]:
    """Tokens in and out. What is read counts by length; what is written, by streamed chunk."""
    sent = sum(len(line.text) + 16 + 40 * len(line.calls) for line in chat.messages)
    sent += sum(len(tool.get("description") or "") + 120 for tool in chat.tools)
    arguments = sum(len(json.dumps(call["args"])) + len(call["name"]) for call in reply.calls)
    written = len(pieces(reply.text)) + arguments // CHARACTERS_PER_TOKEN
    return sent // CHARACTERS_PER_TOKEN, written


def _number_calls(reply: Reply, chat: Chat) -> None:
    if not reply.calls:
        return
    # A trimmed history may hold later ids without the earlier ones.
    used = {call.id for line in chat.messages for call in line.calls}
    ids = (f"call_{number}" for number in itertools.count(len(used) + 1))
    for call in reply.calls:
        call["id"] = next(id_ for id_ in ids if id_ not in used)
    reply.finish_reason = "tool_calls"


def _cut(reply: Reply, chat: Chat) -> None:
    for stop in filter(None, chat.stop):
        reply.text = reply.text.partition(stop)[0]
    if chat.max_tokens and len(words := pieces(reply.text)) > chat.max_tokens:
        reply.text = "".join(words[: chat.max_tokens])
        reply.finish_reason = "length"
