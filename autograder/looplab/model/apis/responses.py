"""The Responses API. A request is restated as a Chat Completions one, and read as that."""

import json
from collections.abc import Iterator

from looplab.model.exchange.chat import Chat, Json, Reply
from looplab.model.exchange.errors import ProviderError

_SHARED = ("model", "stream", "temperature", "top_p", "parallel_tool_calls")


def as_completion(body: Json) -> Json:
    if body.get("previous_response_id") or body.get("conversation"):
        raise ProviderError("This server stores no responses. Send the whole history as 'input'.")
    given = body["input"]
    messages = [{"role": "system", "content": text} for text in [body.get("instructions")] if text]
    for item in [{"role": "user", "content": given}] if isinstance(given, str) else given:
        _append(messages, item)
    request = {key: body[key] for key in _SHARED if key in body} | {"messages": messages}
    if tools := body.get("tools"):
        request["tools"] = list(map(_function, tools))
    if choice := body.get("tool_choice"):
        request["tool_choice"] = choice if isinstance(choice, str) else _function(choice)
    if limit := body.get("max_output_tokens"):
        request["max_completion_tokens"] = limit
    if shape := dict((body.get("text") or {}).get("format") or {}):
        kind = shape.pop("type")
        request["response_format"] = {"type": kind} | ({kind: shape} if shape else {})
    return request


def _function(tool: Json) -> Json:
    if tool["type"] != "function":
        raise ProviderError(f"This server runs no tools of its own, such as {tool['type']!r}.")
    return {"type": "function", "function": {k: v for k, v in tool.items() if k != "type"}}


def _append(messages: list[Json], item: Json) -> None:
    kind = item.get("type", "message")
    if kind == "message":
        messages.append({"role": item["role"], "content": _content(item["content"])})
    elif kind == "function_call":
        if not messages or messages[-1]["role"] != "assistant":
            messages.append({"role": "assistant", "content": None})
        function = {"name": item["name"], "arguments": item["arguments"]}
        call = {"id": item["call_id"], "type": "function", "function": function}
        messages[-1].setdefault("tool_calls", []).append(call)
    elif kind == "function_call_output":
        content = _content(item["output"])
        messages.append({"role": "tool", "tool_call_id": item["call_id"], "content": content})
    elif kind != "reasoning":
        raise ProviderError(f"This server cannot read an input item of type {kind!r}.")


def _content(content: str | list[Json]) -> str | list[Json]:
    if isinstance(content, str):
        return content
    return [
        {"type": "image_url", "image_url": {"url": part["image_url"]}}
        if part["type"] == "input_image"
        else {"type": "text", "text": part.get("text", "")}
        for part in content
    ]


def whole(chat: Chat, reply: Reply) -> Json:
    text = {"type": "output_text", "text": reply.text, "annotations": [], "logprobs": []}
    message = {"type": "message", "id": f"msg_{chat.id}", "role": "assistant", "content": [text]}
    calls = [
        {
            "type": "function_call",
            "id": f"fc_{chat.id}_{at}",
            "call_id": call["id"],
            "name": call["name"],
            "arguments": json.dumps(call["args"]),
        }
        for at, call in enumerate(reply.calls)
    ]
    output: list[Json] = [message, *calls] if reply.text or not calls else calls
    cut = reply.finish_reason == "length"
    return {
        "id": f"resp_{chat.id}",
        "object": "response",
        "created_at": 0,
        "model": chat.model,
        "status": "incomplete" if cut else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if cut else None,
        "output": [item | {"status": "completed"} for item in output],
        "parallel_tool_calls": chat.parallel,
        "tool_choice": "auto",
        "tools": [],
        "text": {"format": _format(chat)},
        "usage": {
            "input_tokens": reply.input_tokens,
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens": reply.output_tokens,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": reply.input_tokens + reply.output_tokens,
        },
    }


def _format(chat: Chat) -> Json:
    asked = chat.response_format or {"type": "text"}
    return {"type": asked["type"], **asked.get("json_schema", {})}


def events(chat: Chat, reply: Reply, body: Json) -> Iterator[bytes]:
    for number, (kind, fields) in enumerate(_events(whole(chat, reply), reply.pieces)):
        data = json.dumps({"type": f"response.{kind}", "sequence_number": number, **fields})
        yield f"event: response.{kind}\ndata: {data}\n\n".encode()


def _events(response: Json, pieces: list[str]) -> Iterator[tuple[str, Json]]:
    begun = {"status": "in_progress"}
    yield "created", {"response": response | begun | {"output": [], "usage": None}}
    for at, item in enumerate(response["output"]):
        where = {"output_index": at, "item_id": item["id"]}
        empty: Json = {"content": []} if item["type"] == "message" else {"arguments": ""}
        yield "output_item.added", {"output_index": at, "item": item | begun | empty}
        if item["type"] == "message":
            (part,) = item["content"]
            where["content_index"] = 0
            yield "content_part.added", where | {"part": part | {"text": ""}}
            for piece in pieces:
                yield "output_text.delta", where | {"delta": piece, "logprobs": []}
            yield "output_text.done", where | {"text": part["text"], "logprobs": []}
            yield "content_part.done", where | {"part": part}
        else:
            yield "function_call_arguments.delta", where | {"delta": item["arguments"]}
            done = {"name": item["name"], "arguments": item["arguments"]}
            yield "function_call_arguments.done", where | done
        yield "output_item.done", {"output_index": at, "item": item}
    yield response["status"], {"response": response}
