"""What the views of a run cost beside the run, and how that grows with its length."""

import os
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO
from typing import Any, TypeVar
from unittest import mock

from langchain.agents import create_agent
from langchain_core.tools import tool

import looplab
from looplab.model.script import call
from looplab.views.diagram import Diagram
from looplab.views.present import bundle_of
from looplab.views.recording import record
from looplab.views.stepper import Stepper

SIZES = (100, 400, 800)

T = TypeVar("T")


@tool
def search(query: str) -> str:
    """Look a fact up."""
    return f"One more fact about {query}."


def main() -> None:
    _measure(10)  # Pays for the imports that LangGraph makes on first use.
    costs = {size: _measure(size) for size in SIZES}
    print("Views of one run, as a share of the CPU time of the run itself")
    for size, (run, views) in costs.items():
        shares = ", ".join(f"{name} {seconds / run:.3f}" for name, seconds in views.items())
        print(f"  {size} messages: all {sum(views.values()) / run:.2f}x ({shares})")
    print(f"Time per message at {SIZES[-1]} messages against {SIZES[0]} (1 is linear)")
    for name in ("show", "draw every step", "move one step"):
        small, large = (costs[size][1][name] / size for size in (SIZES[0], SIZES[-1]))
        print(f"  {name}: {large / small:.2f}x")


def _measure(messages: int) -> tuple[float, dict[str, float]]:
    """The seconds that a run of this many messages takes, and those that each view adds."""
    calls = [call("search", query=f"topic {n}") for n in range(messages // 2 - 1)]
    agent: Any = create_agent(looplab.FakeModel([*calls, "Done."]), [search])
    request = ({"messages": [("user", "Tell me everything.")]}, {"recursion_limit": messages})
    run, result = _cpu(lambda: agent.invoke(*request))
    recording, recorded = _cpu(lambda: record(agent, *request))

    def draw() -> Stepper:
        stepper = Stepper(recorded, Diagram(agent))
        bundle_of(stepper.text(), stepper.html())
        return stepper

    drawing, stepper = _cpu(draw)
    views = {
        "show": _cpu(lambda: looplab.show(result))[0],
        "record the steps": recording - run,
        "draw every step": drawing,
        "move one step": _cpu(lambda: stepper.html_at(messages - 1))[0],
    }
    with mock.patch.dict(os.environ, LOOPLAB_GRADING="1"):
        views["step under the grader"] = _cpu(lambda: looplab.step(agent, *request))[0]
    return run, views


def _cpu(work: Callable[[], T]) -> tuple[float, T]:
    times = []
    for _repeat in range(3):
        with redirect_stdout(StringIO()):
            started = time.process_time()
            value = work()
            times.append(time.process_time() - started)
    return min(times), value


if __name__ == "__main__":
    main()
