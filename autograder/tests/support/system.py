"""What this system can do, asked of the system and not of the code under test."""

import pytest


def _can_confine():
    try:
        import py_landlock
        import pyseccomp  # noqa: F401

        return py_landlock.get_abi_version() > 0
    except Exception:
        return False


CAN_CONFINE = _can_confine()
needs_confinement = pytest.mark.skipif(not CAN_CONFINE, reason="It needs Linux with Landlock.")
