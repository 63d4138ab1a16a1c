"""The handle through which a check reaches the student's code, wherever that code runs."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter

from looplab.checking import mistakes, wire
from looplab.checking.diagnosis import diagnose
from looplab.checking.mistakes import Failure, Mistake
from looplab.checking.results import StudentError
from looplab.checking.wire import Remote
from looplab.i18n import N_
from looplab.trace import Message, ToolCall, Trace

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


@dataclass(frozen=True)
class Sent:
    """One request to the model."""

    messages: Trace
    tools: dict[str, dict[str, Any]]
    """By name, each with its `description` and `parameters`."""
    schema: dict[str, Any] | None


@dataclass(frozen=True)
class Run:
    """Everything that was seen during one call into the student's process."""

    asked: str = ""
    value: Any = None
    error: StudentError | None = None
    sent: tuple[Sent, ...] = ()
    path: tuple[str, ...] = ()
    """The graph nodes that ran, in order."""
    tool_runs: tuple[ToolCall, ...] = ()
    printed: str = ""

    @property
    def trace(self) -> Trace:
        """The messages that came back or, failing that, the last ones that the model was sent."""
        messages = self.value.get("messages") if isinstance(self.value, dict) else self.value
        if isinstance(messages, list) and messages and all(type(m) is Message for m in messages):
            return tuple(messages)
        return self.sent[-1].messages if self.sent else ()

    @property
    def interrupts(self) -> list[Any]:
        """The values that a paused graph is asking about."""
        pauses = self.value.get("__interrupt__", ()) if isinstance(self.value, dict) else ()
        return [pause.fields["value"] for pause in pauses]

    @property
    def mistake(self) -> Mistake | None:
        return diagnose(self.error, [sent.messages for sent in self.sent]) if self.error else None


_RUN = TypeAdapter(Run)

Target = str | Remote | tuple[Remote, str]
"""A name in the notebook, an object from an earlier call, or such an object and a method."""


class Student:
    def __init__(self, transport: Transport, seed: str = "") -> None:
        self._transport = transport
        self.random = random.Random(seed)
        """Draws a hidden check's inputs: the same for a whole class, and unknown to it."""
        self.last = Run()

    def word(self) -> str:
        """A made-up word, which no answer can have hard-coded."""
        syllables = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aeiou"]
        return "".join(self.random.sample(syllables, 5))

    def call(self, target: Target, /, *args: Any, **kwargs: Any) -> Any:
        """Call the student's code and return its value. An exception fails the check."""
        return self.observe(target, *args, **kwargs).value

    def observe(self, target: Target, /, *args: Any, **kwargs: Any) -> Run:
        """Like `call`, but return all that was seen."""
        return self._succeeded(self.attempt(target, *args, **kwargs))

    def attempt(self, target: Target, /, *args: Any, **kwargs: Any) -> Run:
        """Like `observe`, but leave an exception in `Run.error` for the check to judge."""
        target, method = target if isinstance(target, tuple) else (target, "")
        if not isinstance(target, str | Remote):
            raise Failure(mistakes.UNEXPECTED_SHAPE, got=repr(target))
        where = {"name": target} if isinstance(target, str) else {"remote": target.id}
        shown = [*map(_shown, args), *(f"{key}={_shown(arg)}" for key, arg in kwargs.items())]
        name = method or (target if isinstance(target, str) else target.type_name)
        return self._ask(f"{name}({', '.join(shown)})", where, method, (args, kwargs))

    def get(self, name: str) -> Any:
        """The value of a name in the notebook."""
        return self._succeeded(self._ask(name, {"name": name}, "", None)).value

    def peek(self, remote: Remote, attribute: str) -> Any:
        """An attribute of an object, such as a log. A failure still shows the call before it."""
        if not isinstance(remote, Remote):
            raise Failure(mistakes.UNEXPECTED_SHAPE, got=repr(remote))
        before = self.last
        value = self._succeeded(self._ask(attribute, {"remote": remote.id}, attribute, None)).value
        self.last = before
        return value

    def run(self, agent: Any, question: Any, config: dict[str, Any] | None = None) -> Run:
        """Invoke an agent or a graph on a question, a state or a `Command`."""
        return self._succeeded(self.attempt_run(agent, question, config))

    def attempt_run(self, agent: Any, question: Any, config: dict[str, Any] | None = None) -> Run:
        """Like `run`, but leave an exception in `Run.error` for the check to judge."""
        if not isinstance(agent, Remote):
            mistake = mistakes.RETURNS_NOTHING if agent is None else mistakes.NOT_AN_AGENT
            raise Failure(mistake, got=repr(agent))
        is_text = isinstance(question, str)
        state = {"messages": [Message("human", question)]} if is_text else question
        asked = question if is_text else _shown(question)
        return self._ask(asked, {"remote": agent.id}, "invoke", ((state, config), {}))

    def resume(self, graph: Remote, value: Any, config: dict[str, Any]) -> Run:
        """Answer a paused graph's question."""
        arguments = self.make("langgraph.types:Command", resume=value), config
        asked = f"Command(resume={value!r})"
        return self._succeeded(self._ask(asked, {"remote": graph.id}, "invoke", (arguments, {})))

    def use_tool(self, tool: str | Remote, *values: Any) -> str:
        """Run one of the student's tools, and return the text that the model would read."""
        found = self.get(tool) if isinstance(tool, str) else tool
        if found is None:
            raise Failure(mistakes.RETURNS_NOTHING, got="None")
        asked = f"{tool if isinstance(tool, str) else 'tool'}({', '.join(map(repr, values))})"
        where = {"path": "looplab.checking.props:use_tool"}
        message = self._succeeded(self._ask(asked, where, "", ((found, *values), {}))).value
        if message.text == "null":
            raise Failure(mistakes.TOOL_RETURNS_NOTHING, got=message.text)
        return str(message.text)

    def make(self, path: str, /, *args: Any, **kwargs: Any) -> Any:
        """Call a library's `module:name` in the student's process, to build an argument."""
        return self._succeeded(self._ask("", {"path": path}, "", (args, kwargs))).value

    def model(self, script: Any = None) -> Any:
        """A `FakeModel` whose requests show up in `Run.sent`."""
        return self.make("looplab.model.fake:FakeModel", script=script)

    def tool(self, name: str, *results: Any, description: str = "", **parameters: str) -> Any:
        """A stand-in tool. `parameters` gives JSON types; a result may quote one as `$city`.

        The results come in turn and the last one repeats. `{"error": text}` raises.
        """
        path = "looplab.checking.props:stand_in_tool"
        return self.make(path, name, description or name, parameters, list(results))

    def agent(self, script: Any, *tools: Any, **options: Any) -> Any:
        """A correct agent, for checking code that is handed one."""
        return self.make("langchain.agents:create_agent", self.model(script), [*tools], **options)

    def checkpointer(self) -> Any:
        return self.make("langgraph.checkpoint.memory:InMemorySaver")

    def _ask(self, asked: str, target: dict[str, Any], method: str, arguments: Any) -> Run:
        self.last = Run(asked)
        request = {"target": target, "method": method, "arguments": wire.encode(arguments)}
        reply = self._transport(request)
        try:
            self.last = _read_reply(reply, asked)
        except (ValueError, TypeError, KeyError, AttributeError, ArithmeticError, RecursionError):
            raise Failure(GARBLED) from None
        if (mistake := self.last.mistake) in _NEVER_EXPECTED:
            raise Failure(mistake, error=self.last.error)
        return self.last

    @staticmethod
    def _succeeded(run: Run) -> Run:
        if mistake := run.mistake:
            raise Failure(mistake, error=run.error)
        return run


def _shown(argument: Any) -> str:
    if isinstance(argument, Remote):
        names = {"FakeModel": "model", "CompiledStateGraph": "agent"}
        is_tool = argument.type_name.endswith("Tool")
        return "tool" if is_tool else names.get(argument.type_name, repr(argument))
    if isinstance(argument, Message):
        return f"<{argument}>"
    if isinstance(argument, dict):
        return f"{{{', '.join(f'{key!r}: {_shown(item)}' for key, item in argument.items())}}}"
    if isinstance(argument, list):
        is_history = argument and isinstance(argument[0], Message)
        return "messages" if is_history else f"[{', '.join(map(_shown, argument))}]"
    return repr(argument)


def _read_reply(reply: Any, asked: str) -> Run:
    """Validated, since the student's process may send anything."""
    sent = [{**one, "messages": wire.decode(one["messages"])} for one in reply["sent"]]
    tool_runs = [{**one, "args": wire.decode(one["args"])} for one in reply["tool_runs"]]
    decoded = {"value": wire.decode(reply["value"]), "sent": sent, "tool_runs": tool_runs}
    return _RUN.validate_python({**reply, **decoded, "asked": asked})
