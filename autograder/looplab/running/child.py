"""The student's process: it runs cells and answers requests, one line of JSON each.

It knows no check, expectation or score. Run as a module, it is one that was started without fork.
"""

import base64
import contextlib
import json
import os
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from looplab.running.clock import hurry
from looplab.running.loopback import route_to_the_simulator
from looplab.running.protocol import IMPORTING, NEXT_STATEMENT, READY
from looplab.running.runner import CellRunner

_IMPORT_NOTICE_SECONDS = 0.05


def serve(connection: socket.socket, runner: CellRunner, scratch: str) -> None:
    runner.work_in(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    tempfile.tempdir = scratch
    sys.dont_write_bytecode = True
    sys.meta_path.insert(0, _ImportNotices(connection))
    hurry()
    route_to_the_simulator()
    announce = partial(connection.sendall, NEXT_STATEMENT + b"\n")
    # Taken now, so that a student who patches `json` for a test of their own breaks nothing.
    encode, decode = json.JSONEncoder(default=repr).encode, json.JSONDecoder().decode
    connection.sendall(READY + b"\n")
    for line in connection.makefile("rb"):
        connection.sendall(encode(answer(runner, decode(line.decode()), announce)).encode() + b"\n")


def answer(
    runner: CellRunner, message: dict[str, Any], announce: Callable[[], None]
) -> dict[str, Any]:
    if "cell" in message:
        skip = dict(message["skip"])
        return vars(runner.run(message["cell"], skip, message["stop_at_errors"], announce))
    if "files" in message:
        return _lay(message["files"])
    if message["first"]:
        runner.observe_afresh()
    return runner.observe(message["request"])


def _lay(files: dict[str, str]) -> dict[str, Any]:
    try:
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(base64.b64decode(content))
    except OSError as error:
        return {"errno": error.errno}
    return {}


class _ImportNotices:
    """Tells the judge that the time goes into loading a library, and not into a loop."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._seen: set[str] = set()
        self._last = 0.0

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        if name not in self._seen and time.monotonic() - self._last > _IMPORT_NOTICE_SECONDS:
            self._last = time.monotonic()
            self._connection.sendall(IMPORTING + b"\n")
        self._seen.add(name)


def main() -> None:
    from looplab.running.warming import warm_runner

    settings = json.loads(sys.stdin.readline())
    runner = warm_runner(settings["edition"], rounds=1)
    _end_with_the_grader()
    with contextlib.suppress(OSError):
        connection = socket.create_connection(("127.0.0.1", settings["port"]))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.sendall(f"{settings['token']} {os.getpid():10}".encode())
        serve(connection, runner, settings["scratch"])
    os._exit(0)


def _end_with_the_grader() -> None:
    """The grader holds the other end of standard input. Cells get an empty one instead."""
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait() -> None:
        os.read(lifeline, 1)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


if __name__ == "__main__":
    main()
