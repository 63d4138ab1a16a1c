"""Start students' processes: forked from a warm server on Linux, and spawned elsewhere."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from looplab.errors import UserError
from looplab.running.limits import Limits
from looplab.running.protocol import CANNOT_CONFINE, MAX_CONTROL_MESSAGE, READY, Cage
from looplab.running.spawning import Spawned

CAN_FORK = sys.platform == "linux"
_NEEDED_BY_PYTHON = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX")


class CannotConfine(UserError):
    def __init__(self, reason: str) -> None:
        super().__init__(
            f"Students' code cannot be confined on this system ({reason}), so nothing was graded.\n"
            "  - Grade on Linux 5.13 or later, with Landlock on and libseccomp2 installed.\n"
            "  - Or grade in a container, as root, with the course mounted at /root/course. "
            "docs/confinement.md gives the command for Docker on a Mac or Windows.\n"
            "  - Or add --unconfined. Separate processes, time limits and outside judging remain, "
            "but a submission can then read and change your files and use the network."
        )


@dataclass(frozen=True)
class Child:
    pid: int
    connection: socket.socket
    scratch: Path
    kill: Callable[[], None]
    forked: bool = False

    def stop(self) -> None:
        self.kill()
        self.connection.close()
        _remove(self.scratch)


class _Turn(threading.local):
    is_one_students = False
    process: Spawned | None = None


class Launcher:
    """Spawns Python for each notebook or student. It works on any system, and confines nothing."""

    forks = False

    def __init__(self, edition: str, limits: Limits, extras: tuple[str, ...] = ()) -> None:
        self.limits = limits
        self._warming = {"edition": edition, "extras": extras}
        self._root = Path(tempfile.mkdtemp(prefix="looplab-")).resolve()
        self._turn = _Turn()
        self.closed = False

    @contextlib.contextmanager
    def one_student(self) -> Iterator[None]:
        """What this thread runs meanwhile is one student's, and so may share a process."""
        self._turn.is_one_students = True
        try:
            yield
        finally:
            self._turn.is_one_students = False
            if self._turn.process:
                self._turn.process.kill()
            self._turn.process = None

    def start(self) -> Child:
        self.check_alive()
        turn, process = self._turn, self._turn.process
        if process and process.is_fit_for_more():
            _remove(process.scratch)  # Windows kept any file that was left open.
        else:
            python = partial(self._python, "spawned")
            process = Spawned(python, self._warming, is_kept=turn.is_one_students)
            turn.process = process if turn.is_one_students else None
        process.work_in(Path(tempfile.mkdtemp(dir=self._root)))
        end = process.end_notebook if turn.is_one_students else process.kill
        return Child(process.pid, process.connection, process.scratch, end)

    def check_alive(self) -> None:
        """A child that died with its launcher must not count against the student."""
        if self.closed:
            raise UserError("Grading was stopped.")

    def close(self) -> None:
        self.closed = True
        _remove(self._root)

    def _python(self, module: str, **streams: Any) -> "subprocess.Popen[bytes]":
        home = str(self._root)
        environment = {
            **{name: os.environ[name] for name in _NEEDED_BY_PYTHON if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "IPYTHONDIR"), home),
            "PYTHONPATH": os.pathsep.join(_import_path()),
            "PYTHONHASHSEED": "0",  # the order of a set must not change a grade between runs
            "PYTHONUTF8": "1",
            "PYTHONBREAKPOINT": "0",
            "PATH": os.defpath,
            "LOOPLAB_GRADING": "1",
            # Each arena and each numeric thread would reserve memory that counts to the limit.
            "MALLOC_ARENA_MAX": "1",
            "OPENBLAS_NUM_THREADS": "1",
        }
        return subprocess.Popen(
            [sys.executable, "-P", "-m", f"looplab.running.{module}"],
            env=environment,
            cwd=home,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
            **streams,
        )


class ForkLauncher(Launcher):
    """Returns at once, while the server warms up."""

    forks = True

    def __init__(
        self, edition: str, limits: Limits, cage: Cage | None, extras: tuple[str, ...] = ()
    ) -> None:
        super().__init__(edition, limits, extras)
        self._lock = threading.Lock()
        self._greeting: bytes | None = None
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._server = self._python("server", stdin=theirs, stderr=self._log)
        settings = {
            **self._warming,
            "limits": asdict(limits),
            "root": str(self._root),
            "cage": cage,
        }
        self._control.send(json.dumps(settings).encode())

    def start(self) -> Child:
        ours, theirs = socket.socketpair()
        with theirs, self._lock, contextlib.ExitStack() as on_failure:
            on_failure.callback(ours.close)
            try:
                self._wait_until_warm()
                self.check_alive()
                scratch = tempfile.mkdtemp(dir=self._root)
                socket.send_fds(self._control, [os.fsencode(scratch)], [theirs.fileno()])
                pid = int(self._control.recv(MAX_CONTROL_MESSAGE))
            except (ConnectionError, ValueError):
                raise self._stopped() from None
            on_failure.pop_all()
        return Child(pid, ours, Path(scratch), lambda: self._kill(pid), forked=True)

    def check_alive(self) -> None:
        super().check_alive()
        if self._server.poll() is not None:
            raise self._stopped()

    def close(self) -> None:
        self.closed = True
        if self._greeting is None:
            self._server.kill()
        with contextlib.suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        self._server.wait()
        with self._lock:
            self._control.close()
            self._log.close()
        super().close()

    def _wait_until_warm(self) -> None:
        if self._greeting is None:
            self._greeting = self._control.recv(MAX_CONTROL_MESSAGE)
        if self._greeting.startswith(CANNOT_CONFINE):
            raise CannotConfine(self._greeting.removeprefix(CANNOT_CONFINE).decode())
        if self._greeting != READY:
            raise self._stopped()

    def _kill(self, pid: int) -> None:
        with self._lock, contextlib.suppress(OSError):
            if not self.closed and self._server.poll() is None:
                os.kill(pid, signal.SIGKILL)
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(pid, signal.SIGKILL)
                self._control.send(str(pid).encode())

    def _stopped(self) -> UserError:
        self._log.seek(0)
        last_words = self._log.read().decode(errors="replace")[-2000:]
        return UserError(
            "The process that runs notebooks has stopped. What is graded is kept; "
            f"run the command again to go on.\n{last_words}".strip()
        )


def open_launcher(
    edition: str, limits: Limits, cage: Cage | None = None, *, extras: tuple[str, ...] = ()
) -> Launcher:
    if CAN_FORK:
        return ForkLauncher(edition, limits, cage, extras)
    if cage:
        raise CannotConfine("it is not Linux")
    return Launcher(edition, limits, extras)


def _import_path() -> list[str]:
    """This process's `sys.path`, without the working folder that `python -m` puts first."""
    packages = str(Path(__file__).parents[2])
    entries = [
        str(Path(entry).absolute()) for entry in sys.path if Path(entry).absolute() != Path.cwd()
    ]
    return list(dict.fromkeys([*entries, packages]))


def _remove(folder: Path) -> None:
    try:
        folder.rmdir()
    except OSError:
        with contextlib.suppress(RecursionError):
            shutil.rmtree(folder, ignore_errors=True)
        if os.name == "posix" and folder.exists():
            # Folders that are nested too deeply for Python, or that were made unreadable.
            for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
                subprocess.run([*command, folder], stderr=subprocess.DEVNULL, check=False)


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
