"""Run any compiled graph once, and keep what each of its steps did."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables.config import merge_configs
from langgraph.errors import GraphRecursionError
from langgraph.types import Command

from looplab.checking.cells import locate
from looplab.checking.results import StudentError
from looplab.i18n import _
from looplab.views.state import State, snapshot

STEP_CAP = 40
"""Stops a runaway when nobody set a limit; the libraries' own defaults allow thousands of steps."""

_LIBRARY_LIMIT = 9999
# LangGraph counts from the last checkpoint, and a resumed run writes none for its input or START.
_FREE_STEPS_ON_RESUME = 2

Outcome = Literal["finished", "paused", "limit", "error"]
Namespace = tuple[str, ...]


@dataclass(frozen=True)
class ModelRequest:
    messages: list[Any]
    tools: list[str]


@dataclass
class Task:
    """One run of one node."""

    node: str
    argument: State | None = None
    """What a `Send` gave it in place of the state."""
    update: State | None = None
    """None until the node returns."""
    interrupts: list[Any] = field(default_factory=list)
    requests: list[ModelRequest] = field(default_factory=list)


@dataclass
class Frame:
    """One step: the nodes that ran together, and the state around them."""

    number: int
    """The step of the outermost graph that this is, or is part of."""
    inside: tuple[str, ...]
    """The nodes whose subgraphs it ran in, outermost first."""
    before: State
    after: State
    tasks: dict[str, Task] = field(default_factory=dict)


@dataclass(frozen=True)
class Recording:
    first: State
    last: State
    frames: list[Frame]
    outcome: Outcome
    limit: int
    capped: bool
    """The limit is `STEP_CAP`, which nobody asked for."""
    resumed: bool
    error: StudentError | None

    @property
    def steps(self) -> int:
        """Finding that no node is left to run takes a step of its own."""
        return (self.frames[-1].number if self.frames else 0) + (self.outcome == "finished")

    def used(self, steps: int) -> int:
        """How much of `recursion_limit` this many steps take."""
        return max(0, steps - _FREE_STEPS_ON_RESUME * self.resumed)


def record(graph: Any, graph_input: Any, config: Any = None, **options: Any) -> Recording:
    own_limit = (graph.config or {}).get("recursion_limit", _LIBRARY_LIMIT)
    limit = (config or {}).get("recursion_limit", own_limit if own_limit < _LIBRARY_LIMIT else None)
    if limit is not None and not isinstance(limit, int):
        raise TypeError(_("`recursion_limit` must be a whole number."))
    tape = _Tape()
    config = merge_configs(config, {"callbacks": [tape]})
    config["recursion_limit"] = STEP_CAP if limit is None else limit
    outcome: Outcome = "finished"
    error = None
    try:
        modes = ["debug", "values", "updates"]
        for event in graph.stream(
            graph_input, config, stream_mode=modes, subgraphs=True, **options
        ):
            tape.note(*event)
    except GraphRecursionError:
        outcome = "limit"
    except Exception as raised:
        outcome, error = "error", locate(raised, "__main__")
    return Recording(
        first=tape.first or {},
        last=tape.states.get((), {}),
        frames=list(tape.frames_of(())),
        outcome="paused" if tape.paused and outcome == "finished" else outcome,
        limit=config["recursion_limit"],
        capped=limit is None,
        resumed=graph_input is None or isinstance(graph_input, Command),
        error=error,
    )


class _Tape(BaseCallbackHandler):
    """Sorts events by graph and step, so that the order in which threads end leaves no trace."""

    def __init__(self) -> None:
        self.first: State | None = None
        self.paused = False
        self.states: dict[Namespace, State] = {}
        self._steps: dict[Namespace, dict[int, Frame]] = defaultdict(dict)
        self._subgraphs: dict[str, list[Namespace]] = defaultdict(list)
        self._requests: dict[str, list[ModelRequest]] = defaultdict(list)

    def on_chat_model_start(self, serialized: Any, messages: Any, **details: Any) -> None:
        task_id = (details.get("metadata") or {}).get("langgraph_checkpoint_ns", "").split(":")[-1]
        tools = (details.get("invocation_params") or {}).get("tools") or ()
        names = [tool.get("function", tool).get("name", "") for tool in tools]
        self._requests[task_id] += [ModelRequest(list(sent), names) for sent in messages]

    def note(self, namespace: Namespace, mode: str, event: Any) -> None:
        if mode == "updates":
            self.paused |= not namespace and "__interrupt__" in event
        elif mode == "values":
            self.states[namespace] = snapshot(event)
            if steps := self._steps[namespace]:
                next(reversed(steps.values())).after = self.states[namespace]
            elif not namespace:
                self.first = self.states[namespace]
        elif event["type"] != "checkpoint":
            self._note_task(namespace, event["step"], event["payload"])

    def _note_task(self, namespace: Namespace, step: int, event: Mapping[str, Any]) -> None:
        steps = self._steps[namespace]
        if namespace and not steps:
            # A node's second subgraph has a counter after the node's "name:task id".
            owner = next(part for part in reversed(namespace) if ":" in part)
            self._subgraphs[owner.split(":")[-1]].append(namespace)
        if step not in steps:
            state = self.states.get(namespace, {})
            inside = tuple(part.split(":")[0] for part in namespace if ":" in part)
            steps[step] = Frame(len(steps) + 1, inside, state, state)
        task = steps[step].tasks.setdefault(event["id"], Task(event["name"]))
        task.requests = self._requests[event["id"]]
        if "__pregel_push" in event.get("triggers", ()):
            task.argument = snapshot(event["input"])
        if "result" in event and event["error"] is None:
            task.interrupts = [interrupt["value"] for interrupt in event["interrupts"]]
            task.update = None if task.interrupts else snapshot(event["result"])

    def frames_of(self, namespace: Namespace, number: int = 0) -> Iterator[Frame]:
        """A subgraph's steps come before the step of the node that ran it."""
        for frame in self._steps[namespace].values():
            frame.number = number or frame.number
            for task_id in frame.tasks:
                for subgraph in self._subgraphs[task_id]:
                    yield from self.frames_of(subgraph, frame.number)
            yield frame
