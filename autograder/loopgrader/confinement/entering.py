"""Confine the fork server, and then each of its children further. Linux only; no root needed."""

import ctypes
import os
import struct
from pathlib import Path

from loopgrader.confinement import unprivileged
from looplab.running.rlimits import checked, end_with_parent, libc, prctl

_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 22, 38
_SECCOMP_MODE_FILTER = 2
_BPF_INSTRUCTION_BYTES = 8
_CAPABILITY_VERSION, _CAP_DAC_READ_SEARCH = 0x20080522, 2


class Confinement:
    def __init__(self, scratch_root: Path, hidden: list[str], user: int) -> None:
        """Confines this process, which must have one thread. Raises if the system cannot."""
        from loopgrader.confinement import landlock_rules, syscalls

        private = list(map(Path, hidden))
        self._restrict, self._user = landlock_rules.restrict, user
        program = syscalls.compile_filter()
        self._program = ctypes.create_string_buffer(program, len(program))
        if user:
            prctl(_PR_SET_NO_NEW_PRIVS, 1)
            unprivileged.prepare(scratch_root, private)
            return
        libraries = landlock_rules.library_paths()
        private = [*private, *landlock_rules.secrets_among(libraries), scratch_root]
        # The many rules that go around private files are inherited, so a child needs only a few.
        self._rules = landlock_rules.read_rules(libraries, [scratch_root])
        rules = landlock_rules.read_rules(libraries, private)
        prctl(_PR_SET_NO_NEW_PRIVS, 1)
        landlock_rules.restrict(rules, scratch_root)
        if os.geteuid() == 0:
            _give_up_root()

    def enter(self, scratch: Path) -> None:
        """In a child: keep to this folder and to the listed system calls."""
        if self._user:
            unprivileged.become(self._user, scratch)
            end_with_parent()  # a change of user clears it
        else:
            self._restrict(self._rules, scratch)
        length = len(self._program) // _BPF_INSTRUCTION_BYTES
        header = ctypes.create_string_buffer(
            struct.pack("HP", length, ctypes.addressof(self._program))
        )
        prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(header))


def _give_up_root() -> None:
    """Keep only the right to read libraries that another user installed, under `sudo`."""
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION, 0))
    sets = (ctypes.c_uint32 * 6)()
    checked(libc.capget(header, sets))
    kept = sets[1] & 1 << _CAP_DAC_READ_SEARCH
    checked(libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)))
