"""An OpenAI-compatible server on loopback, so that lessons can use the real OpenAI client.

What answers a request is imported when the first one comes, so that `setup()` stays quick.
"""

from __future__ import annotations

import json
import time
from collections.abc import Iterable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from socket import socket
from socketserver import ThreadingTCPServer
from threading import Thread
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

from looplab.model.exchange.errors import ProviderError, failure

if TYPE_CHECKING:
    from looplab.model.exchange.chat import Chat, Json, Reply

MAX_REQUEST_BYTES = 16 * 2**20
ROUTES = ("/v1/chat/completions", "/v1/responses", "/v1/embeddings")
_MALFORMED = (AttributeError, LookupError, TypeError, ValueError, ArithmeticError, RecursionError)


class Upstream(NamedTuple):
    """A real server that gets each request with the model's name replaced."""

    base_url: str
    model: str
    embedding_model: str = ""
    is_openai: bool = False


class Endpoint(ThreadingTCPServer):
    """Serves from a background thread as soon as it is made."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, upstream: Upstream | None = None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream = upstream
        self.url = f"http://127.0.0.1:{self.server_address[1]}/v1"
        Thread(target=self.serve_forever, name="looplab-endpoint", daemon=True).start()


def serve_connection(connection: socket) -> None:
    """Answer one client from the simulator, with no listening socket."""
    server: Any = SimpleNamespace(upstream=None)
    with connection:
        _Handler(connection, ("", 0), server)


class _Handler(BaseHTTPRequestHandler):
    server: Endpoint
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # or each reply waits for a delayed acknowledgement

    def handle(self) -> None:
        with suppress(ConnectionError):  # the client timed out or stopped reading
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """Keep request logs out of the notebook."""

    def do_POST(self) -> None:
        try:
            body = self._body()
            if self.path.endswith("embeddings"):
                self._embed(body, self.server.upstream)
            elif self.server.upstream:
                self._relay(body, self.server.upstream)
            else:
                self._simulate(body)
        except ProviderError as error:
            self._send_error(error)
        except KeyError as error:
            self._send_error(ProviderError(f"Missing required parameter: {error}."))
        except _MALFORMED as error:
            self._send_error(ProviderError(f"The simulator cannot read this request: {error!r}"))

    do_GET = do_POST

    def _body(self) -> Json:
        declared = self.headers.get("Content-Length", "")
        length = int(declared) if declared.isdecimal() else 0
        if length > MAX_REQUEST_BYTES:
            # Unread data would reset the connection before the client sees the error.
            while length > 0 and (block := self.rfile.read(min(length, 2**20))):
                length -= len(block)
            limit = MAX_REQUEST_BYTES // 2**20
            raise ProviderError(f"Request too large: the limit is {limit} MiB.", "too_large")
        raw = self.rfile.read(length)
        if self.command != "POST" or self.path not in ROUTES:
            raise ProviderError(f"This server has only POST {', '.join(ROUTES)}.", "not_found")
        try:
            body = json.loads(raw)
        except (ValueError, RecursionError) as error:
            raise ProviderError("We could not parse the JSON body of your request.") from error
        if not isinstance(body, dict):
            raise ProviderError("The body of your request must be a JSON object.")
        return body

    @property
    def _is_responses(self) -> bool:
        return self.path.endswith("responses")

    @property
    def _key(self) -> str:
        return self.headers.get("Authorization", "").removeprefix("Bearer ")

    def _simulate(self, body: Json) -> None:
        from looplab.model.apis import completions, responses
        from looplab.model.respond import latency, respond

        chat = completions.chat_of(responses.as_completion(body) if self._is_responses else body)
        # The OpenAI client numbers its attempts, so even this failure needs no counter here.
        if chat.model.endswith("flaky") and self.headers.get("X-Stainless-Retry-Count") == "0":
            raise failure("server")
        time.sleep(latency(chat))
        self._send_reply(chat, respond(chat), body)

    def _embed(self, body: Json, upstream: Upstream | None) -> None:
        from looplab.model.apis import embeddings

        if upstream and (upstream.embedding_model or upstream.is_openai):
            self._forward(upstream, body | {"model": upstream.embedding_model or body["model"]})
        else:
            self._send_json(200, embeddings.answer(body))

    def _relay(self, body: Json, upstream: Upstream) -> None:
        """The client chose its API by the name in the cell. The real model may need the other."""
        from looplab.model import relay
        from looplab.model.apis import completions, responses

        body = body | {"model": upstream.model or body["model"]}
        if self._is_responses:
            if self._forward(upstream, body, unless_missing=not upstream.is_openai):
                return
        elif not relay.needs_responses(body):
            self._forward(upstream, relay.adapted(body, upstream.is_openai))
            return
        request = responses.as_completion(body) if self._is_responses else body
        try:
            reply = relay.by_other_api(
                upstream.base_url, self._key, request, responses=not self._is_responses
            )
        except relay.Refused as refusal:
            self._send_stream(*refusal.answer)
        else:
            self._send_reply(completions.chat_of(request), reply, body)

    def _forward(self, upstream: Upstream, body: Json, *, unless_missing: bool = False) -> bool:
        from looplab.model import relay

        self.close_connection = True  # the only way left to report a failure in mid-stream
        url = upstream.base_url + self.path.removeprefix("/v1")
        with relay.forward(url, self._key, body) as answer:
            if unless_missing and answer.status in (404, 405, 501):
                return False
            self._send_stream(*answer)
        return True

    def _send_reply(self, chat: Chat, reply: Reply, body: Json) -> None:
        from looplab.model.apis import completions, responses

        api = responses if self._is_responses else completions
        if body.get("stream"):
            headers = {"Content-Type": "text/event-stream"}
            self._send_stream(200, headers, api.events(chat, reply, body))
        else:
            self._send_json(200, api.whole(chat, reply))

    def _send_error(self, error: ProviderError) -> None:
        kind = "server_error" if error.status >= 500 else "invalid_request_error"
        details = {"message": str(error), "type": kind, "param": None, "code": error.code}
        self._send_json(error.status, {"error": details})

    def end_headers(self) -> None:
        if self.close_connection:
            self.send_header("Connection", "close")
        super().end_headers()

    def _send_json(self, status: int, body: Json) -> None:
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Retry-After-Ms", "1")  # a lesson should not sit through a backoff
        self.end_headers()
        self.wfile.write(data)

    def _send_stream(self, status: int, headers: dict[str, str], blocks: Iterable[bytes]) -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for block in filter(None, blocks):
            self.wfile.write(b"%x\r\n%b\r\n" % (len(block), block))
        self.wfile.write(b"0\r\n\r\n")
