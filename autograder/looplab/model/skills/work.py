"""The work on one question. It is redone from the history at each turn, and a step that needs a
result which is not there yet asks for it and stops."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

from looplab.model.exchange.chat import Json, Result
from looplab.model.language import vocabulary as v
from looplab.model.language.phrases import say
from looplab.model.language.words import ATTENTION, Words, senses_in, words_in
from looplab.model.skills.tools import Tool
from looplab.text import fold

Step = Callable[[], object]
"""What a skill will do about a clause that it has read whole."""

_FAILED = r"^\W*(?:error|tool\b.*\b(?:failed|limit|error))|^\w+(?:error|exception)\b"
# As HumanInTheLoopMiddleware words it, in English whatever the conversation's language.
_DECLINED = r"User rejected the tool call for `[^`]*` with (?:reason: (?P<reason>.*))?"
# A short notice that ends by asking for another call. A document that mentions one is no notice.
_UNFINISHED = (
    r"^\W*(?:partial|parcial|incomplet)|^(?!.*\b(?:if|when|si|cuando)\b)(?:.{0,150}[.,;:!-] )?"
    r"(?:please |you (?:need to|must|should) |necesitas |debes |hay que |por favor,? )?"
    r"(?:(?:try|search|call|intenta|busca|llama|prueba)\w*(?: \w+){0,2} (?:again|more|de nuevo|"
    r"otra vez|mas)|keep searching|sigue buscando|vuelve a \w+)(?! (?:later|with|con|tarde|mas))"
    r"(?: \w+){0,2}\W*$"
)


@dataclass
class Work:
    text: str
    language: str
    tools: list[Tool]
    results: list[Result]
    prompt: str = ""
    said: list[str] = field(default_factory=list)  # the user's earlier messages, oldest first
    # Noted while reading.
    doubt: str = ""  # why the clause in hand was not read
    previous: Result | None = None  # the call that "and 15 to Luis" or "double it" builds on
    planned: list[Result] = field(default_factory=list)
    requested: bool = False  # an earlier clause asked for a tool
    follows_on: bool = False  # the clause in hand comes after an "and", or another clause
    # Noted while acting.
    last: str | None = None  # the latest result, or None while it is awaited
    acted: bool = False
    calls: list[Json] = field(default_factory=list)
    used: list[Result] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    troubles: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    courtesy: str = ""  # the answer, if there is nothing else to say

    def say(self, key: str, /, **values: str) -> str:
        return say(key, self.language, **values)

    def quote(self, words: Words) -> str:
        return self.text[words[0].start : words[-1].end]

    def ask(self, tool: Tool, args: Json) -> str | None:
        """The tool's result, or None if it failed or has yet to be called."""
        given = [one for one in self.results if (one.tool, one.args) == (tool.name, args)]
        self.used += given
        self.last = None
        if given and (trouble := self.trouble_in(given[-1])):
            self.troubles.append(trouble)
        elif given and not re.search(_UNFINISHED, fold(given[-1].text[:400].strip())):
            self.last = given[-1].text.strip()
        elif (call := {"name": tool.name, "args": args}) not in self.calls:
            self.calls.append(call)
        return self.last

    def ask_about(self, tool: Tool, text: str) -> str | None:
        main = tool.main
        return self.ask(tool, {main.name: [text] if main.is_list else text} if main else {})

    def trouble_in(self, result: Result) -> str | None:
        if result.text.strip() in ("", "null", "None"):
            return self.say("empty", tool=result.tool)
        if declined := re.match(_DECLINED, result.text, re.DOTALL):
            return f"{self.say('declined', tool=result.tool)} {declined['reason'] or ''}".strip()
        if re.search(_FAILED, fold(result.text[:400])):
            return self.say("failed", tool=result.tool, text=result.text.strip())
        return None

    def figure(self, result: str | None, topic: str = "", query: str = "") -> str | None:
        """The one figure that a result gives for a topic. If there is no telling, it says so."""
        if result is None:
            return None
        if re.fullmatch(r"-?\d+(?:\.\d+)?(?:e[+-]?\d+)?", bare := result.rpartition("= ")[2]):
            return bare
        found = _figures(result[:ATTENTION])
        if found[1:] and topic:
            unechoed = re.sub(rf"(?i)^.*?{re.escape(query)}\W?:", "", result[:ATTENTION])
            parts = re.split(r"[.;,]\s|\n| (?:and|y) ", unechoed)
            about = [one for one in parts if senses_in(words_in(one)) & v.TOPICS.keys() == {topic}]
            found = [figure for part in about for figure in _figures(part)]
        if len(found) == 1 and not any(
            word.has("@not") for word in words_in(result[:ATTENTION])[:4]
        ):
            return found[0]
        self.troubles.append(self.say("no_figure", what=self.say("figure")))
        return None

    def best(self, tools: list[Tool], words: Words) -> Tool | None:
        """The tool that a request is most about, unless two tie."""
        scores = [tool.affinity(words) for tool in tools]
        return (
            tools[scores.index(max(scores))] if scores.count(max(scores, default=0)) == 1 else None
        )

    def runs_on(self, words: Words) -> bool:
        """Whether a second request, or a change of mind, starts inside a clause."""
        verbs = {verb for tool in self.tools if not tool.harmless for verb in tool.verbs}
        starts = (
            "@ask",
            "@question",
            "@get",
            "@not",
            "@unless",
            "search",
            *v.MATH,
            *v.EFFECTS,
            *verbs,
        )
        pairs = pairwise(words)
        return any(one.has("@joint") and (two.has(*starts) or two.opens) for one, two in pairs)


def _figures(text: str) -> list[str]:
    """The numbers in a text. A year, or one that is spelt out, counts only when it is alone."""
    words = words_in(text)
    numbers = [word for word in words if word.kind == "number"]
    amounts = [word for word in numbers if not re.fullmatch(r"(?:19|20)\d\d|\D+", word.text)]
    return [word.key for word in amounts or numbers]
