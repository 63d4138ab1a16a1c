"""The handle through which a check reaches the student's code, wherever that code runs."""

import inspect
import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from looplab.checking import mistakes, wire
from looplab.checking.draws import Draw
from looplab.checking.mistakes import Failure, Mistake
from looplab.checking.observed import Run, Sent, read_reply
from looplab.checking.wire import Remote
from looplab.i18n import N_
from looplab.trace import Message

__all__ = ["GARBLED", "Run", "Sent", "Student", "Thread", "Transport"]

Transport = Callable[[dict[str, Any]], Any]
"""Takes a request to an `Observer` and returns its reply, or raises `Failure`."""

GARBLED = Mistake(
    "garbled",
    N_("The check could not read what came back from your code."),
    N_("Remove any code that changes `looplab`, then restart the kernel and run all cells."),
)
# These mean that the behaviour under test was never reached, so no check can expect them.
_NEVER_EXPECTED = (
    mistakes.NOT_STARTED,
    mistakes.MISSING_NAME,
    mistakes.SYNTAX_ERROR,
    mistakes.SKIPPED,
    mistakes.MODEL_IGNORED,
)
_UNREADABLE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)
_PROPS = "looplab.checking.props"

Target = str | Remote | tuple[Remote, str]
"""A name in the notebook, an object from an earlier call, or such an object and a method."""
_Config = dict[str, Any] | None
_Arguments = tuple[tuple[Any, ...], dict[str, Any]]
_source_of = lru_cache(maxsize=32)(inspect.getsource)


class Student:
    def __init__(self, transport: Transport, seed: str = "") -> None:
        self._transport = transport
        self._rows: dict[str, Any] = {}
        self.random = random.Random(seed)
        """Draws a hidden check's inputs: the same for a whole class, and unknown to it."""
        self.draw = Draw(self.random)
        self.last = Run()

    def word(self) -> str:
        """A made-up word, which no answer can have hard-coded."""
        return self.draw.word()

    def call(self, target: Target, /, *args: Any, **kwargs: Any) -> Any:
        """Call the student's code and return its value. An exception fails the check."""
        return self.observe(target, *args, **kwargs).value

    def observe(self, target: Target, /, *args: Any, **kwargs: Any) -> Run:
        """Like `call`, but return all that was seen."""
        return _succeeded(self.attempt(target, *args, **kwargs))

    def attempt(self, target: Target, /, *args: Any, **kwargs: Any) -> Run:
        """Like `observe`, but leave an exception in `Run.error` for the check to judge."""
        return next(self._call_each(target, [(args, kwargs)]))

    def wait_for(self, target: Target, /, *args: Any, **kwargs: Any) -> Run:
        """Like `observe`, for an `async` function: its result is awaited."""
        return _succeeded(next(self._call_each(target, [(args, kwargs)], awaited=True)))

    def call_each(self, target: Target, rows: Iterable[Any]) -> Iterator[Any]:
        """`call` for each row, in one exchange. A row is a tuple, or a dict of keywords.

        Judge each value before you take the next, so that a failure shows its own row.
        """
        return (_succeeded(run).value for run in self.attempt_each(target, rows))

    def attempt_each(self, target: Target, rows: Iterable[Any]) -> Iterator[Run]:
        calls = [((), row) if isinstance(row, dict) else (row, {}) for row in rows]
        return self._call_each(target, calls)

    def get(self, name: str) -> Any:
        """The value of a name in the notebook."""
        return _succeeded(self._ask(name, {"name": name}, "", None)).value

    def peek(self, remote: Remote, attribute: str) -> Any:
        """An attribute of an object, such as a log. A failure still shows the call before it."""
        return self.peek_each([remote], attribute)[0]

    def peek_each(self, remotes: list[Remote], attribute: str) -> list[Any]:
        if not all(isinstance(remote, Remote) for remote in remotes):
            raise Failure(mistakes.UNEXPECTED_SHAPE, got=", ".join(map(repr, remotes)))
        before = self.last
        values: list[Any] = self.make(f"{_PROPS}:attribute_of_each", remotes, attribute)
        self.last = before
        return values

    def run(self, agent: Any, question: Any, config: _Config = None, **options: Any) -> Run:
        """Invoke an agent or a graph on a question, a state or a `Command`.

        `options` go to `invoke`, such as the run's `context`.
        """
        return _succeeded(self.attempt_run(agent, question, config, **options))

    def attempt_run(self, agent: Any, question: Any, config: _Config = None, **options: Any) -> Run:
        """Like `run`, but leave an exception in `Run.error` for the check to judge."""
        if not isinstance(agent, Remote):
            mistake = mistakes.RETURNS_NOTHING if agent is None else mistakes.NOT_AN_AGENT
            raise Failure(mistake, got=repr(agent))
        is_text = isinstance(question, str)
        state = {"messages": [Message("human", question)]} if is_text else question
        asked = question if is_text else _shown(question)
        return self._ask(asked, {"remote": agent.id}, "invoke", ((state, config), options))

    def resume(self, graph: Remote, value: Any, config: dict[str, Any], **options: Any) -> Run:
        """Answer a paused graph's question."""
        asked, where = f"Command(resume={value!r})", {"path": f"{_PROPS}:resume"}
        return _succeeded(self._ask(asked, where, "", ((graph, value, config), options)))

    def thread(self, graph: Any, name: str = "", **options: Any) -> "Thread":
        """One conversation with a graph that has a checkpointer. Its id is drawn, if not given."""
        return Thread(self, graph, name or self.draw.name(), options)

    def use_tool(self, tool: str | Remote, *values: Any) -> str:
        """Run one of the student's tools, and return the text that the model would read."""
        return next(self.use_tool_on(tool, [values]))

    def use_tool_on(self, tool: str | Remote, inputs: Iterable[Any]) -> Iterator[str]:
        """`use_tool` for each input, in one exchange. Several values for one call are a tuple."""
        where, _name = _address(tool)
        rows = [row if isinstance(row, tuple) else (row,) for row in inputs]
        name = tool if isinstance(tool, str) else "tool"
        calls: list[Any] = [(f"{name}({_listed(row, {})})", (row, {})) for row in rows]
        for run in self._ask_each({**where, "as_tool": True}, "", calls):
            message = _succeeded(run).value
            if message is None:
                raise Failure(mistakes.RETURNS_NOTHING, got="None")
            if not isinstance(message, Message):
                raise Failure(mistakes.UNEXPECTED_SHAPE, got=repr(message))
            if message.text == "null":
                raise Failure(mistakes.TOOL_RETURNS_NOTHING, got=message.text)
            yield message.text

    @contextmanager
    def rows_added(self, **rows: dict[Any, Any]) -> Iterator[None]:
        """Inside the block, the notebook's dictionaries of these names have these rows too."""
        before, self._rows = self._rows, {**self._rows, **rows}
        try:
            yield
        finally:
            self._rows = before

    def make(self, path: str, /, *args: Any, **kwargs: Any) -> Any:
        """Call a library's `module:name` in the student's process, to build an argument."""
        return _succeeded(self._ask("", {"path": path}, "", (args, kwargs))).value

    def define(self, function: Callable[..., Any]) -> Any:
        """A copy of the check's own function, in the student's process, to build an argument.

        Only its source travels, so it must import what it uses. The student's code can read it.
        """
        return self.make(f"{_PROPS}:defined", _source_of(function.__code__), function.__name__)

    def model(self, script: Any = None) -> Any:
        """A `FakeModel` whose requests show up in `Run.sent`."""
        return self.make("looplab.model.fake:FakeModel", script=script)

    def tool(self, name: str, *results: Any, description: str = "", **parameters: str) -> Any:
        """A stand-in tool. `parameters` gives JSON types; a result may quote one as `$city`.

        The results come in turn and the last one repeats. `{"error": text}` raises a
        `RuntimeError`, or the built-in exception that a further key, `kind`, names.
        """
        path = f"{_PROPS}:stand_in_tool"
        return self.make(path, name, description or name, parameters, list(results))

    def tools(self, names: Iterable[str], result: str, **parameters: str) -> list[Any]:
        """Stand-in tools that differ only in their names."""
        return list(self.make(f"{_PROPS}:stand_in_tools", list(names), parameters, result))

    def typed_tool(self, name: str, result: str, **parameters: str) -> Any:
        """A stand-in tool that validates its arguments as `@tool` does. It costs more to build."""
        return self.make(f"{_PROPS}:stand_in_tool", name, name, parameters, [result], typed=True)

    def agent(self, script: Any, *tools: Any, **options: Any) -> Any:
        """A correct agent, for checking code that is handed one."""
        return self.make("langchain.agents:create_agent", self.model(script), [*tools], **options)

    def checkpointer(self) -> Any:
        return self.make("langgraph.checkpoint.memory:InMemorySaver")

    def _call_each(self, target: Target, rows: list[_Arguments], **how: bool) -> Iterator[Run]:
        target, method = target if isinstance(target, tuple) else (target, "")
        where, name = _address(target)
        calls = [(f"{method or name}({_listed(*row)})", row) for row in rows]
        return self._ask_each(where | how, method, calls)

    def _ask(self, asked: str, target: dict[str, Any], method: str, arguments: Any) -> Run:
        return next(self._ask_each(target, method, [(asked, arguments)]))

    def _ask_each(
        self, target: dict[str, Any], method: str, calls: list[tuple[str, Any]]
    ) -> Iterator[Run]:
        """All the calls are made at once. Each becomes `last` only when its turn comes."""
        self.last = Run("; ".join(asked for asked, _arguments in calls))
        request = {
            "target": target,
            "method": method,
            "calls": [wire.encode(arguments) for _asked, arguments in calls],
            "rows": wire.encode(self._rows),
        }
        return self._read_each(self._transport(request), [asked for asked, _arguments in calls])

    def _read_each(self, reply: Any, calls: list[str]) -> Iterator[Run]:
        for number, asked in enumerate(calls):
            try:
                self.last = read_reply(reply["calls"][number], asked)
            except _UNREADABLE:
                raise Failure(GARBLED) from None
            if (mistake := self.last.mistake) in _NEVER_EXPECTED:
                raise Failure(mistake, error=self.last.error)
            yield self.last


@dataclass(frozen=True)
class Thread:
    student: Student
    graph: Any
    id: str
    options: dict[str, Any]
    """For each `invoke`, such as a `context`."""

    @property
    def config(self) -> dict[str, Any]:
        return {"configurable": {"thread_id": self.id}}

    def run(self, question: Any, **config: Any) -> Run:
        return _succeeded(self.attempt(question, **config))

    def attempt(self, question: Any, **config: Any) -> Run:
        return self.student.attempt_run(self.graph, question, self.config | config, **self.options)

    def resume(self, value: Any) -> Run:
        return self.student.resume(self.graph, value, self.config, **self.options)


def _succeeded(run: Run) -> Run:
    if mistake := run.mistake:
        raise Failure(mistake, error=run.error)
    return run


def _address(target: Any) -> tuple[dict[str, Any], str]:
    """How the observer finds it, and what to call it."""
    if isinstance(target, str):
        return {"name": target}, target
    if isinstance(target, Remote):
        return {"remote": target.id}, target.type_name
    raise Failure(mistakes.UNEXPECTED_SHAPE, got=repr(target))


def _listed(args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
    return ", ".join([*map(_shown, args), *(f"{key}={_shown(arg)}" for key, arg in kwargs.items())])


def _shown(argument: Any) -> str:
    if isinstance(argument, Remote):
        kinds = {"Model": "model", "CompiledStateGraph": "agent", "Tool": "tool"}
        names = (name for kind, name in kinds.items() if argument.type_name.endswith(kind))
        return next(names, repr(argument))
    if isinstance(argument, Message):
        return f"<{argument}>"
    if isinstance(argument, dict):
        return f"{{{', '.join(f'{key!r}: {_shown(item)}' for key, item in argument.items())}}}"
    if isinstance(argument, list):
        is_history = argument and isinstance(argument[0], Message)
        return "messages" if is_history else f"[{', '.join(map(_shown, argument))}]"
    return repr(argument)
