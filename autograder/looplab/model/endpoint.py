"""A Chat Completions server on loopback, so that lessons can use the real OpenAI client."""

import json
import time
from collections.abc import Iterable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from socket import socket
from socketserver import ThreadingTCPServer
from threading import Thread
from types import SimpleNamespace
from typing import Any, NamedTuple

from looplab.model import ProviderError, failure, wire
from looplab.model.chat import Json
from looplab.model.respond import latency, respond

MAX_REQUEST_BYTES = 16 * 2**20


class Upstream(NamedTuple):
    """A real server that gets each request with the model's name replaced."""

    base_url: str
    model: str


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
            if self.server.upstream:
                self._relay(body, self.server.upstream)
            else:
                self._complete(body)
        except ProviderError as error:
            self._send_json(error.status, wire.error_body(error))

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
        if (self.command, self.path) != ("POST", "/v1/chat/completions"):
            raise ProviderError("This server has only POST /v1/chat/completions.", "not_found")
        return wire.parse_body(raw)

    def _complete(self, body: Json) -> None:
        chat = wire.chat_of(body)
        # The OpenAI client numbers its attempts, so even this failure needs no counter here.
        if chat.model.endswith("flaky") and self.headers.get("X-Stainless-Retry-Count") == "0":
            raise failure("server")
        time.sleep(latency(chat))
        try:
            reply = respond(chat)
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
            raise ProviderError(f"The simulator cannot read this request: {error!r}") from error
        if body.get("stream"):
            self._send_stream(200, "text/event-stream", wire.events(chat, reply, body))
        else:
            self._send_json(200, wire.completion(chat, reply))

    def _relay(self, body: Json, upstream: Upstream) -> None:
        import httpx

        try:
            with httpx.stream(
                "POST",
                f"{upstream.base_url}/chat/completions",
                json=body | {"model": upstream.model},
                headers={"Authorization": self.headers.get("Authorization", "")},
                timeout=600,
            ) as answer:
                kind = answer.headers.get("Content-Type", "application/json")
                self._send_stream(answer.status_code, kind, answer.iter_bytes())
        except httpx.HTTPError as error:
            self.close_connection = True
            raise ProviderError(f"No answer from {upstream.base_url}: {error}", "server") from error

    def _send_json(self, status: int, body: Json) -> None:
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Retry-After-Ms", "1")  # a lesson should not sit through a backoff
        self.end_headers()
        self.wfile.write(data)

    def _send_stream(self, status: int, content_type: str, blocks: Iterable[bytes]) -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for block in filter(None, blocks):
            self.wfile.write(b"%x\r\n%b\r\n" % (len(block), block))
        self.wfile.write(b"0\r\n\r\n")
