"""What a student's checks cost, against the bare agent runs inside them."""

import contextlib
import io
import os
import sys
import time
from collections.abc import Callable
from types import ModuleType
from typing import Any

import nbformat

from loopgrader.content import CONTENT
from looplab.checking import wire
from looplab.checking.exercise import Exercise, load_exercise
from looplab.checking.observer import Observer
from looplab.syllabus import load_syllabus

RUNS = 15


class BareObserver(Observer):
    def seconds_for(self, request: dict[str, Any]) -> float:
        """Only the call itself: no recording, encoding, judging or drawing."""
        elapsed = 0.0
        for arguments in request["calls"]:
            value, start = None, time.perf_counter()
            with contextlib.suppress(Exception):
                value = self._perform(request, arguments)
            elapsed += time.perf_counter() - start
            wire.encode(value, self._keep)
        return elapsed


def _requests_by_check(exercise: Exercise, namespace: dict[str, Any]) -> list[list[dict[str, Any]]]:
    logs: list[list[dict[str, Any]]] = []

    def logging_to(observer: Observer) -> Callable[[dict[str, Any]], Any]:
        def transport(request: dict[str, Any]) -> Any:
            logs[-1].append(request)
            return observer(request)

        logs.append([])
        return transport

    for check in exercise.checks:
        assert check.run(logging_to(Observer(namespace))).score
    return logs


def _measure(name: str) -> tuple[float, float]:
    folder = CONTENT / "exercises" / name
    sys.modules["student"] = ModuleType("student")
    namespace = vars(sys.modules["student"])
    for cell in nbformat.read(folder / f"{name}.ipynb", 4).cells:
        role = cell.metadata.get("nbgrader")
        if role and not role["grade"]:
            exec(cell.source, namespace)
    exercise = load_exercise(folder / "checks.py")
    logs = _requests_by_check(exercise, namespace)
    checked, bare = [], []
    for _run in range(RUNS):
        with contextlib.chdir(folder):
            start = time.perf_counter()
            for part in exercise.parts:
                exec(f"looplab.check({name!r}, {part!r})", namespace)
            checked.append(time.perf_counter() - start)
        replays = [(BareObserver(namespace), log) for log in logs]
        bare.append(sum(seen.seconds_for(request) for seen, log in replays for request in log))
    return min(checked), min(bare)


def main() -> None:
    os.environ["LOOPLAB_PROVIDER"] = "offline"
    print(f"{'visible checks of':24}{'looplab.check':>14}{'bare runs':>12}{'ratio':>7}")
    for name in load_syllabus(CONTENT).exercises:
        with contextlib.redirect_stdout(io.StringIO()):
            checked, bare = _measure(name)
        print(f"{name:24}{checked * 1000:11.1f} ms{bare * 1000:9.1f} ms{checked / bare:7.2f}")
    print("target: at most 2")


if __name__ == "__main__":
    main()
