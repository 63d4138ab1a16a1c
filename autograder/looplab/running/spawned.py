"""A student's process where there is no `fork`. It runs their notebooks one after another.

Importing LangChain takes twenty times as long as a notebook does, so it is done once. Between
notebooks the process is put back as it was, or else it ends and the launcher starts another.
"""

import gc
import json
import os
import socket
import sys
import threading
import traceback
from contextvars import copy_context
from pathlib import Path
from typing import Any

from looplab.imports import import_cheaply


def main() -> None:
    gc.disable()
    settings = json.loads(sys.stdin.readline())
    import_cheaply()
    from looplab.i18n import translations
    from looplab.running.child import serve
    from looplab.running.snapshot import Snapshot
    from looplab.running.warming import warm_runner

    runner = warm_runner(settings["edition"], rounds=1, extras=settings["extras"])
    translations(settings["edition"])
    _end_with_the_grader()
    home, change_folder = Path.cwd(), os.chdir
    snapshot = Snapshot() if settings["is_kept"] else None
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
    gc.enable()
    os.dup2(1, 2)  # The launcher's log is only for a start that fails.
    while True:
        connection = _call(settings)
        scratch = os.fsdecode(_line_from(connection))
        os.environ.update(USERPROFILE=scratch, TEMP=scratch)
        copy_context().run(serve, connection, runner, scratch)
        change_folder(home)  # Windows cannot delete a folder that a process works in.
        connection.close()
        if not (snapshot and snapshot.restore()):
            return


def _call(settings: dict[str, Any]) -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", settings["port"]))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.sendall(f"{settings['token']} {os.getpid():10}".encode())
    return connection


def _line_from(connection: socket.socket) -> bytes:
    with connection.makefile("rb") as lines:
        return lines.readline().removesuffix(b"\n")


def _end_with_the_grader() -> None:
    """The grader holds the other end of standard input. Cells get an empty one instead."""
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait() -> None:
        os.read(lifeline, 1)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


if __name__ == "__main__":
    try:
        main()
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(0)
