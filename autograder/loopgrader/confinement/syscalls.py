"""Which system calls a student's process may make, enforced by seccomp.

Only what is listed passes. So there is no new process, socket, signal, ptrace, io_uring or
shared memory, and no change to a file's mode, owner, times or attributes.
"""

import errno
import fcntl
import os
import socket
import tempfile
import termios

import pyseccomp as seccomp
from pyseccomp import EQ, MASKED_EQ, Arg

_MEMORY = "brk mmap munmap mremap mprotect madvise membarrier"
_THREADS = """futex set_robust_list rseq set_tid_address sched_yield sched_getaffinity getcpu
    exit exit_group restart_syscall"""
_OWN_SIGNALS = """rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait rt_sigsuspend
    sigaltstack alarm setitimer getitimer pause"""
_TIME = "clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage"
_IDENTITY = """getpid getppid gettid getuid geteuid getgid getegid getgroups getrlimit uname
    sysinfo getrandom"""
_OPEN_FILES = """read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 fstat fstatfs
    ftruncate fsync fdatasync getdents64 pipe pipe2"""
# Landlock decides which paths these reach.
_PATHS = """stat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat getcwd
    chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2"""
_EVENT_LOOP = """poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd2 sendto recvfrom getsockname getpeername getsockopt shutdown"""

# Not F_SETOWN, which would send signals, nor F_SETLEASE or F_SETPIPE_SZ.
_FCNTL = "F_DUPFD F_DUPFD_CLOEXEC F_GETFD F_SETFD F_GETFL F_SETFL F_GETLK F_SETLK F_SETLKW"
_IOCTL = "FIONBIO FIOCLEX FIONCLEX FIONREAD TCGETS TIOCGWINSZ"
_CLONE_THREAD = 0x10000
_SOCKET_TYPE = 0xF


def compile_filter() -> bytes:
    """The BPF program. Compiling takes far longer than loading, so it is done once."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: Arg) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(seccomp.ALLOW, name, *conditions)

    groups = _MEMORY, _THREADS, _OWN_SIGNALS, _TIME, _IDENTITY, _OPEN_FILES, _PATHS, _EVENT_LOOP
    for name in " ".join(groups).split():
        allow(name)
    # A filter cannot read clone3's flags. On ENOSYS the C library falls back to clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    allow("clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # asyncio needs a pair. One of datagrams could send to any address.
    stream = Arg(1, MASKED_EQ, _SOCKET_TYPE, socket.SOCK_STREAM)
    allow("socketpair", Arg(0, EQ, socket.AF_UNIX), stream)
    allow("prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    for command in _FCNTL.split():
        allow("fcntl", Arg(1, EQ, getattr(fcntl, command)))
    for request in _IOCTL.split():
        allow("ioctl", Arg(1, EQ, getattr(termios, request)))
    # Before Linux 6.2, Landlock lets O_RDONLY | O_TRUNC empty a file that is only readable.
    for name, flags in (("open", 1), ("openat", 2)):
        allow(name, Arg(flags, MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    with tempfile.TemporaryFile() as program:
        rules.export_bpf(program)
        program.seek(0)
        return program.read()
