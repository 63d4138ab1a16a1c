"""The work on one question. It is redone from the history at each turn: a skill that needs a
result which is not there yet asks for it, and leaves undone what would build on it."""

import re
from dataclasses import dataclass, field

from looplab.model.exchange.chat import Json, Result
from looplab.model.language.lexicon import TOPICS, WORDINGS, say
from looplab.model.language.words import ATTENTION, Words, senses_in, words_in
from looplab.model.skills.tools import Tool
from looplab.text import fold

_FAILED = r"^\W*(?:error|tool\b.*\b(?:failed|limit|error))|^\w+(?:error|exception)\b"
# As HumanInTheLoopMiddleware words it, in English whatever the conversation's language.
_DECLINED = r"(?s)User rejected the tool call for `[^`]*` with (?:reason: (?P<reason>.*))?"
# A short notice that ends by asking for another call. A document that mentions one is no notice.
_NOTICE = r"^\W*{partial}|^(?!.*\b{no_retry}\b).{{0,170}}\b{retry}(?: \w+){{0,2}}\W*$"


@dataclass
class Work:
    text: str
    language: str
    tools: list[Tool]
    results: list[Result]
    prompt: str = ""
    said: list[str] = field(default_factory=list)  # the user's earlier messages, oldest first
    previous: Result | None = None  # the call that "and 15 to Luis" builds on
    last: str | None = None  # the result that "double it" builds on, or None while it is awaited
    doubt: str = ""  # why the clause in hand was not read
    asked: list[Json] = field(default_factory=list)  # every call so far, answered or not
    calls: list[Json] = field(default_factory=list)  # those still to make
    findings: list[str] = field(default_factory=list)
    troubles: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    heading: str = "found"
    courtesy: str = ""  # the answer, if nothing was asked for

    def say(self, key: str, /, **values: str) -> str:
        return say(key, self.language, **values)

    def quote(self, words: Words) -> str:
        return self.text[words[0].start : words[-1].end]

    def remark(self, text: str | None) -> bool:
        self.remarks += [text] if text else []
        return bool(text)

    def pass_over(self, words: Words) -> None:
        text = " ".join(word.text for word in words)
        self.remark(text and self.say("passed_over", text=text))

    def ask(self, tool: Tool, args: Json | str) -> str | None:
        """The tool's result, or None if it failed or is awaited. A text is its main argument."""
        if isinstance(args, str):
            args = {one.name: [args] if one.is_list else args for one in filter(None, [tool.main])}
        given = [one for one in self.results if (one.tool, one.args) == (tool.name, args)]
        self.asked.append(call := {"name": tool.name, "args": args})
        self.last = None
        if given and (trouble := self.trouble_in(given[-1])):
            self.troubles.append(trouble)
        elif given and not re.search(_NOTICE.format(**WORDINGS), fold(given[-1].text[:400])):
            self.last = given[-1].text.strip()
        elif call not in self.calls:
            self.calls.append(call)
        return self.last

    def trouble_in(self, result: Result) -> str | None:
        if result.text.strip() in ("", "null", "None"):
            return self.say("empty", tool=result.tool)
        if declined := re.match(_DECLINED, result.text):
            return f"{self.say('declined', tool=result.tool)} {declined['reason'] or ''}".strip()
        failed = re.search(_FAILED, fold(result.text[:400]))
        return self.say("failed", tool=result.tool, text=result.text.strip()) if failed else None

    def figure(self, result: str | None, topic: str = "", query: str = "") -> str | None:
        """The one figure that a result gives for a topic. If there is no telling, it says so."""
        if result is None:
            return None
        found = _figures(text := result.rpartition("= ")[2][:ATTENTION])
        if found[1:] and topic:
            unechoed = re.sub(rf"(?i)^.*?{re.escape(query)}\W?:", "", text)
            parts = re.split(r"[.;,]\s|\n| (?:and|y) ", unechoed)
            about = [one for one in parts if senses_in(words_in(one)) & TOPICS == {topic}]
            found = [figure for part in about for figure in _figures(part)]
        if len(found) == 1 and "@not" not in senses_in(words_in(text)[:4]):
            return found[0]
        self.troubles.append(self.say("no_figure"))
        return None


def _figures(text: str) -> list[str]:
    """The numbers in a text. A year, or one that is spelt out, counts only when it is alone."""
    numbers = [word for word in words_in(text) if word.kind == "number"]
    amounts = [word for word in numbers if not re.fullmatch(r"(?:19|20)\d\d|\D+", word.text)]
    return [word.key for word in amounts or numbers]
