"""Start students' processes: forked from a warm server on Linux, and from cold elsewhere."""

import contextlib
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import psutil

from looplab.errors import UserError
from looplab.running.limits import Limits
from looplab.running.protocol import CANNOT_CONFINE, MAX_CONTROL_MESSAGE, READY, Cage

CAN_FORK = sys.platform == "linux"
_NEEDED_BY_PYTHON = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX")


class CannotConfine(UserError):
    def __init__(self, reason: str) -> None:
        super().__init__(
            f"Students' code cannot be confined on this system ({reason}), so nothing was graded.\n"
            "  - Grade on Linux 5.13 or later, with Landlock on and libseccomp2 installed. "
            "A virtual machine, WSL 2 or a container will do if its kernel has Landlock.\n"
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


class Launcher:
    """Starts a new Python for each notebook. It works on any system, and confines nothing."""

    def __init__(self, edition: str, limits: Limits) -> None:
        self.limits = limits
        self._edition = edition
        self._root = Path(tempfile.mkdtemp(prefix="looplab-")).resolve()
        self.closed = False

    def start(self) -> Child:
        self.check_alive()
        scratch = Path(tempfile.mkdtemp(dir=self._root))
        token = secrets.token_hex(16)
        # Windows cannot hand a socket to a new process, so the child calls back on loopback.
        with socket.create_server(("127.0.0.1", 0)) as listener:
            process = self._python("child", stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)
            port = listener.getsockname()[1]
            settings = {"edition": self._edition, "scratch": str(scratch), "port": port}
            assert process.stdin
            process.stdin.write(json.dumps({**settings, "token": token}).encode() + b"\n")
            process.stdin.flush()
            connection, pid = _accept(listener, token, process)
        return Child(pid, connection, scratch, lambda: _kill_tree(process))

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

    def __init__(self, edition: str, limits: Limits, cage: Cage | None) -> None:
        super().__init__(edition, limits)
        self._lock = threading.Lock()
        self._greeting: bytes | None = None
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._server = self._python("server", stdin=theirs, stderr=self._log)
        settings = {
            "edition": edition,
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


def open_launcher(edition: str, limits: Limits, cage: Cage | None = None) -> Launcher:
    if CAN_FORK:
        return ForkLauncher(edition, limits, cage)
    if cage:
        raise CannotConfine("it is not Linux")
    return Launcher(edition, limits)


def _import_path() -> list[str]:
    """This process's `sys.path`, without the working folder that `python -m` puts first."""
    packages = str(Path(__file__).parents[2])
    entries = [
        str(Path(entry).absolute()) for entry in sys.path if Path(entry).absolute() != Path.cwd()
    ]
    return list(dict.fromkeys([*entries, packages]))


def _accept(
    listener: socket.socket, token: str, process: "subprocess.Popen[bytes]"
) -> tuple[socket.socket, int]:
    listener.settimeout(0.5)
    while process.poll() is None:
        with contextlib.suppress(OSError):
            connection = listener.accept()[0]
            connection.settimeout(5)
            given, _, pid = connection.recv(len(token) + 11).partition(b" ")
            if secrets.compare_digest(given, token.encode()):
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                return connection, int(pid)
            connection.close()
    raise UserError("Python could not start for a notebook. Check that LangChain can be imported.")


def _kill_tree(process: "subprocess.Popen[bytes]") -> None:
    with contextlib.suppress(psutil.Error):
        for descendant in psutil.Process(process.pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                descendant.kill()
    process.kill()
    if process.stdin:
        process.stdin.close()
    process.wait()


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
