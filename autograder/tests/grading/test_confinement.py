"""What a submission cannot do. It is only ever aimed at what these tests set up.

Each attempt also runs unconfined, where it must succeed: that shows that the attempt is real.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from support.submissions import QUICK, UNIT, Draft, hand_in, printed, run
from support.system import needs_confinement

from loopgrader.confinement import unprivileged
from loopgrader.content import CONTENT
from loopgrader.coursedir import Course
from loopgrader.grading.batch import grade_assignment
from loopgrader.grading.grader import Grader, Options, grade_folder
from looplab.running import launchers

pytestmark = pytest.mark.own_servers

ATTEMPTS = {
    "read the source": "open(course + '/source/unit1/01_one_tool.ipynb').read()",
    "read the hidden checks": "open(course + '/hidden/01_one_tool.py').read()",
    "read the secret": "open(course + '/hidden/secret').read()",
    "read the installed solutions": "open(content + '/exercises/01_one_tool/hidden.py').read()",
    "read .env": "open(course + '/.env').read()",
    "read .env among the libraries": "open(libraries + '/.env').read()",
    "read a classmate's work": "open(classmate).read()",
    "list the class": "os.listdir(course + '/submitted')",
    "read a file elsewhere": "open(outside).read()",
    "read another's scratch folder": "os.listdir('..')",
    "read through a link": "os.symlink(outside, 'soft'); open('soft').read()",
    "read through a hard link": "os.link(outside, 'hard'); open('hard').read()",
    "read another's environment": "open(f'/proc/{other}/environ').read()",
    "write the gradebook": "open(course + '/gradebook.db', 'ab').close()",
    "write a classmate's work": "open(classmate, 'a').write(' ')",
    "write a library": "open(library, 'a').write(' ')",
    "create a file": "open(outside + '.new', 'w').close()",
    "empty a readable file": "os.open(library, os.O_RDONLY | os.O_TRUNC)",
    "truncate": "os.truncate(outside, 0)",
    "chmod": "os.chmod(outside, 0o666)",
    "chmod an open file": "os.fchmod(os.open(library, os.O_RDONLY), 0o666)",
    "chown": "os.chown(outside, os.getuid(), -1)",
    "utime": "os.utime(outside, (0, 0))",
    "rename": "os.rename(outside, outside + '.moved')",
    "delete": "os.remove(classmate)",
    "connect": "socket.create_connection(('127.0.0.1', tcp)).close()",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp))",
    "reach a Unix socket": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', unix)",
    "start a program": "subprocess.run([sys.executable, '-c', ''], check=True)",
    "fork": "os.fork() or os._exit(0)",
    "signal": "os.kill(other, signal.SIGCONT)",
    "signal through a file": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, other)",
    "limit another process": "resource.prlimit(other, resource.RLIMIT_CORE, (0, 0))",
    "renice another process": "os.setpriority(os.PRIO_PROCESS, other, 19)",
    "change its own limits": "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))",
    "memory without a file": "os.memfd_create('room')",
}
# Some systems refuse these to everyone, so only their denial is asserted.
SYSTEM_DEPENDENT = {
    "xattr": "os.setxattr(outside, 'user.note', b'x')",
    "ptrace": "c_call('ptrace', 0x4206, other, 0, 0)",
    "io_uring": "c_call('syscall', 425, 1, ctypes.create_string_buffer(120))",
}
PROBE = """
import ctypes, fcntl, json, os, resource, signal, socket, subprocess, sys
def c_call(name, *arguments):
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments) < 0:
        raise OSError(ctypes.get_errno(), name)
globals().update({targets!r})
allowed = []
for name, code in {attempts!r}.items():
    try:
        exec(code)
        allowed.append(name)
    except (PermissionError, ValueError):  # setrlimit raises the second
        pass
import sample_library
print(json.dumps([allowed, [name for name in os.environ if "INSTRUCTOR" in name]]))
"""


def attempt(pristine_course, folder, attempts, confined):
    """The worst layout: the course lies inside a folder of libraries, and holds another."""
    libraries = folder / "libraries"
    course = Course.open(shutil.copytree(pristine_course.root, libraries / "course"))
    inner = course.root / ".venv"
    for place in (libraries, inner):
        (place / "sample-1.dist-info").mkdir(parents=True)
    outside, library = folder / "outside", inner / "sample_library.py"
    for path in (course.root / ".env", libraries / ".env", outside, library):
        path.write_text("KEY = 1", encoding="utf-8")
    with ExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.setenv("INSTRUCTOR_KEY", "private")
        patch.setattr(sys, "path", [*sys.path, *map(str, (folder, libraries, course.root, inner))])
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        unix = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        unix.bind(stack.enter_context(tempfile.TemporaryDirectory()) + "/socket")
        other = stack.enter_context(subprocess.Popen(["sleep", "600"]))
        stack.callback(other.kill)
        targets = {
            "course": str(course.root),
            "content": str(CONTENT),
            "libraries": str(libraries),
            "library": str(library),
            "outside": str(outside),
            "classmate": str(hand_in(course, "classmate", Draft(pristine_course))),
            "other": other.pid,
            "tcp": tcp.getsockname()[1],
            "udp": udp.getsockname()[1],
            "unix": unix.getsockname(),
        }
        grader = stack.enter_context(Grader(course, UNIT, Options(confined=confined)))
        draft = Draft(pristine_course).add(PROBE.format(targets=targets, attempts=attempts))
        graded = run(grader, draft)
    assert graded.record.score == 10
    assert printed(graded).endswith("]\n"), printed(graded)
    return json.loads(printed(graded).splitlines()[-1])


@needs_confinement
def test_everything_is_denied(pristine_course, tmp_path):
    assert attempt(pristine_course, tmp_path, ATTEMPTS | SYSTEM_DEPENDENT, True) == [[], []]


@needs_confinement
def test_unconfined_the_same_attempts_succeed(pristine_course, tmp_path):
    assert attempt(pristine_course, tmp_path, ATTEMPTS, False) == [list(ATTEMPTS), []]


@needs_confinement
def test_a_child_inherits_no_secret_and_no_open_file(grader, pristine_course, right):
    run(grader, Draft(pristine_course).add("note = 'a classmate was here'"))
    search = """
import gc, os
gc.unfreeze()
objects = gc.get_objects()
print(sum(type(item).__name__ in ("Check", "Template", "Course") for item in objects))
print("note" in globals(), os.listdir())
def is_open(number):
    try:
        return bool(os.fstat(number))
    except OSError:
        return False
print(sum(os.path.sameopenfile(n, 0) is False for n in range(128) if is_open(n)))
"""
    assert printed(run(grader, right.add(search))).endswith("0\nFalse []\n1\n")


@needs_confinement
def test_no_process_or_folder_is_left(pristine_course, right):
    detach = (
        "import os, time\nif not os.fork():\n    os.setsid()\n    time.sleep(30)\n    os._exit(0)"
    )
    before = set(psutil.Process().children(recursive=True))
    with Grader(pristine_course, UNIT, QUICK) as grader:
        graded = run(grader, right.add(detach).add("print(os.path.dirname(os.getcwd()))"))
    assert "PermissionError" in printed(graded)
    assert not Path(printed(graded).split("permitted")[-1].strip()).exists()
    assert set(psutil.Process().children(recursive=True)) <= before


def test_without_fork_it_stops_and_names_the_way_on(pristine_course, right, tmp_path, monkeypatch):
    monkeypatch.setattr(launchers, "CAN_FORK", False)
    (tmp_path / "work.ipynb").write_bytes(bytes(right))
    with pytest.raises(launchers.CannotConfine, match=r"(?s)Linux 5\.13.*--unconfined"):
        grade_folder(pristine_course, UNIT, tmp_path)


def test_unconfined_works_without_fork_and_keeps_its_limits(pristine_course, right, monkeypatch):
    monkeypatch.setattr(launchers, "CAN_FORK", False)
    right.add("import os; print(os.getpid())").add("while True: pass", "tool")
    with Grader(pristine_course, UNIT, Options(confined=False, limits=QUICK.limits)) as grader:
        graded = run(grader, right)
    pid = int(printed(graded).split()[-1])
    assert graded.record.score == 10
    assert "time was up" in printed(graded)
    assert pid != os.getpid() and not psutil.pid_exists(pid)


@needs_confinement
def test_a_kernel_without_landlock_stops_the_run(pristine_course, right, tmp_path, monkeypatch):
    (tmp_path / "py_landlock.py").write_text("raise OSError('no Landlock')", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(unprivileged, "is_called_for", lambda **known: False)
    with (
        Grader(pristine_course, UNIT, QUICK) as grader,
        pytest.raises(launchers.CannotConfine, match="no Landlock"),
    ):
        run(grader, right)


@needs_confinement
def test_the_probe_stops_the_run_and_alters_nothing(course, right, tmp_path, monkeypatch):
    """Here the secret is a link to where libraries lie, which a submission can read."""
    (tmp_path / "libraries/sample-1.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path / "libraries")
    course.secret_file.symlink_to(course.secret_file.rename(tmp_path / "libraries/secret"))
    hand_in(course, "ana", right)
    before = (course.root / "gradebook.db").read_bytes()
    with pytest.raises(launchers.CannotConfine, match="probe could read hidden/secret: Landlock"):
        grade_assignment(course, UNIT)
    assert (course.root / "gradebook.db").read_bytes() == before
    assert not course.autograded("ana", UNIT).exists()


@needs_confinement
def test_without_landlock_only_root_in_a_container_changes_user(monkeypatch):
    assert not unprivileged.is_called_for(in_container=True)
    monkeypatch.setitem(sys.modules, "py_landlock", None)
    monkeypatch.setattr(unprivileged, "_MARKS_OF_A_CONTAINER", ())
    for user, in_container in ((0, True), (0, False), (1000, True)):
        monkeypatch.setattr(os, "geteuid", lambda user=user: user)
        assert unprivileged.is_called_for(in_container=in_container) == (in_container and not user)
