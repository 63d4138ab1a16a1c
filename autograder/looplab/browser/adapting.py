"""Let the libraries run where there are no threads, no sockets and few compiled packages."""

import asyncio
import inspect
import sys
import time
from collections.abc import Callable, Coroutine, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module, metadata
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from looplab.i18n import _

STAND_INS = Path(__file__).with_name("stand_ins")
ONLY_IMPORTED = ("psutil", "sqlite_vec", "tiktoken")
"""Compiled libraries that others import at their top, and that no notebook comes to use."""
_NAP_SECONDS = 0.002
_plain_sleep = inspect.unwrap(time.sleep)
"""Pyodide's own switches stacks where the browser can, which the saved memory cannot."""


def adapt() -> None:
    """For the rest of this Python's life."""
    sys.meta_path.insert(0, _StandIns)
    sys.modules.update({name: _Absent(name) for name in ONLY_IMPORTED})
    ThreadPoolExecutor.submit = submit_at_once  # type: ignore[method-assign, assignment]
    vars(asyncio).update(run=run_to_the_end, new_event_loop=BlockingLoop)
    vars(time)["sleep"] = sleep
    metadata.DistributionFinder.Context.path = property(_folders_of_packages)  # type: ignore[method-assign, assignment]
    # LangChain makes one for each client. There is no connection here to use it.
    vars(import_module("httpx2"))["create_ssl_context"] = lambda **options: True


def _folders_of_packages(search: metadata.DistributionFinder.Context) -> list[str]:
    """To look inside the standard library's zip, the browser would have to fetch it."""
    return [one for one in vars(search).get("path", sys.path) if not str(one).endswith(".zip")]


class _StandIns:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [str(STAND_INS)]) if path is None else None


class _Absent(ModuleType):
    def __getattr__(self, name: str) -> Any:
        message = _("`{package}` does not run in a browser. It needs a local install.")
        raise AttributeError(message.format(package=self.__name__))


def submit_at_once(
    pool: ThreadPoolExecutor, function: Callable[..., Any], /, *args: Any, **kwargs: Any
) -> Future[Any]:
    future: Future[Any] = Future()
    try:
        future.set_result(function(*args, **kwargs))
    except KeyboardInterrupt:
        raise  # It is meant for the cell, and not for one of its tasks.
    except BaseException as error:
        future.set_exception(error)
    return future


def sleep(seconds: float) -> None:
    """In naps, since an interrupt is only noticed while Python's own code runs."""
    waking = time.monotonic() + seconds
    while (left := waking - time.monotonic()) > 0:
        _plain_sleep(min(left, _NAP_SECONDS))


class BlockingLoop(asyncio.BaseEventLoop):
    """It has timers and tasks, and nothing else to wait for."""

    def __init__(self) -> None:
        super().__init__()
        self._selector = SimpleNamespace(select=lambda wait: sleep(1 if wait is None else wait))

    def _process_events(self, events: None) -> None:
        """There are none."""

    def _write_to_self(self) -> None:
        """No other thread has to wake it."""

    def run_until_complete(self, future: Any) -> Any:
        with _outside_the_running_loop():
            return super().run_until_complete(future)


def run_to_the_end(main: Coroutine[Any, Any, Any], **options: Any) -> Any:
    """`asyncio.run`, whose Pyodide form not every browser can run."""
    with _outside_the_running_loop(), asyncio.Runner(loop_factory=BlockingLoop) as runner:
        return runner.run(main)


@contextmanager
def _outside_the_running_loop() -> Iterator[None]:
    outer = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        asyncio._set_running_loop(outer)
