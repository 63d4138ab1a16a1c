"""Run any compiled graph once, and keep what each of its steps did."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables.config import merge_configs
from langgraph.errors import GraphRecursionError
from langgraph.types import Command

from looplab.checking.cells import locate
from looplab.checking.results import StudentError
from looplab.i18n import _
from looplab.views.state import State, messages_in, snapshot

STEP_CAP = 40
"""Stops a runaway when nobody set a limit; the libraries' own defaults allow thousands of steps."""

_LIBRARY_LIMIT = 9999
# LangGraph counts from the last checkpoint, and a resumed run writes none for its input or START.
_FREE_STEPS_ON_RESUME = 2
_STREAM = {"stream_mode": ["debug", "values", "updates"], "subgraphs": True}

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
    """The nodes whose subgraphs it ran in, outermost first, each with any tool that ran it."""
    before: State
    after: State
    tasks: dict[str, Task] = field(default_factory=dict)
    """Empty in the frame that opens a sub-agent's run, whose `after` is what it was sent."""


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
    take = _Take(graph, graph_input, config)
    with take.ending():
        for event in graph.stream(graph_input, take.config, **_STREAM, **options):
            take.tape.note(*event)
    return take.recording()


async def arecord(graph: Any, graph_input: Any, config: Any = None, **options: Any) -> Recording:
    take = _Take(graph, graph_input, config)
    with take.ending():
        async for event in graph.astream(graph_input, take.config, **_STREAM, **options):
            take.tape.note(*event)
    return take.recording()


class _Take:
    """What surrounds a run, whether or not it is async."""

    def __init__(self, graph: Any, graph_input: Any, config: Any) -> None:
        own = (graph.config or {}).get("recursion_limit", _LIBRARY_LIMIT)
        self._limit = (config or {}).get("recursion_limit", own if own < _LIBRARY_LIMIT else None)
        if self._limit is not None and not isinstance(self._limit, int):
            raise TypeError(_("`recursion_limit` must be a whole number."))
        self.tape = _Tape()
        self.config = merge_configs(config, {"callbacks": [self.tape]})
        self.config["recursion_limit"] = STEP_CAP if self._limit is None else self._limit
        self._resumed = graph_input is None or isinstance(graph_input, Command)
        self._outcome: Outcome = "finished"
        self._error: StudentError | None = None

    @contextmanager
    def ending(self) -> Iterator[None]:
        try:
            yield
            self._outcome = "paused" if self.tape.paused else "finished"
        except GraphRecursionError:
            self._outcome = "limit"
        except Exception as raised:
            self._outcome, self._error = "error", locate(raised, "__main__")

    def recording(self) -> Recording:
        return Recording(
            first=self.tape.inputs.get((), {}),
            last=self.tape.states.get((), {}),
            frames=list(self.tape.frames_of(())),
            outcome=self._outcome,
            limit=self.config["recursion_limit"],
            capped=self._limit is None,
            resumed=self._resumed,
            error=self._error,
        )


class _Tape(BaseCallbackHandler):
    """Sorts events by graph and step, so that the order in which threads end leaves no trace."""

    run_inline = True

    def __init__(self) -> None:
        self.inputs: dict[Namespace, State] = {}
        self.paused = False
        self.states: dict[Namespace, State] = {}
        self._steps: dict[Namespace, dict[int, Frame]] = defaultdict(dict)
        self._subgraphs: dict[str, list[Namespace]] = defaultdict(list)
        self._requests: dict[str, list[ModelRequest]] = defaultdict(list)
        self._tools: dict[str, list[str]] = defaultdict(list)

    def on_tool_start(self, serialized: Any, input_str: str, **details: Any) -> None:
        self._tools[_task_id(details)].append(serialized["name"])

    def on_chat_model_start(self, serialized: Any, messages: Any, **details: Any) -> None:
        tools = (details.get("invocation_params") or {}).get("tools") or ()
        names = [tool.get("function", tool).get("name", "") for tool in tools]
        self._requests[_task_id(details)] += [ModelRequest(list(sent), names) for sent in messages]

    def note(self, namespace: Namespace, mode: str, event: Any) -> None:
        if mode == "updates":
            self.paused |= not namespace and "__interrupt__" in event
        elif mode == "values":
            self.states[namespace] = snapshot(event)
            if steps := self._steps[namespace]:
                next(reversed(steps.values())).after = self.states[namespace]
            else:
                self.inputs[namespace] = self.states[namespace]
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
            steps[step] = Frame(len(steps) + 1, tuple(self._path(namespace)), state, state)
        task = steps[step].tasks.setdefault(event["id"], Task(event["name"]))
        task.requests = self._requests[event["id"]]
        if "__pregel_push" in event.get("triggers", ()):
            task.argument = snapshot(event["input"])
        if "result" in event and event["error"] is None:
            task.interrupts = [interrupt["value"] for interrupt in event["interrupts"]]
            task.update = None if task.interrupts else snapshot(event["result"])

    def _path(self, namespace: Namespace) -> Iterator[str]:
        for node, task_id in (part.split(":") for part in namespace if ":" in part):
            yield node
            # Of several tools in one task, nothing tells which ran the subgraph.
            if len(tools := self._tools[task_id]) == 1:
                yield tools[0]

    def frames_of(self, namespace: Namespace, number: int = 0) -> Iterator[Frame]:
        """A subgraph's steps come before the step of the node that ran it."""
        for frame in self._steps[namespace].values():
            frame.number = number or frame.number
            for task_id in frame.tasks:
                for subgraph in self._subgraphs[task_id]:
                    if messages_in(sent := self.inputs.get(subgraph, {})):
                        yield Frame(frame.number, tuple(self._path(subgraph)), frame.before, sent)
                    yield from self.frames_of(subgraph, frame.number)
            yield frame


def _task_id(details: Mapping[str, Any]) -> str:
    return str((details.get("metadata") or {}).get("langgraph_checkpoint_ns", "").split(":")[-1])
