"""The limits that Linux itself enforces on a forked child."""

import ctypes
import os
import resource
import signal
from pathlib import Path

from looplab.running.limits import Limits

_PR_SET_PDEATHSIG = 1

libc = ctypes.CDLL(None, use_errno=True)


def address_space() -> int:
    return int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()


def apply_limits(limits: Limits, loaded: int) -> None:
    """In a child. `loaded` is the address space that it starts with."""
    end_with_parent()
    for kind, value in (
        (resource.RLIMIT_AS, loaded + limits.memory),
        (resource.RLIMIT_FSIZE, limits.file_size),
        (resource.RLIMIT_NOFILE, limits.open_files),
        (resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(kind)[1]
        allowed = value if hard == resource.RLIM_INFINITY else min(value, hard)
        resource.setrlimit(kind, (allowed, allowed))


def end_with_parent() -> None:
    prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def prctl(option: int, second: int, third: int = 0) -> None:
    checked(libc.prctl(option, *map(ctypes.c_ulong, (second, third, 0, 0))))


def checked(result: int) -> None:
    if result:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
