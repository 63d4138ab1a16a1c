"""The half of a check that runs beside the student's code. It knows no expectation or score."""

import contextlib
import difflib
import io
import pkgutil
from collections.abc import Callable
from functools import cache
from typing import Any

from looplab.checking import cells, wire
from looplab.checking.awaiting import awaited
from looplab.checking.clues import with_clues
from looplab.checking.props import use_tool
from looplab.checking.recorder import recording
from looplab.checking.results import MAX_TEXT, StudentError
from looplab.model.fake import FakeModel
from looplab.trace import Message, to_langchain

_resolved = cache(pkgutil.resolve_name)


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
        self.raised: list[BaseException] = []
        """By the latest request."""
        self._objects: list[Any] = []
        self._requests_reported: dict[int, int] = {}
        self._called: Any = None

    def __call__(
        self, request: dict[str, Any], before_call: Callable[[], None] = lambda: None
    ) -> dict[str, Any]:
        """A request is one target and a list of calls of it. Each call gets a report."""
        self.raised = []
        reports = []
        for arguments in request["calls"]:
            before_call()
            reports.append(self._report(request, arguments))
        return {"calls": reports}

    def _report(self, request: dict[str, Any], arguments: Any) -> dict[str, Any]:
        value, error, printed = None, None, Printed()
        with (
            recording() as recorder,
            contextlib.redirect_stdout(printed),
            contextlib.redirect_stderr(printed),
        ):
            try:
                value = wire.encode(self._perform(request, arguments), self._keep)
            except KeyboardInterrupt:
                raise
            except BaseException as raised:
                error = raised
        if (error := recorder.stopped or error) is not None:
            self.raised.append(error)
        in_tool = any(error is raised for raised in recorder.tool_errors)
        return {
            "value": value,
            "error": error and vars(self._locate(error, in_tool)),
            **self._new_model_requests(),
            "path": recorder.path,
            "tool_runs": [
                {"name": name, "args": self._plain(args)} for name, args in recorder.tool_runs
            ],
            "printed": printed.text,
            "recursion_limit": recorder.recursion_limit,
            "clues": sorted(recorder.clues),
        }

    def _perform(self, request: dict[str, Any], arguments: Any) -> Any:
        self._called = None
        match request["target"]:
            case {"name": name}:
                target = self._look_up(name)
            case {"path": path}:
                target = _resolved(path)
            case {"remote": number}:
                target = self._objects[number]
        if request["method"]:
            target = getattr(target, request["method"])
        if arguments is None:
            return target
        args, kwargs = wire.decode(arguments, self._revive)
        self._called = target
        with contextlib.ExitStack() as undo:
            for name, rows in wire.decode(request["rows"]).items():
                table = self._look_up(name)
                undo.callback(table.update, table.copy())
                undo.callback(table.clear)
                table.update(rows)
            if request["target"].get("as_tool"):
                return use_tool(target, *args)
            value = target(*args, **kwargs)
            return awaited(value) if request["target"].get("awaited") else value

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

    def _new_model_requests(self) -> dict[str, list[Any]]:
        """Each request repeats the history of the one before it, so a message travels once."""
        new = []
        messages: list[Any] = []
        places: dict[int, int] = {}

        def place(message: Any) -> int:
            if id(message) not in places:
                places[id(message)] = len(messages)
                messages.append(wire.encode(message, self._keep))
            return places[id(message)]

        for number, reported in list(self._requests_reported.items()):
            requests = self._objects[number].requests
            self._requests_reported[number] = len(requests)
            new += [
                {
                    "messages": list(map(place, sent.messages)),
                    "tools": {tool["name"]: tool for tool in sent.tools},
                    "schema": sent.schema,
                }
                for sent in requests[reported:]
            ]
        return {"sent": new, "messages": messages}

    def _locate(self, error: BaseException, in_tool: bool) -> StudentError:
        """Describe the error at the student's own line, going back to a cell that failed."""
        seen = []
        while isinstance(error, NameError) and error.name and error.name not in seen:
            seen.append(error.name)
            if cause := cells.failure_behind(error.name):
                error, in_tool = cause, False
        module = self._namespace["__name__"]
        located = cells.locate(error, module, in_tool)
        # Clues are read from the libraries' insides. If those change, the bare error still stands.
        with contextlib.suppress(Exception):
            return with_clues(located, error, self._called, module)
        return located
