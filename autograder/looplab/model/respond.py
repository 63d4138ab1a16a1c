"""The one way from a request to a reply, behind both `FakeModel` and the endpoint."""

import itertools
import json
import os
from pathlib import Path

from looplab.model.exchange.chat import Chat, Reply
from looplab.model.exchange.errors import ProviderError, failure
from looplab.model.history import validate
from looplab.model.script import Script, play

CHARACTERS_PER_TOKEN = 4
SLOW_SECONDS = 0.3
_FAILING = {"rate-limited": "rate_limit", "broken": "server", "timeout": "timeout"}
_JSON_UNASKED = (
    "'messages' must contain the word 'json' in some form, to use 'response_format' of type "
    "'json_object'."
)


def respond(chat: Chat, script: Script | None = None) -> Reply:
    validate(chat.messages)
    is_json_mode = (chat.response_format or {}).get("type") == "json_object"
    if is_json_mode and not any("json" in line.text.lower() for line in chat.messages):
        raise ProviderError(_JSON_UNASKED)
    for suffix, code in _FAILING.items():
        if chat.model.endswith(suffix):
            raise failure(code)
    reply = _decide(chat) if script is None else play(script, chat)
    _number_calls(reply, chat)
    _cut(reply, chat)
    _count_tokens(reply, chat)
    return reply


def _decide(chat: Chat) -> Reply:
    # Imported late, so that neither grading nor setup() pays for them.
    from looplab.model.scenarios import script_for
    from looplab.model.skills.order import decide

    folder = os.environ.get("LOOPLAB_SCENARIOS")  # setup() leaves it there
    script = script_for(chat, Path(folder)) if folder and not chat.schema else None
    reply = play(script, chat) if script else decide(chat)
    reply.calls = reply.calls if chat.parallel or script else reply.calls[:1]
    return reply


def latency(chat: Chat) -> float:
    """Seconds to wait before replying."""
    return SLOW_SECONDS if chat.model.endswith("slow") else 0


def _count_tokens(reply: Reply, chat: Chat) -> None:
    """What is read counts by length; what is written, by streamed chunk."""
    sent = sum(len(line.text) + 16 + 40 * len(line.calls) for line in chat.messages)
    sent += sum(len(tool.get("description") or "") + 120 for tool in chat.tools)
    arguments = sum(len(json.dumps(call["args"])) + len(call["name"]) for call in reply.calls)
    reply.input_tokens = sent // CHARACTERS_PER_TOKEN
    reply.output_tokens = len(reply.pieces) + arguments // CHARACTERS_PER_TOKEN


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
    if chat.max_tokens and len(words := reply.pieces) > chat.max_tokens:
        reply.text = "".join(words[: chat.max_tokens])
        reply.finish_reason = "length"
