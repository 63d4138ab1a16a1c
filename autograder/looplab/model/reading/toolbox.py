"""Choosing tools by their names, descriptions and parameters, and calling them."""

from dataclasses import dataclass, field

from looplab.model.chat import Json, Result, parameters
from looplab.model.reading import vocabulary as v
from looplab.model.reading.forms import fill, shape
from looplab.model.reading.phrases import say
from looplab.model.reading.words import concepts, find


class Tool:
    def __init__(self, function: Json) -> None:
        self.name: str = function["name"]
        self.schema: Json = function.get("parameters", {})
        self.description: str = function.get("description") or ""
        self.named = concepts(self.name)
        self.described = concepts(self.description)
        self.shapes = {key: shape(one, self.schema) for key, one in parameters(function).items()}
        self.numbers = [k for k, s in self.shapes.items() if s.get("type") in ("integer", "number")]
        # The parameter that takes the subject, the query or the expression.
        texts = (k for k, s in self.shapes.items() if s.get("type") in ("string", "array", None))
        self.main = next(texts, "")

    def affinity(self, wanted: set[str]) -> int:
        return 2 * len(wanted & self.named) + len(wanted & self.described)

    @property
    def searches(self) -> bool:
        """Whether it takes a free query."""
        if not self.main or self.named & set(v.TOPICS) or len(self.schema.get("required", ())) > 1:
            return False
        takes = concepts(self.main)
        if takes & {"query", "search"}:
            return self.affinity({"search", "fact"}) > 0
        specific = takes & {"place", "id", "person", "kind"} or self.described & set(v.TOPICS)
        return self.affinity({"search"}) > 0 and not specific

    @property
    def calculates(self) -> bool:
        return bool(self.main) and not self.numbers and self.affinity({"math"}) > 0

    def arguments(self, main: str, context: str) -> Json:
        """The main argument, and whatever else it requires."""
        others = fill(self.schema, context)
        required = {key: others[key] for key in self.schema.get("required", ()) if key in others}
        if not self.main:
            return required
        return required | {self.main: [main] if self.shapes[self.main].get("items") else main}


@dataclass
class Run:
    """The work on one question. It is redone from the history at each step, and stops wherever
    it needs a result that is not there yet."""

    tools: list[Tool]
    results: list[Result]
    language: str
    acted: bool = False
    calls: list[Json] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    troubles: list[str] = field(default_factory=list)
    used: list[Result] = field(default_factory=list)

    def ask(self, tool: Tool, args: Json) -> str | None:
        """The tool's result, or None if it failed or has yet to be called."""
        given = [one for one in self.results if (one.tool, one.args) == (tool.name, args)]
        self.used += given
        if given and (trouble := self.trouble_in(given[-1])):
            self.troubles.append(trouble)
        elif given and not find(v.UNFINISHED, given[-1].text):
            return given[-1].text.strip()
        elif (call := {"name": tool.name, "args": args}) not in self.calls:
            self.calls.append(call)
        return None

    def trouble_in(self, result: Result) -> str | None:
        if result.text.strip() in ("", "null", "None"):
            return self.say("empty", tool=result.tool)
        if find(v.FAILED, result.text):
            return self.say("failed", tool=result.tool, text=result.text.strip())
        return None

    def say(self, key: str, **values: str) -> str:
        return say(key, self.language, **values)

    def best(self, tools: list[Tool], wanted: set[str]) -> Tool | None:
        return max(tools, key=lambda tool: tool.affinity(wanted), default=None)

    def searcher(self, query: str) -> Tool | None:
        return self.best([tool for tool in self.tools if tool.searches], concepts(query))

    def specialist(self, topic: str) -> Tool | None:
        fitting = [
            tool
            for tool in self.tools
            if tool.affinity({topic}) and not (tool.searches or tool.named & {"math", *v.EFFECTS})
            if topic in tool.named or (tool.main and not tool.named & set(v.TOPICS))
        ]
        return self.best(fitting, {topic})
