"""The OpenAI client's transport. The simulator's own HTTP server answers, with no socket."""

import asyncio
import io
import time
from http.client import HTTPResponse
from typing import Any

from httpx2._exceptions import ConnectError, ReadTimeout
from httpx2._models import Request, Response
from httpx2._transports.base import AsyncBaseTransport, BaseTransport

from looplab.host import GRADING_ADDRESS
from looplab.i18n import _


class _Socket(io.BytesIO):
    """Holds what has arrived, and keeps what is sent."""

    def __init__(self, arrived: bytes) -> None:
        super().__init__()
        self._arrived, self.sent = arrived, bytearray()

    def makefile(self, *mode: Any) -> io.BytesIO:
        return io.BytesIO(self._arrived)

    def sendall(self, data: bytes) -> None:
        self.sent += data

    def setsockopt(self, *option: Any) -> None:
        """TCP's options mean nothing here."""


class JavascriptFetchTransport(BaseTransport):
    def __init__(self, **options: Any) -> None:
        """They concern connections, and there are none."""

    def handle_request(self, request: Request) -> Response:
        return _answer(request, request.read())


class AsyncJavascriptFetchTransport(AsyncBaseTransport):
    def __init__(self, **options: Any) -> None:
        """They concern connections, and there are none."""

    async def handle_async_request(self, request: Request) -> Response:
        await asyncio.sleep(0)  # Other tasks get their turn, as they do during a real request.
        return _answer(request, await request.aread())


def _answer(request: Request, body: bytes) -> Response:
    from looplab.model.endpoint import serve_connection

    if (request.url.host, request.url.port) != GRADING_ADDRESS:
        message = _("In a browser, only the simulator answers. {host} needs a local install.")
        raise ConnectError(message.format(host=request.url.host), request=request)
    first = b"%b %b HTTP/1.1" % (request.method.encode(), request.url.raw_path)
    server: Any = _Socket(b"\r\n".join([first, *map(b": ".join, request.headers.raw), b"", body]))
    began = time.monotonic()
    serve_connection(server)
    patience = request.extensions.get("timeout", {}).get("read")
    if patience is not None and time.monotonic() - began > patience:
        raise ReadTimeout("timed out", request=request)
    client: Any = _Socket(server.sent)
    reply = HTTPResponse(client)
    reply.begin()
    return Response(reply.status, headers=reply.getheaders(), content=reply.read())
