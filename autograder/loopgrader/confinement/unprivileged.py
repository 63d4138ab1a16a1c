"""Where the kernel has no Landlock, root can run students' code as a user who owns nothing.

That guards only what file modes guard, so it suits a container that holds nothing else.
Children share the user, so run one at a time.
"""

import os
import shutil
import stat
import sysconfig
from pathlib import Path

_WRITABLE_BY_ALL = ("/tmp", "/var/tmp", "/var/crash", "/run/lock", "/dev/shm", "/dev/mqueue")


def prepare(scratch_root: Path, private: list[Path]) -> None:
    """In the fork server. Raises unless the user would be shut out of everything private."""
    if os.geteuid() != 0:
        raise RuntimeError("there is no Landlock, and only root can change to another user")
    for path in filter(Path.exists, private):
        if _is_open_to_all(path):
            raise RuntimeError(f"there is no Landlock, and every user can enter {path}")
    # Or else a right answer that imports something new would be marked wrong.
    for path in (Path(sysconfig.get_path("stdlib")), Path(__file__).parent):
        if not _is_open_to_all(path):
            raise RuntimeError(f"there is no Landlock, and only root can import from {path}")
    scratch_root.chmod(0o711)


def become(user: int, scratch: Path) -> None:
    """In a child, for good."""
    _sweep(user)
    os.chown(scratch, user, user)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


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
