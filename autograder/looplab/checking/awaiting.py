"""Await the student's coroutines from a check, which is ordinary code."""

import asyncio
import os
from collections.abc import Awaitable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

_loops: dict[int, asyncio.AbstractEventLoop] = {}
"""By process, since a forked child cannot use its parent's."""


def awaited(awaitable: Awaitable[Any]) -> Any:
    """Every call uses one event loop, as a notebook's cells do, so a connection can stay open."""
    loop = _loops.get(os.getpid())
    if loop is None or loop.is_running():  # An interrupted call may be stuck in it.
        loop = _loops[os.getpid()] = asyncio.new_event_loop()

    async def wait() -> Any:
        return await awaitable

    task = loop.create_task(wait())
    try:
        if not _in_a_running_loop():
            return loop.run_until_complete(task)
        # A kernel's own loop is busy with the cell that runs the check.
        helper = ThreadPoolExecutor(1)
        outcome = helper.submit(loop.run_until_complete, task)
        helper.shutdown(wait=False)
        return outcome.result()
    except KeyboardInterrupt:
        loop.call_soon_threadsafe(task.cancel)
        raise


def _in_a_running_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
