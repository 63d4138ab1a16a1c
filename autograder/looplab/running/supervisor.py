"""One notebook's run, seen from the judge. It outlives any child that hangs or dies."""

import base64
import json
import os
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, TypeVar

from looplab.checking.exercise import Check
from looplab.checking.mistakes import Failure, Mistake
from looplab.checking.results import MAX_TEXT, CheckResult
from looplab.checking.student import GARBLED
from looplab.errors import UserError
from looplab.running import faults
from looplab.running.faults import Fault
from looplab.running.launchers import Child, Launcher
from looplab.running.limits import Limits
from looplab.running.meter import TICK, Meter
from looplab.running.protocol import (
    IMPORTING,
    NEXT_CALL,
    NEXT_STATEMENT,
    READY,
    CellOutput,
    Obstacle,
)
from looplab.typed_json import typed

_FULL_DISK = 2**16
"""Free bytes, below which a write may have failed."""
_CHUNK = 2**16

Result = TypeVar("Result")


Skips = dict[str, dict[int, Mistake]]
"""By a cell's source, the numbers of its statements that hang or crash, with how."""


@dataclass(frozen=True)
class CellRun(CellOutput):
    fault: Mistake | None = None
    """Why the cell, or a statement of it, was skipped."""


class Supervisor:
    def __init__(
        self,
        launcher: Launcher,
        limits: Limits,
        files: Mapping[str, bytes],
        skips: Skips,
        stop_at_errors: bool,
    ) -> None:
        """`files` are laid beside the notebook. `skips` grows with what this run finds."""
        self._launcher, self._skips, self._stop_at_errors = launcher, skips, stop_at_errors
        self._files = {name: base64.b64encode(data).decode() for name, data in files.items()}
        self.meter = Meter(limits)
        self._child: Child | None = None
        self._received = bytearray()
        self._history: list[str] = []
        self._statement = 0

    def close(self) -> None:
        if self._child:
            self._child.stop()
        self._child = None

    def run_cell(self, source: str) -> CellRun:
        """If a statement hangs or crashes, the cell runs again without it, in a fresh child."""
        skip = self._skips.setdefault(source, {})
        while True:
            try:
                output = self._step("statement", lambda: self._run(source, skip))
                return CellRun(**vars(output), fault=next(iter(skip.values()), None))
            except Fault as fault:
                if self._statement in skip:  # The fault lies outside its statements.
                    return CellRun(fault=fault.mistake)
                skip[self._statement] = fault.mistake

    def run_check(self, check: Check, secret: str) -> tuple[CheckResult, Obstacle | None]:
        """With the obstacle, if any, that may be why it failed."""
        met: list[Fault] = []
        obstacles: list[Obstacle] = []

        def judge() -> CheckResult:
            met.clear()
            numbers = count()

            def transport(request: dict[str, Any]) -> Any:
                if not met:
                    try:
                        reply = self._exchange({"request": request, "first": not next(numbers)})
                        obstacles.extend(_obstacles_in(reply))
                        return reply
                    except Fault as fault:
                        met.append(fault)
                raise Failure(met[0].mistake)

            result = check.run(transport, secret)
            if met:
                raise _FailedCheck(met[0].mistake, result)
            return result

        try:
            result = self._step("check", judge)
        except _FailedCheck as failed:
            is_told = failed.result.status == "failed"
            return failed.result if is_told else check.failed(failed.mistake), None
        if result.status != "failed":
            return result, None
        if self._child and shutil.disk_usage(self._child.scratch.parent).free < _FULL_DISK:
            obstacles.append(Obstacle("disk_full"))
        return result, next(iter(obstacles), None)

    def _step(self, kind: str, action: Callable[[], Result], second_try: bool = False) -> Result:
        self._ensure_child()
        self.meter.kind = kind
        try:
            return action()
        except Fault as fault:
            self.close()
            self._launcher.check_alive()
            # The system may have killed it for want of memory, so a crash must repeat to count.
            if second_try or fault.mistake != faults.CRASHED:
                raise
        return self._step(kind, action, second_try=True)

    def _run(self, source: str, skip: Mapping[int, Mistake]) -> CellOutput:
        self._statement = 0
        codes = [(number, mistake.code) for number, mistake in skip.items()]
        reply = self._exchange(
            {"cell": source, "skip": codes, "stop_at_errors": self._stop_at_errors}
        )
        try:
            output = typed(CellOutput).validate_python(reply)
        except ValueError:
            raise Fault(GARBLED) from None
        self._history.append(source)
        texts = ("printed", "error_kind", "error_message")
        return replace(output, **{name: getattr(output, name)[:MAX_TEXT] for name in texts})

    def _ensure_child(self) -> None:
        """Start one, and bring it to where the last one was."""
        if self._child:
            return
        self._child = self._launcher.start()
        self._received.clear()
        self._child.connection.settimeout(None)
        if self._child.connection.recv(len(READY) + 1) != READY + b"\n":
            raise UserError("A process for a notebook could not be started and confined.")
        self._child.connection.settimeout(TICK)
        self.meter.follow(self._child)
        if self._files and (failed := self._exchange({"files": self._files})):
            raise OSError(failed["errno"], os.strerror(failed["errno"]))
        history, self._history = self._history, []
        for source in history:
            self.run_cell(source)
        self._ensure_child()

    def _exchange(self, message: dict[str, Any]) -> Any:
        self.meter.begin_call()
        try:
            self._send(json.dumps(message).encode() + b"\n")
            while (line := self._receive()) in (IMPORTING, NEXT_STATEMENT, NEXT_CALL):
                self._statement += line == NEXT_STATEMENT
                self.meter.begin_call()
        except ConnectionError:
            raise Fault(faults.CRASHED) from None
        self.meter.look(replied=True)
        try:
            reply = json.loads(line)
            if b"\\ud" in line.lower():  # half a surrogate pair could be written to no file
                reply = json.loads(json.dumps(reply, ensure_ascii=False).encode(errors="replace"))
        except (ValueError, RecursionError):
            raise Fault(GARBLED) from None
        # The child may still hold on to all of its memory.
        if _ran_out_of_memory(reply):
            raise Fault(faults.TOO_MUCH_MEMORY)
        return reply

    def _send(self, data: bytes) -> None:
        assert self._child
        left = memoryview(data)
        while left:
            try:
                left = left[self._child.connection.send(left) :]
            except TimeoutError:
                self._watch()

    def _receive(self) -> bytes:
        assert self._child
        searched = 0
        while (end := self._received.find(b"\n", searched)) < 0:
            searched = len(self._received)
            if searched > self._launcher.limits.reply:
                raise Fault(faults.TOO_LARGE)
            self._watch()
            try:
                chunk = self._child.connection.recv(_CHUNK)
            except TimeoutError:
                continue
            if not chunk:
                raise Fault(faults.CRASHED)
            self._received += chunk
        line = bytes(self._received[:end])
        del self._received[: end + 1]
        return line

    def _watch(self) -> None:
        if self._launcher.closed:
            self._launcher.check_alive()
        self.meter.look()


class _FailedCheck(Fault):
    def __init__(self, mistake: Mistake, result: CheckResult) -> None:
        super().__init__(mistake)
        self.result = result


def _ran_out_of_memory(reply: Any) -> bool:
    match reply:
        case {"error_kind": "MemoryError"} | {"error": {"kind": "MemoryError"}}:
            return True
        case {"calls": list(reports)}:
            return any(
                _ran_out_of_memory({"error": one.get("error")})
                for one in reports
                if isinstance(one, dict)
            )
    return False


def _obstacles_in(reply: Any) -> list[Obstacle]:
    try:
        return [typed(Obstacle).validate_python(reply["obstacle"])] if reply["obstacle"] else []
    except (ValueError, LookupError, TypeError):
        return []  # The check finds such a reply garbled.
