"""Lead the OpenAI client to the simulator in a process that may open no socket.

A scratch cell that asks `"openai:..."` then works as it does in the student's notebook. The
server is a thread of the same process, at the other end of a pair of sockets.
"""

import asyncio
import socket
import threading
from typing import Any

from looplab.host import GRADING_ADDRESS


class _Paired(socket.socket):
    def setsockopt(self, *option: Any) -> None:
        """TCP's options mean nothing here."""


def route_to_the_simulator() -> None:
    """For the rest of this process. Any other address is left to the system."""
    connect, connect_async = socket.create_connection, asyncio.BaseEventLoop.create_connection

    def create_connection(address: Any, *args: Any, **kwargs: Any) -> socket.socket:
        return _served() if address == GRADING_ADDRESS else connect(address, *args, **kwargs)

    async def create_async(loop: Any, protocol: Any, *args: Any, **kwargs: Any) -> Any:
        if args[:2] == GRADING_ADDRESS:
            return await connect_async(loop, protocol, sock=_served())
        return await connect_async(loop, protocol, *args, **kwargs)

    vars(socket)["create_connection"] = create_connection
    asyncio.BaseEventLoop.create_connection = create_async  # type: ignore[method-assign, assignment]


def _served() -> socket.socket:
    from looplab.model.endpoint import serve_connection

    ours, theirs = (_Paired(end.family, end.type, 0, end.detach()) for end in socket.socketpair())
    threading.Thread(target=serve_connection, args=(theirs,), daemon=True).start()
    return ours
