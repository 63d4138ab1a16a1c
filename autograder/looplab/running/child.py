"""The student's process: it runs cells and answers requests, one line of JSON each.

It knows no check, expectation or score.
"""

import base64
import json
import os
import socket
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from looplab.running.clock import hurry
from looplab.running.loopback import route_to_the_simulator
from looplab.running.protocol import IMPORTING, NEXT_CALL, NEXT_STATEMENT, READY
from looplab.running.runner import CellRunner

_IMPORT_NOTICE_SECONDS = 0.05
_CALL_NOTICE_SECONDS = 0.01


def serve(connection: socket.socket, runner: CellRunner, scratch: str) -> None:
    runner.work_in(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    tempfile.tempdir = scratch
    sys.dont_write_bytecode = True
    sys.meta_path.insert(0, _ImportNotices(connection))
    hurry()
    route_to_the_simulator()
    # Taken now, so that a student who patches `json` for a test of their own breaks nothing.
    encode, decode = json.JSONEncoder(default=repr).encode, json.JSONDecoder().decode
    connection.sendall(READY + b"\n")
    for line in connection.makefile("rb"):
        connection.sendall(
            encode(answer(runner, decode(line.decode()), connection)).encode() + b"\n"
        )


def answer(
    runner: CellRunner, message: dict[str, Any], connection: socket.socket
) -> dict[str, Any]:
    if "cell" in message:
        skip = dict(message["skip"])
        announce = partial(connection.sendall, NEXT_STATEMENT + b"\n")
        return vars(runner.run(message["cell"], skip, message["stop_at_errors"], announce))
    if "files" in message:
        return _lay(message["files"])
    if message["first"]:
        runner.observe_afresh()
    return runner.observe(message["request"], _call_notices(connection))


def _call_notices(connection: socket.socket) -> Callable[[], None]:
    """Time is charged by the call, also in a batch. Quick calls are not worth waking the judge."""
    last = time.monotonic()

    def notify() -> None:
        nonlocal last
        if time.monotonic() - last > _CALL_NOTICE_SECONDS:
            last = time.monotonic()
            connection.sendall(NEXT_CALL + b"\n")

    return notify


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
