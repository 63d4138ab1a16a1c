"""The fork server: a warm process with one thread, from which every student's process is forked.

It is started afresh, with an empty environment, and is only ever told about folders. Submissions
and requests go straight to a child, so nothing secret is in the memory that children inherit.
"""

import contextlib
import gc
import json
import os
import pkgutil
import shutil
import signal
import socket
import sys
import time
from pathlib import Path
from typing import Any, NoReturn

from looplab.imports import import_cheaply
from looplab.running.limits import Limits
from looplab.running.protocol import CANNOT_CONFINE, MAX_CONTROL_MESSAGE, READY, Cage
from looplab.running.rlimits import address_space, apply_limits


class Server:
    def __init__(self, control: socket.socket) -> None:
        gc.disable()
        import_cheaply()
        from looplab.i18n import translations
        from looplab.running import child, warming

        self._control = control
        self._serve = child.serve
        settings = json.loads(control.recv(MAX_CONTROL_MESSAGE))
        self._limits = Limits(**settings["limits"])
        self._root = Path(settings["root"])
        self._cage = settings["cage"] and Cage(*settings["cage"])
        self._confine = self._cage and pkgutil.resolve_name(self._cage.maker)
        self._runner = warming.warm_runner(settings["edition"], extras=settings["extras"])
        translations(settings["edition"])  # a checkout keeps the catalogue beside the solutions
        self._confinement: Any = None
        self._running: set[int] = set()
        self._ending: set[int] = set()

    def run(self) -> None:
        self._loaded = address_space()
        try:
            _wait_for_one_thread()
            if self._cage:
                self._confinement = self._confine(self._root, self._cage.private, self._limits.user)
        except Exception as error:
            self._control.send(CANNOT_CONFINE + str(error).encode())
            return
        # A collection in a child would touch, and so copy, every inherited object.
        gc.freeze()
        try:
            self._control.send(READY)
            while self._obey():
                self._ending -= {pid for pid in self._ending if os.waitpid(pid, os.WNOHANG)[0]}
        finally:
            self._clean_up()

    def _obey(self) -> bool:
        """Start a child on the connection that came along, or let go of one. False at the end."""
        message, handles, _flags, _address = socket.recv_fds(self._control, MAX_CONTROL_MESSAGE, 1)
        if handles:
            pid = os.fork()
            if pid == 0:
                self._become_child(handles[0], os.fsdecode(message))
            os.close(handles[0])
            self._running.add(pid)
            self._control.send(str(pid).encode())
        elif message:
            # Until it is reaped here, no other process can be given its id.
            self._running.remove(int(message))
            self._ending.add(int(message))
        return bool(message)

    def _become_child(self, handle: int, scratch: str) -> NoReturn:
        try:
            os.setsid()
            os.dup2(1, 2)
            self._control.detach()
            os.closerange(3, handle)
            os.closerange(handle + 1, 2**20)
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            connection = socket.socket(fileno=handle)
            apply_limits(self._limits, self._loaded)
            if self._confinement:
                self._confinement.enter(Path(scratch))
            gc.set_threshold(50_000, 20, 20)
            gc.enable()
            self._serve(connection, self._runner, scratch)
        finally:
            os._exit(1)

    def _clean_up(self) -> None:
        """The grader has ended, perhaps by being killed."""
        for pid in self._running:
            os.kill(pid, signal.SIGKILL)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
        for pid in self._running | self._ending:
            os.waitpid(pid, 0)
        shutil.rmtree(self._root, ignore_errors=True)


def _wait_for_one_thread() -> None:
    """A thread of the warm-up can outlast its `join` by a moment, above all on a busy machine."""
    deadline = time.monotonic() + 5
    while len(list(Path("/proc/self/task").iterdir())) > 1:
        if time.monotonic() > deadline:
            raise RuntimeError("a library has started a thread")
        time.sleep(0.005)


if __name__ == "__main__":
    with contextlib.suppress(ConnectionError):
        Server(socket.socket(fileno=sys.stdin.fileno())).run()
    os._exit(0)
