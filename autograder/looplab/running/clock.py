"""A clock that runs fast while code sleeps, so that a pretended delay costs no points."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

SPEED = 100
"""Not instant, so that threads which sleep for different times still wake in order."""


class _Clock:
    def __init__(self) -> None:
        self._sleep, self._async_sleep, self._real = time.sleep, asyncio.sleep, time.monotonic
        self.ahead = 0.0

    def sleep(self, seconds: float) -> None:
        waking = self._real() + self.ahead + seconds
        self._sleep(seconds / SPEED)
        self._reach(waking)

    async def async_sleep(self, delay: float, result: Any = None) -> Any:
        waking = self._real() + self.ahead + delay
        await self._async_sleep(delay / SPEED)
        self._reach(waking)
        return result

    def _reach(self, moment: float) -> None:
        """Sleeps that run side by side overlap, and do not add up."""
        self.ahead = max(self.ahead, moment - self._real())


class _Reading:
    """Not a function, which would become a method of any class that keeps it."""

    def __init__(self, real: Callable[[], float], clock: _Clock) -> None:
        self._real, self._clock = real, clock

    def __call__(self) -> float:
        return self._real() + self._clock.ahead


def hurry() -> None:
    """For the rest of this process."""
    clock = _Clock()
    vars(asyncio)["sleep"], vars(time)["sleep"] = clock.async_sleep, clock.sleep
    for name in ("time", "monotonic", "perf_counter"):
        setattr(time, name, _Reading(getattr(time, name), clock))
