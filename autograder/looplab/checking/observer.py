"""The half of a check that runs beside the student's code. It knows no expectation or score."""

import contextlib
import difflib
import io
import pkgutil
from typing import Any

from looplab.checking import cells, wire
from looplab.checking.recorder import recording
from looplab.checking.results import MAX_TEXT, StudentError
from looplab.model.fake import FakeModel
from looplab.trace import Message, to_langchain


class MissingName(NameError):
    """A name that the statement asks for is not in the notebook."""


class Printed(io.TextIOBase):
    """Keeps the start of what the student's code prints, however much that is."""

    text = ""

    def write(self, text: str) -> int:
        self.text += text[: MAX_TEXT - len(self.text)]
        return len(text)


class Observer:
    """Answers a student handle's requests. Requests and replies are JSON data."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self.raised: BaseException | None = None
        """By the latest request."""
        self._objects: list[Any] = []
        self._requests_reported: dict[int, int] = {}

    def __call__(self, request: dict[str, Any]) -> dict[str, Any]:
        value, error, printed = None, None, Printed()
        with (
            recording() as recorder,
            contextlib.redirect_stdout(printed),
            contextlib.redirect_stderr(printed),
        ):
            try:
                value = wire.encode(self._perform(request), self._keep)
            except KeyboardInterrupt:
                raise
            except BaseException as raised:
                error = raised
        error = self.raised = recorder.stopped or error
        in_tool = any(error is raised for raised in recorder.tool_errors)
        return {
            "value": value,
            "error": error and vars(self._locate(error, in_tool)),
            "sent": self._new_model_requests(),
            "path": recorder.path,
            "tool_runs": [
                {"name": name, "args": self._plain(args)} for name, args in recorder.tool_runs
            ],
            "printed": printed.text,
        }

    def _perform(self, request: dict[str, Any]) -> Any:
        match request["target"]:
            case {"name": name}:
                target = self._look_up(name)
            case {"path": path}:
                target = pkgutil.resolve_name(path)
            case {"remote": number}:
                target = self._objects[number]
        if request["method"]:
            target = getattr(target, request["method"])
        if request["arguments"] is None:
            return target
        args, kwargs = wire.decode(request["arguments"], self._revive)
        return target(*args, **kwargs)

    def _look_up(self, name: str) -> Any:
        if name in self._namespace:
            return self._namespace[name]
        own_names = [known for known in self._namespace if not known.startswith("_")]
        similar = difflib.get_close_matches(name, own_names, n=1, cutoff=0.75)
        raise MissingName(f"{similar[0]} ≠ {name}" if similar else name, name=name)

    def _keep(self, value: Any) -> int:
        self._objects.append(value)
        if isinstance(value, FakeModel):
            self._requests_reported[len(self._objects) - 1] = len(value.requests)
        return len(self._objects) - 1

    def _revive(self, value: wire.Remote | Message) -> Any:
        return to_langchain(value) if isinstance(value, Message) else self._objects[value.id]

    def _plain(self, arguments: dict[str, Any]) -> Any:
        try:
            return wire.encode(arguments, self._keep)
        except ValueError:
            return wire.encode({})

    def _new_model_requests(self) -> list[Any]:
        new = []
        encoded: dict[int, Any] = {}

        def once(message: Any) -> Any:
            """Each request repeats the history of the one before it."""
            if id(message) not in encoded:
                encoded[id(message)] = wire.encode(message, self._keep)
            return encoded[id(message)]

        for number, reported in list(self._requests_reported.items()):
            requests = self._objects[number].requests
            self._requests_reported[number] = len(requests)
            new += [
                {
                    "messages": {"list": list(map(once, sent.messages))},
                    "tools": {tool["name"]: tool for tool in sent.tools},
                    "schema": sent.schema,
                }
                for sent in requests[reported:]
            ]
        return new

    def _locate(self, error: BaseException, in_tool: bool) -> StudentError:
        """Describe the error at the student's own line, going back to a cell that failed."""
        seen = []
        while isinstance(error, NameError) and error.name and error.name not in seen:
            seen.append(error.name)
            if cause := cells.failure_behind(error.name):
                error, in_tool = cause, False
        return cells.locate(error, self._namespace["__name__"], in_tool)
