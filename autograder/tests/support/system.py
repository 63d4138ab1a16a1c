"""What this system can do, asked of the system and not of the code under test."""

import os
import stat
import sys
import sysconfig
from pathlib import Path

import pytest

LIBRARIES = Path(sysconfig.get_path("purelib"))
WITHOUT_LANDLOCK = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)  # landlock_create_ruleset
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""


def _can_confine():
    try:
        import py_landlock
        import pyseccomp  # noqa: F401

        return py_landlock.get_abi_version() > 0
    except Exception:
        return False


CAN_CONFINE = _can_confine()
needs_confinement = pytest.mark.skipif(not CAN_CONFINE, reason="It needs Linux with Landlock.")


def runtime_for_any_user(folder):
    """This Python, or the system's of the same version if this one lies in root's home."""
    if os.geteuid() != 0:
        pytest.skip("Only root can change to another user.")
    version = "{}.{}".format(*sys.version_info)
    for python in (Path(sys.executable).resolve(), Path(f"/usr/bin/python{version}")):
        folders = [*python.parents, *LIBRARIES.parents]
        if python.exists() and all(f.stat().st_mode & stat.S_IXOTH for f in folders):
            (folder / "bin").mkdir(parents=True)
            (folder / "bin/python").symlink_to(python)
            return folder
    pytest.skip("Another user cannot read this Python and its libraries.")
