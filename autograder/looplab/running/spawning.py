"""The launcher's hold on a process that runs `spawned`, which calls back for each notebook."""

import contextlib
import json
import math
import os
import secrets
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil

from looplab.errors import UserError
from looplab.running.limits import MB

_IDLE_SECONDS = 0.5
"""A process that has not hung up by then is still running a student's code."""
_RESTORING_SECONDS = 10
_GROWTH = 64 * MB
"""Memory that an earlier notebook left behind would count against the next."""


class Spawned:
    connection: socket.socket
    scratch: Path

    def __init__(
        self,
        start: Callable[..., "subprocess.Popen[bytes]"],
        warming: dict[str, Any],
        *,
        is_kept: bool,
    ) -> None:
        """Waits until it is warm. One that `is_kept` prepares to run more than one notebook."""
        self._token = secrets.token_hex(16)
        # Windows cannot hand a socket to a new process, so it calls back on loopback.
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(0.05)
        port = self._listener.getsockname()[1]
        settings = {**warming, "port": port, "token": self._token, "is_kept": is_kept}
        with tempfile.TemporaryFile() as log:
            self._python = start(stdin=subprocess.PIPE, stderr=log)
            assert self._python.stdin
            self._python.stdin.write(json.dumps(settings).encode() + b"\n")
            self._python.stdin.flush()
            if not self._calls_back(math.inf):
                self.kill()
                log.seek(0)
                last_words = log.read().decode(errors="replace")[-2000:]
                raise UserError(f"Python could not start for a notebook.\n{last_words}".strip())
        self._memory_when_new = self._memory()
        self._own_children = self._children() if is_kept else set()  # such as Windows's console

    def work_in(self, scratch: Path) -> None:
        self.scratch = scratch
        self.connection.sendall(os.fsencode(scratch) + b"\n")

    def end_notebook(self) -> None:
        """Only a process that is idle, and has nothing more to say, lives on."""
        with contextlib.suppress(OSError, psutil.Error):
            if self._children() <= self._own_children:
                self.connection.shutdown(socket.SHUT_WR)
                self.connection.settimeout(_IDLE_SECONDS)
                if not self.connection.recv(1):
                    return
        self.kill()

    def is_fit_for_more(self) -> bool:
        """Waits until it has put itself back. If it cannot, it is killed."""
        if self._calls_back(_RESTORING_SECONDS):
            if self._memory() < self._memory_when_new + _GROWTH:
                return True
            self.connection.close()
        self.kill()
        return False

    def kill(self) -> None:
        if self._python.poll() is None:
            with contextlib.suppress(psutil.Error):
                for descendant in psutil.Process(self._python.pid).children(recursive=True):
                    with contextlib.suppress(psutil.Error):
                        descendant.kill()
            self._python.kill()
        if self._python.stdin:
            self._python.stdin.close()
        self._python.wait()
        self._listener.close()

    def _calls_back(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while self._python.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError):
                connection = self._listener.accept()[0]
                connection.settimeout(5)
                # Its own id, since `python.exe` in a virtual environment starts another.
                given, _, pid = connection.recv(len(self._token) + 11).partition(b" ")
                if secrets.compare_digest(given, self._token.encode()):
                    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    self.connection, self.pid = connection, int(pid)
                    return True
                connection.close()
        return False

    def _children(self) -> set[int]:
        return {child.pid for child in psutil.Process(self.pid).children()}

    def _memory(self) -> float:
        try:
            return float(psutil.Process(self.pid).memory_info().rss)
        except psutil.Error:
            return math.inf
