"""Passing a request on to a real server, under the name of the model that the settings chose."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

import httpx
import openai
from langchain_openai import ChatOpenAI

from looplab.model.exchange.chat import Json, Reply
from looplab.model.exchange.errors import ProviderError

TIMEOUT_SECONDS = 600
_PASSED_BACK = ("content-type", "retry-after", "x-ratelimit-", "x-request-id")


class Answer(NamedTuple):
    status: int
    headers: dict[str, str]
    blocks: Iterator[bytes]


class Refused(Exception):
    """The server's own error, to hand to the client as it came."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer


@contextmanager
def forward(url: str, key: str, body: Json) -> Iterator[Answer]:
    try:
        headers = {"Authorization": f"Bearer {key}"}
        with httpx.stream("POST", url, json=body, headers=headers, timeout=TIMEOUT_SECONDS) as got:
            yield Answer(got.status_code, _passed(got.headers), got.iter_bytes())
    except httpx.HTTPError as error:
        raise ProviderError(f"No answer from {url}: {error}", "server") from error


def adapted(body: Json, is_openai: bool) -> Json:
    """A Chat Completions request as this server needs it, which its client could not know."""
    body = dict(body)
    if body.get("stream"):
        body.setdefault("stream_options", {"include_usage": True})
    if not is_openai and "max_completion_tokens" in body:
        body["max_tokens"] = body.pop("max_completion_tokens")  # the older name, which all know
    return body


def needs_responses(body: Json) -> bool:
    """Whether `ChatOpenAI` would have used the Responses API, had the cell named this model."""
    return _client(body["model"], "http://unused.invalid", "unused", None)._use_responses_api(body)


def by_other_api(base_url: str, key: str, body: Json, *, responses: bool) -> Reply:
    """Put a Chat Completions request to the API that the server needs, and wait for all of it."""
    options = {
        name: one for name, one in body.items() if not name.startswith(("stream", "messages"))
    }
    client = _client(body["model"], base_url, key, responses)
    if (client.profile or {}).get("temperature") is False:
        options.pop("temperature", None)
    try:
        message = client.invoke(body["messages"], **options)
    except openai.APIStatusError as error:
        got = error.response
        raise Refused(Answer(got.status_code, _passed(got.headers), iter([got.content]))) from error
    except openai.APIError as error:
        raise ProviderError(f"No answer from {base_url}: {error}", "server") from error
    details, usage = message.response_metadata, message.usage_metadata
    cut = details.get("status") == "incomplete" or details.get("finish_reason") == "length"
    return Reply(
        str(message.text),
        [dict(call) for call in message.tool_calls],
        "length" if cut else "tool_calls" if message.tool_calls else "stop",
        usage["input_tokens"] if usage else 0,
        usage["output_tokens"] if usage else 0,
    )


@cache
def _client(model: str, base_url: str, key: str, responses: bool | None) -> ChatOpenAI:
    return ChatOpenAI(
        model=model,
        base_url=base_url,
        api_key=lambda: key,
        use_responses_api=responses,
        timeout=TIMEOUT_SECONDS,
        max_retries=0,  # the cell's own client retries
    )


def _passed(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: one for name, one in headers.items() if name.startswith(_PASSED_BACK)}
