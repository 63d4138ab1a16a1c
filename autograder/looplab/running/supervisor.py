"""One notebook's run, seen from the judge. It outlives any child that hangs or dies."""

import ast
import json
from collections.abc import Callable
from dataclasses import astuple, dataclass
from itertools import count
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from looplab.checking.exercise import Check
from looplab.checking.mistakes import Failure, Mistake
from looplab.checking.results import MAX_TEXT, CheckResult
from looplab.checking.student import GARBLED
from looplab.errors import UserError
from looplab.running import faults
from looplab.running.faults import Fault
from looplab.running.launchers import Child, Launcher
from looplab.running.meter import TICK, Meter
from looplab.running.protocol import IMPORTING, READY, CellOutput
from looplab.syntax import line_span, parsed

_MOST_STATEMENTS = 100
_OUTPUT = TypeAdapter(CellOutput)
_CHUNK = 2**16

Result = TypeVar("Result")


@dataclass(frozen=True)
class CellRun:
    printed: str = ""
    error_kind: str = ""
    error_message: str = ""
    fault: Mistake | None = None
    """Why the cell, or a statement of it, was skipped."""


class Supervisor:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self.meter = Meter(launcher.limits)
        self._child: Child | None = None
        self._received = bytearray()
        self._history: list[str] = []

    def close(self) -> None:
        if self._child:
            self._child.stop()
        self._child = None

    def run_cell(self, source: str) -> CellRun:
        """If it hangs or crashes, its other statements still run, in a fresh child."""
        try:
            return self._step(lambda: self._run(source))
        except Fault as fault:
            tree = parsed(source)
            if tree and 1 < len(tree.body) <= _MOST_STATEMENTS:
                for statement in tree.body:
                    self.run_cell(_alone(statement, source))
            return CellRun(fault=fault.mistake)

    def run_check(self, check: Check, secret: str) -> CheckResult:
        met: list[Fault] = []

        def judge() -> CheckResult:
            met.clear()
            numbers = count()

            def transport(request: dict[str, Any]) -> Any:
                if not met:
                    try:
                        return self._exchange({"request": request, "first": not next(numbers)})
                    except Fault as fault:
                        met.append(fault)
                raise Failure(met[0].mistake)

            result = check.run(transport, secret)
            if met:
                raise _FailedCheck(met[0].mistake, result)
            return result

        try:
            return self._step(judge)
        except _FailedCheck as failed:
            return (
                failed.result if failed.result.status == "failed" else check.failed(failed.mistake)
            )

    def _step(self, action: Callable[[], Result], second_try: bool = False) -> Result:
        self._ensure_child()
        self.meter.begin_step()
        try:
            return action()
        except Fault as fault:
            self.close()
            self._launcher.check_alive()
            # The system may have killed it for want of memory, so a crash must repeat to count.
            if second_try or fault.mistake != faults.CRASHED:
                raise
        return self._step(action, second_try=True)

    def _run(self, source: str) -> CellRun:
        reply = self._exchange({"cell": source})
        try:
            output = _OUTPUT.validate_python(reply)
        except ValidationError:
            raise Fault(GARBLED) from None
        self._history.append(source)
        return CellRun(*(text[:MAX_TEXT] for text in astuple(output)))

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
        history, self._history = self._history, []
        for source in history:
            self.run_cell(source)
        self._ensure_child()

    def _exchange(self, message: dict[str, Any]) -> Any:
        self.meter.begin_call()
        try:
            self._send(json.dumps(message).encode() + b"\n")
            while (line := self._receive()) == IMPORTING:
                self.meter.begin_step()
        except ConnectionError:
            raise Fault(faults.CRASHED) from None
        self.meter.look(replied=True)
        try:
            reply = json.loads(line)
            if b"\\ud" in line.lower():  # half a surrogate pair could be written to no file
                reply = json.loads(json.dumps(reply, ensure_ascii=False).encode(errors="replace"))
        except (ValueError, RecursionError):
            raise Fault(GARBLED) from None
        match reply:
            # It may still hold on to all of its memory.
            case {"error_kind": "MemoryError"} | {"error": {"kind": "MemoryError"}}:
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


def _alone(statement: ast.stmt, source: str) -> str:
    """A statement as a cell of its own, at the line where it stood."""
    span = line_span(statement)
    padding: str = "\n" * span.start
    if hasattr(statement, "decorator_list"):
        return padding + "\n".join(source.split("\n")[span])
    return padding + (ast.get_source_segment(source, statement) or "")
