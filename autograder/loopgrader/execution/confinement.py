"""Confine the fork server, and then each of its children further. Linux only; no root needed."""

import ctypes
import os
import resource
import signal
import struct
from pathlib import Path

from loopgrader.execution import unprivileged
from loopgrader.execution.limits import Limits

_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_SECCOMP_MODE_FILTER = 2
_BPF_INSTRUCTION_BYTES = 8
_CAPABILITY_VERSION, _CAP_DAC_READ_SEARCH = 0x20080522, 2

_libc = ctypes.CDLL(None, use_errno=True)


class Confinement:
    def __init__(self, scratch_root: Path, private: list[Path], user: int = 0) -> None:
        """Confines this process, which must have one thread. Raises if the system cannot."""
        from loopgrader.execution import files, syscalls

        self._restrict, self._user = files.restrict, user
        program = syscalls.compile_filter()
        self._program = ctypes.create_string_buffer(program, len(program))
        if user:
            _prctl(_PR_SET_NO_NEW_PRIVS, 1)
            unprivileged.prepare(scratch_root, private)
            return
        libraries = files.library_paths()
        private = [*private, *files.secrets_among(libraries), scratch_root]
        # The many rules that go around private files are inherited, so a child needs only a few.
        self._rules = files.read_rules(libraries, [scratch_root])
        rules = files.read_rules(libraries, private)
        _prctl(_PR_SET_NO_NEW_PRIVS, 1)
        files.restrict(rules, scratch_root)
        if os.geteuid() == 0:
            _give_up_root()

    def enter(self, scratch: Path) -> None:
        """In a child: keep to this folder and to the listed system calls."""
        if self._user:
            unprivileged.become(self._user, scratch)
            _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)  # a change of user clears it
        else:
            self._restrict(self._rules, scratch)
        length = len(self._program) // _BPF_INSTRUCTION_BYTES
        header = ctypes.create_string_buffer(
            struct.pack("HP", length, ctypes.addressof(self._program))
        )
        _prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(header))


def address_space() -> int:
    return int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()


def apply_limits(limits: Limits, loaded: int) -> None:
    """In a child. `loaded` is the address space that it starts with."""
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    for kind, value in (
        (resource.RLIMIT_AS, loaded + limits.memory),
        (resource.RLIMIT_FSIZE, limits.file_size),
        (resource.RLIMIT_NOFILE, limits.open_files),
        (resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(kind)[1]
        allowed = value if hard == resource.RLIM_INFINITY else min(value, hard)
        resource.setrlimit(kind, (allowed, allowed))


def _give_up_root() -> None:
    """Keep only the right to read libraries that another user installed, under `sudo`."""
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION, 0))
    sets = (ctypes.c_uint32 * 6)()
    _checked(_libc.capget(header, sets))
    kept = sets[1] & 1 << _CAP_DAC_READ_SEARCH
    _checked(_libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)))


def _prctl(option: int, second: int, third: int = 0) -> None:
    _checked(_libc.prctl(option, *map(ctypes.c_ulong, (second, third, 0, 0))))


def _checked(result: int) -> None:
    if result:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
