"""Where the kernel has no Landlock, root can run students' code as a user who owns nothing.

That guards only what file modes guard, so it suits a container that holds nothing else.
Children share the user, so run one at a time.
"""

import contextlib
import logging
import os
import shutil
import stat
import sys
import sysconfig
from importlib.metadata import distribution
from pathlib import Path

USER = 65123
"""From the range that Debian and Ubuntu never give out, so it owns nothing and needs no account."""

_MARKS_OF_A_CONTAINER = ("/.dockerenv", "/run/.containerenv", "/run/secrets/kubernetes.io")
_WRITABLE_BY_ALL = ("/tmp", "/var/tmp", "/var/crash", "/run/lock", "/dev/shm", "/dev/mqueue")


def is_called_for(*, in_container: bool) -> bool:
    """`in_container` says so where nothing else may show it."""
    if sys.platform != "linux" or os.geteuid() != 0:
        return False
    if not (in_container or any(Path(mark).exists() for mark in _MARKS_OF_A_CONTAINER)):
        return False
    try:
        import py_landlock

        return py_landlock.get_abi_version() < 1
    except Exception:
        return True


def close_folders(private: list[Path]) -> None:
    """In the grader, and for good. Owner and group keep their rights. `prepare` checks on it."""
    notice = f"Landlock cannot be used here, so students' code runs as user {USER}."
    libraries = _libraries()
    if not all(map(_is_open_to_all, libraries)):
        return
    for path in sorted(filter(Path.exists, private)):
        if _is_open_to_all(path) and not any(one.is_relative_to(path) for one in libraries):
            with contextlib.suppress(OSError):
                path.chmod(stat.S_IMODE(path.stat().st_mode) & ~stat.S_IRWXO)
                notice += f" Other users can no longer enter {path}."
    logging.getLogger(__name__).warning(notice)


def prepare(scratch_root: Path, private: list[Path]) -> None:
    """In the fork server. Raises unless the user would be shut out of everything private."""
    if os.geteuid() != 0:
        raise RuntimeError("there is no Landlock, and only root can change to another user")
    # Or else a right answer that imports something new would be marked wrong.
    for path in _libraries():
        if not _is_open_to_all(path):
            raise RuntimeError(f"there is no Landlock, and only root can import from {path}")
    for path in filter(Path.exists, private):
        if _is_open_to_all(path):
            raise RuntimeError(f"there is no Landlock, and every user can enter {path}")
    scratch_root.chmod(0o711)


def become(user: int, scratch: Path) -> None:
    """In a child, for good."""
    _sweep(user)
    os.chown(scratch, user, user)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def _libraries() -> list[Path]:
    installed = str(distribution("langchain").locate_file(""))
    places = (sysconfig.get_path("stdlib"), installed, Path(__file__).parent)
    return [Path(place).resolve() for place in places]


def _is_open_to_all(path: Path) -> bool:
    return all(folder.stat().st_mode & stat.S_IXOTH for folder in (path, *path.parents))


def _sweep(user: int) -> None:
    """One notebook must not pass the hidden checks' inputs to the next, which could show them."""
    for folder in filter(Path.is_dir, map(Path, _WRITABLE_BY_ALL)):
        for entry in folder.iterdir():
            try:
                status = entry.lstat()
            except FileNotFoundError:
                continue
            if status.st_uid == user:
                (shutil.rmtree if stat.S_ISDIR(status.st_mode) else os.unlink)(entry)
