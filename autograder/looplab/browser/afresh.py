"""Check a saved notebook in a Python that is thrown away afterwards, and has no second process.

The grader's own judge, supervisor and cell runner do the work. Only what lies between them differs.
"""

import base64
import json
import os
import pickle
import signal
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from looplab.browser.adapting import BlockingLoop
from looplab.browser.kernel import ROOT
from looplab.host import ipython_shell
from looplab.running import child, supervisor
from looplab.running.clock import hurry
from looplab.running.faults import Fault, OutOfTime
from looplab.running.launchers import Child, Launcher
from looplab.running.limits import Limits
from looplab.running.meter import Meter
from looplab.running.protocol import READY
from looplab.running.runner import CellRunner
from looplab.workspace import afresh
from looplab.workspace.folder import Workspace

LIMITS = Limits.with_time(10)
"""Python is some three times slower here, and its CPU time cannot be told."""
_LONGEST_GAP = 0.5
_real_clock = time.monotonic


def check(exercise: str) -> str:
    """Its `Progress`, pickled, as text."""
    os.environ["LOOPLAB_GRADING"] = "1"
    workspace = Workspace.at(ROOT)
    ipython_shell().clear_instance()  # the kernel's
    vars(supervisor)["Meter"] = _Meter
    vars(afresh)["open_launcher"] = _Launcher
    ((_exercise, progress),) = afresh.check_afresh(workspace, LIMITS, only=[exercise])
    return base64.b64encode(pickle.dumps(progress)).decode()


class _Launcher(Launcher):
    def __init__(self, edition: str, limits: Limits, extras: tuple[str, ...]) -> None:
        super().__init__(edition, limits, extras)
        self._runner, self._path = CellRunner(), list(sys.path)
        ipython_shell().loop_runner = BlockingLoop().run_until_complete
        hurry()

    def start(self) -> Child:
        scratch = tempfile.mkdtemp()
        self._runner.work_in(scratch)
        connection: Any = _Connection(self._runner)
        return Child(0, connection, Path(scratch), lambda: self._forget(scratch))

    def _forget(self, scratch: str) -> None:
        os.chdir("/")
        self._runner.reset()
        sys.path[:] = self._path
        for name, module in list(sys.modules.items()):
            if str(getattr(module, "__dict__", {}).get("__file__")).startswith(scratch):
                del sys.modules[name]


class _Connection:
    """A request is answered as it is sent. Meanwhile a signal comes a few times a second."""

    meter: Meter

    def __init__(self, runner: CellRunner) -> None:
        self._runner, self._replies = runner, bytearray(READY + b"\n")
        self._stopped_by: Exception | None = None

    def send(self, request: bytes) -> int:
        message, notices = json.loads(bytes(request)), self
        try:
            signal.signal(signal.SIGINT, self._look)
            reply = child.answer(self._runner, message, notices)  # type: ignore[arg-type]
            self.sendall(json.dumps(reply, default=repr).encode() + b"\n")
        except KeyboardInterrupt:
            self._stopped_by = self._stopped_by or ConnectionError()
        finally:
            signal.signal(signal.SIGINT, lambda *ignored: None)
        return len(request)

    def sendall(self, line: bytes) -> None:
        if self._stopped_by:
            raise KeyboardInterrupt
        self.meter.begin_call()
        self._replies += line

    def recv(self, size: int) -> bytes:
        if self._stopped_by and not self._replies:
            raise self._stopped_by
        data, self._replies = bytes(self._replies[:size]), self._replies[size:]
        return data

    def settimeout(self, seconds: float | None) -> None:
        """Nothing is ever waited for."""

    def close(self) -> None:
        """Nothing was opened."""

    def _look(self, *ignored: object) -> None:
        try:
            self.meter.look()
        except (Fault, OutOfTime) as fault:
            self._stopped_by = self._stopped_by or fault
        if self._stopped_by:
            raise KeyboardInterrupt


class _Meter(Meter):
    _worked = _last_read = 0.0

    def follow(self, child: Child) -> None:
        super().follow(child)
        vars(child.connection)["meter"] = self

    def _cpu_time(self) -> float:
        """A long gap between two looks was spent fetching a library, or suspended."""
        gap, self._last_read = _real_clock() - self._last_read, _real_clock()
        self._worked += min(gap, _LONGEST_GAP)
        return self._worked

    def _is_runnable(self) -> bool:
        return True

    def _check_room(self) -> None:
        """The browser sets those limits."""
