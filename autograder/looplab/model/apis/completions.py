"""The JSON of the Chat Completions API, to and from the model's plain data."""

import json
from collections.abc import Iterator
from typing import Any

from looplab.model.exchange.chat import Chat, Json, Reply
from looplab.model.exchange.errors import ProviderError
from looplab.trace import API_ROLES, Message, ToolCall


def chat_of(body: Json) -> Chat:
    options = body | {"model": str(body["model"])}
    return Chat.from_options(tuple(map(_message, body["messages"])), options)


def whole(chat: Chat, reply: Reply) -> Json:
    message: Json = {"role": "assistant", "content": reply.text, "refusal": None}
    if reply.calls:
        message |= {"content": reply.text or None, "tool_calls": _calls(reply)}
    choice = {"index": 0, "message": message, "finish_reason": reply.finish_reason}
    return _envelope(chat, "chat.completion", choices=[choice], usage=_usage(reply))


def events(chat: Chat, reply: Reply, body: Json) -> Iterator[bytes]:
    """The reply as server-sent events."""

    def event(**fields: Any) -> bytes:
        chunk = _envelope(chat, "chat.completion.chunk", **fields)
        return f"data: {json.dumps(chunk)}\n\n".encode()

    deltas: list[Json] = [{"content": piece} for piece in reply.pieces]
    deltas += [{"tool_calls": [call | {"index": at}]} for at, call in enumerate(_calls(reply))]
    for delta in [{"role": "assistant", "content": ""}, *deltas]:
        yield event(choices=[{"index": 0, "delta": delta, "finish_reason": None}])
    # LangChain asks for usage only from OpenAI's own address, so the last chunk offers it anyway.
    last = [{"index": 0, "delta": {}, "finish_reason": reply.finish_reason}]
    if body.get("stream_options") == {"include_usage": True}:
        yield event(choices=last)
        last = []
    yield event(choices=last, usage=_usage(reply))
    yield b"data: [DONE]\n\n"


def _message(message: Json) -> Message:
    role, content = message["role"], message.get("content") or ""
    if role not in API_ROLES:
        raise ProviderError(
            f"Invalid value: {role!r}. Supported values are: {', '.join(API_ROLES)}."
        )
    if not isinstance(content, str):
        content = "".join(part.get("text", "") for part in content)
    calls = tuple(
        ToolCall(
            one["function"]["name"], json.loads(one["function"]["arguments"] or "{}"), one["id"]
        )
        for one in message.get("tool_calls") or ()
    )
    return Message(
        API_ROLES[role], content, calls, message["tool_call_id"] if role == "tool" else ""
    )


def _calls(reply: Reply) -> list[Json]:
    return [
        {
            "id": call["id"],
            "type": "function",
            "function": {"name": call["name"], "arguments": json.dumps(call["args"])},
        }
        for call in reply.calls
    ]


def _usage(reply: Reply) -> Json:
    read, written = reply.input_tokens, reply.output_tokens
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}


def _envelope(chat: Chat, kind: str, **fields: Any) -> Json:
    return {
        "id": f"chatcmpl-{chat.id}",
        "object": kind,
        "created": 0,
        "model": chat.model,
        **fields,
    }
