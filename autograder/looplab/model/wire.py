"""The JSON of the Chat Completions API, to and from the model's plain data."""

import json
from collections.abc import Iterator
from typing import Any

from looplab.model import ProviderError
from looplab.model.chat import Chat, Json, Reply
from looplab.model.respond import pieces, usage
from looplab.trace import API_ROLES, Message, ToolCall


def parse_body(raw: bytes) -> Json:
    try:
        body = json.loads(raw)
    except (ValueError, RecursionError) as error:
        raise ProviderError("We could not parse the JSON body of your request.") from error
    if not isinstance(body, dict):
        raise ProviderError("The body of your request must be a JSON object.")
    return body


def chat_of(body: Json) -> Chat:
    try:
        options = body | {"model": str(body["model"])}
        return Chat.from_options(tuple(map(_message, body["messages"])), options)
    except KeyError as error:
        raise ProviderError(f"Missing required parameter: {error}.") from error
    except (AttributeError, TypeError, ValueError) as error:
        raise ProviderError(f"Invalid type in the request: {error}.") from error


def completion(chat: Chat, reply: Reply) -> Json:
    message: Json = {"role": "assistant", "content": reply.text, "refusal": None}
    if reply.calls:
        message |= {"content": reply.text or None, "tool_calls": _calls(reply)}
    choice = {"index": 0, "message": message, "finish_reason": reply.finish_reason}
    return _envelope(chat, "chat.completion", choices=[choice], usage=_usage(chat, reply))


def events(chat: Chat, reply: Reply, body: Json) -> Iterator[bytes]:
    """The reply as server-sent events."""

    def event(**fields: Any) -> bytes:
        chunk = _envelope(chat, "chat.completion.chunk", **fields)
        return f"data: {json.dumps(chunk)}\n\n".encode()

    deltas: list[Json] = [{"content": piece} for piece in pieces(reply.text)]
    deltas += [{"tool_calls": [call | {"index": at}]} for at, call in enumerate(_calls(reply))]
    for delta in [{"role": "assistant", "content": ""}, *deltas]:
        yield event(choices=[{"index": 0, "delta": delta, "finish_reason": None}])
    # LangChain asks for usage only from OpenAI's own address, so the last chunk offers it anyway.
    last = [{"index": 0, "delta": {}, "finish_reason": reply.finish_reason}]
    if body.get("stream_options") == {"include_usage": True}:
        yield event(choices=last)
        last = []
    yield event(choices=last, usage=_usage(chat, reply))
    yield b"data: [DONE]\n\n"


def error_body(error: ProviderError) -> Json:
    kind = "server_error" if error.status >= 500 else "invalid_request_error"
    return {"error": {"message": str(error), "type": kind, "param": None, "code": error.code}}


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


def _usage(chat: Chat, reply: Reply) -> Json:
    read, written = usage(chat, reply)
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}


def _envelope(chat: Chat, kind: str, **fields: Any) -> Json:
    # LangGraph replaces a message whose id it has seen, so each reply needs an id of its own.
    return {"id": chat.reply_id, "object": kind, "created": 0, "model": chat.model, **fields}
