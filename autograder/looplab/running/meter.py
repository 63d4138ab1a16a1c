"""Watch what a notebook's processes use, from outside them."""

import contextlib
import os
import stat
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from looplab.running import faults
from looplab.running.faults import Fault, OutOfTime
from looplab.running.launchers import Child
from looplab.running.limits import Limits

TICK = 0.1
"""Seconds between looks at a child. Most notebooks are done before the first."""

_LEAST_SHARE = 1 / 12
_LIBRARIES = 512 * 2**20


class Meter:
    """Counts CPU time and time asleep, never time spent queueing for a busy core.

    Each timeout cuts what a later step of its kind may take to a quarter, down to a twelfth.
    So code that hangs everywhere costs little, and right code elsewhere still has ample time.
    """

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._total = 0.0
        self._shares = {"statement": 1.0, "check": 1.0}
        self.kind = "statement"
        self.begin_step()

    @property
    def met_a_time_limit(self) -> bool:
        return min(self._shares.values()) < 1

    def follow(self, child: Child) -> None:
        self._total += TICK  # or else children that die young would never use up the time
        if self._total > self._limits.notebook_seconds:
            raise OutOfTime
        self._child = child
        self._process: psutil.Process | None = None
        self._looked = time.monotonic()
        self._cpu_seen = 0.0
        if not child.forked:
            self._cpu_seen = self._cpu_time()  # it has imported the libraries itself

    def begin_step(self) -> None:
        """A statement or a check begins."""
        self._step_cpu = self._step_waiting = 0.0
        self.begin_call()

    def begin_call(self) -> None:
        self._call_cpu = self._call_waiting = 0.0
        self._call_began = time.monotonic()

    def look(self, replied: bool = False) -> None:
        """Raise `Fault` or `OutOfTime` if a limit is passed. Cheap when called often."""
        now = time.monotonic()
        if now - self._looked < TICK:
            return
        # If the grader itself was held up or suspended, that is not the student's time.
        elapsed = min(now - self._looked, 2 * TICK)
        in_call = min(elapsed, now - self._call_began)
        whole_tick_in_call = self._call_began <= self._looked
        self._looked = now
        try:
            cpu = self._cpu_time() - self._cpu_seen
            self._cpu_seen += cpu
            waiting = 0 if self._is_runnable() else max(0, in_call - cpu)
            self._check_room()
        except psutil.Error:
            raise Fault(faults.CRASHED) from None
        self._total += cpu + waiting
        # Once it has replied, nothing shows whether it had slept or queued for a core.
        waiting = 0 if replied else waiting
        self._charge(cpu if whole_tick_in_call else min(cpu, in_call), waiting)

    def _charge(self, cpu: float, waiting: float) -> None:
        limits = self._limits
        self._call_cpu += cpu
        self._step_cpu += cpu
        self._call_waiting += waiting
        self._step_waiting += waiting
        if self._total > limits.notebook_seconds:
            raise OutOfTime
        share = self._shares[self.kind]
        worked = max(self._step_cpu, self._call_cpu / share)
        waited = max(self._step_waiting, self._call_waiting / share)
        if worked > limits.cpu_seconds or waited > limits.waiting_seconds:
            self._shares[self.kind] = max(share / 4, _LEAST_SHARE)
            raise Fault(faults.TOO_SLOW)

    @property
    def _watched(self) -> psutil.Process:
        self._process = self._process or psutil.Process(self._child.pid)
        return self._process

    def _cpu_time(self) -> float:
        times = self._watched.cpu_times()
        return float(times.user + times.system)

    def _is_runnable(self) -> bool:
        """Only Linux tells. Elsewhere, all time off the CPU counts as waiting."""
        if sys.platform != "linux":
            return False
        with contextlib.suppress(OSError):
            for thread in Path(f"/proc/{self._child.pid}/task").iterdir():
                if (thread / "stat").read_bytes().rpartition(b") ")[2].startswith(b"R"):
                    return True
        return False

    def _check_room(self) -> None:
        limits = self._limits
        memory, threads = self._watched.memory_info().rss, self._watched.num_threads()
        if memory > limits.memory + _LIBRARIES or threads > limits.threads:
            raise Fault(faults.TOO_MUCH_MEMORY)
        used = 0
        try:
            for count, size in enumerate(self._file_sizes()):
                used += size
                if count >= limits.files or used > limits.disk:
                    raise Fault(faults.TOO_MUCH_DISK)
        except OSError:  # a folder made unreadable, or nested too deeply to measure
            raise Fault(faults.TOO_MUCH_DISK) from None

    def _file_sizes(self) -> Iterator[int]:
        folders = [str(self._child.scratch)]
        while folders:
            with contextlib.suppress(FileNotFoundError), os.scandir(folders.pop()) as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    yield entry.stat(follow_symlinks=False).st_size
        # A file that is deleted while open has no name, and still takes room.
        with contextlib.suppress(OSError):
            for handle in Path(f"/proc/{self._child.pid}/fd").iterdir():
                status = handle.stat()
                if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                    yield status.st_size
