"""The student's process: it runs cells and answers requests, one line of JSON each.

It knows no check, expectation or score. Run as a module, it is one that was started without fork.
"""

import contextlib
import json
import os
import socket
import sys
import tempfile
import threading
import time
from typing import Any

from looplab.running.protocol import IMPORTING, READY
from looplab.running.runner import CellRunner

_IMPORT_NOTICE_SECONDS = 0.05


def serve(connection: socket.socket, runner: CellRunner, scratch: str) -> None:
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    tempfile.tempdir = scratch
    sys.dont_write_bytecode = True
    sys.meta_path.insert(0, _ImportNotices(connection))
    # Taken now, so that a student who patches `json` for a test of their own breaks nothing.
    encode, decode = json.JSONEncoder(default=repr).encode, json.JSONDecoder().decode
    connection.sendall(READY + b"\n")
    for line in connection.makefile("rb"):
        connection.sendall(encode(answer(runner, decode(line.decode()))).encode() + b"\n")


def answer(runner: CellRunner, message: dict[str, Any]) -> dict[str, Any]:
    if "cell" in message:
        return vars(runner.run(message["cell"]))
    if message["first"]:
        runner.observe_afresh()
    return runner.observer(message["request"])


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
