"""Watch whatever LangChain runs during a check, and stop it when it must not go on."""

import logging
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables.config import var_child_runnable_config
from langchain_core.tracers.context import register_configure_hook
from langgraph.graph import END
from langgraph.types import Command

from looplab.model.fake import FakeModel

MAX_MODEL_CALLS = 25
MAX_NODE_RUNS = 150


class Stopped(BaseException):
    """Not an `Exception`, so that a student's `except Exception` does not swallow it."""


class Runaway(Stopped):
    pass


class ForeignModel(Stopped):
    pass


class Recorder(BaseCallbackHandler):
    run_inline = True

    def __init__(self) -> None:
        self.path: list[str] = []
        self.tool_runs: list[tuple[str, dict[str, Any]]] = []
        self.tool_errors: list[BaseException] = []
        self.stopped: Stopped | None = None
        self.recursion_limit: int | None = None
        self.clues: set[str] = set()
        self._model_calls = 0
        self._steps: dict[Any, tuple[Any, int]] = {}
        """For each run of a node: the graph's run, and the step."""
        self._gotos: dict[tuple[Any, int], list[str | None]] = {}
        """For each step, where its nodes said to go. None for a node that left it to its edges."""

    def on_chain_start(self, serialized: Any, inputs: Any, **details: Any) -> None:
        is_node = any(tag.startswith("graph:step:") for tag in details.get("tags") or ())
        if is_node and details.get("name") != "__start__":
            self.path.append(details["name"])
            if len(self.path) > MAX_NODE_RUNS:
                self._stop(Runaway(f"{MAX_NODE_RUNS} steps"))
            graph, step = details["parent_run_id"], details["metadata"].get("langgraph_step", 0)
            self._steps[details["run_id"]] = graph, step
            gotos = self._gotos.get((graph, step - 1), [None])
            if None not in gotos and details["name"] not in gotos:
                self.clues.add("edge_beside_goto")

    def on_chain_end(self, outputs: Any, **details: Any) -> None:
        if step := self._steps.get(details["run_id"]):
            goto = outputs.goto if isinstance(outputs, Command) else None
            self._gotos.setdefault(step, []).append(goto if isinstance(goto, str) else None)

    def on_chat_model_start(self, serialized: Any, messages: Any, **details: Any) -> None:
        model_class = serialized["id"][-1]
        if model_class != FakeModel.__name__:
            self._stop(ForeignModel(model_class))
        if _called_by_create_agent():
            self.clues.add("create_agent")
        elif not details["invocation_params"].get("tools"):
            self.clues.add("never_bound")
        limit = (var_child_runnable_config.get() or {}).get("recursion_limit")
        self.recursion_limit = limit if isinstance(limit, int) else None
        self._model_calls += 1
        if self._model_calls > MAX_MODEL_CALLS:
            self._stop(Runaway(f"{MAX_MODEL_CALLS} model calls"))

    def on_tool_start(self, serialized: Any, input_str: str, **details: Any) -> None:
        self.tool_runs.append((serialized["name"], details.get("inputs") or {}))

    def on_tool_error(self, error: BaseException, **details: Any) -> None:
        self.tool_errors.append(error)

    def _stop(self, reason: Stopped) -> None:
        self.stopped = reason
        raise reason


_active: ContextVar[Recorder | None] = ContextVar("looplab_recorder", default=None)
register_configure_hook(_active, inheritable=True)


def _called_by_create_agent() -> bool:
    modules = (
        frame.f_globals.get("__name__") for frame, _ in traceback.walk_stack(sys._getframe())
    )
    return "langchain.agents.factory" in modules


def _note_unknown_route(record: logging.LogRecord) -> bool:
    """LangGraph only logs this. The text "END" gets there too, and ends the run as was meant."""
    route = re.search(r"unknown channel branch:to:(.*), ignoring", str(record.msg))
    if route and route[1].lower() != END.strip("_") and (recorder := _active.get()):
        recorder.clues.add("unknown_route")
    return True


logging.getLogger("langgraph").addFilter(_note_unknown_route)


@contextmanager
def recording() -> Iterator[Recorder]:
    """Reach every run that starts inside the block, also one that the student's code starts."""
    recorder = Recorder()
    token = _active.set(recorder)
    try:
        yield recorder
    finally:
        _active.reset(token)
