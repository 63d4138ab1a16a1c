"""Watch whatever LangChain runs during a check, and stop it when it must not go on."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.tracers.context import register_configure_hook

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
        self._model_calls = 0

    def on_chain_start(self, serialized: Any, inputs: Any, **details: Any) -> None:
        is_node = any(tag.startswith("graph:step:") for tag in details.get("tags") or ())
        if is_node and details.get("name") != "__start__":
            self.path.append(details["name"])
            if len(self.path) > MAX_NODE_RUNS:
                self._stop(Runaway(f"{MAX_NODE_RUNS} steps"))

    def on_chat_model_start(self, serialized: Any, messages: Any, **details: Any) -> None:
        model_class = serialized["id"][-1]
        if model_class != "FakeModel":
            self._stop(ForeignModel(model_class))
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


@contextmanager
def recording() -> Iterator[Recorder]:
    """Reach every run that starts inside the block, also one that the student's code starts."""
    recorder = Recorder()
    token = _active.set(recorder)
    try:
        yield recorder
    finally:
        _active.reset(token)
