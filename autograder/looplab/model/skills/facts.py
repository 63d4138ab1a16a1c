"""Looking up the weather, population, GDP or capital of places, and calculating with them."""

import re

from looplab.model.language import vocabulary as v
from looplab.model.language.phrases import say
from looplab.model.language.values import spelt_for, title, with_values
from looplab.model.language.words import ATTENTION, Word, Words, language_of, senses_in, words_in
from looplab.model.skills.arithmetic import calculate, expression_in
from looplab.model.skills.lookups import Need, needs_in
from looplab.model.skills.tools import Tool
from looplab.model.skills.work import Step, Work
from looplab.text import fold

_NAME = r"([A-ZÁÉÍÓÚ][\w'’-]*(?: (?:de |del |la |es |of )*[A-ZÁÉÍÓÚ][\w'’-]*)*)"
_CAPITAL = (
    rf"[Cc]apital[^.:]*?(?: is| es|:) {_NAME}(?=[.,;]|$| (?:and|y|with|con) )"
    rf"|{_NAME},? (?:is |es )?(?:the|la|its|su) capital"
    rf"|^(?!No\b|Not\b|Unknown|Desconocid){_NAME}\.?$"
)


def read(work: Work, words: Words) -> Step | None:
    is_follow_up = work.follows_on and not work.requested
    if not (senses_in(words) & v.TOPICS.keys() or is_follow_up):
        return None
    needs, rest = needs_in(work.text, words, _earlier_needs(work))
    for topic in {need.topic for need in needs}:
        if any(topic in one.named for one in work.tools) and not _specialist(work, topic, words):
            return None  # that tool takes other arguments, or two would do
    expression = ""
    if any(isinstance(word, Word) and not word.small for word in rest):
        expression = expression_in(rest) or ""
        if expression.count("_") < len(needs) or any(one.topic == "capital" for one in needs):
            return None

    def step() -> None:
        in_turn = sorted(needs, key=lambda need: need.topic == "per_head")
        answers = {need: _answer(work, need, words, bool(expression)) for need in in_turn}
        if expression:
            calculate(work, expression, [answers[need] for need in needs])
        elif needs[1:] and work.last:  # "double it" would have no one figure to go on
            work.last = " ".join(filter(None, answers.values()))

    return step if needs else None


def _earlier_needs(work: Work) -> list[Need]:
    """The places and topics last spoken of."""
    needs: list[Need] = []
    for text in [work.prompt[:1000], *work.said[-8:]]:
        words = [word for word in words_in(text) if word.text not in ".?!"]
        values = with_values(text, words, set(), ["language"])
        named = [w for w in values if w.kind == "place" or (w.kind == "name" and "@in" in w.cue)]
        asked, rest = needs_in(text, words, needs)
        if asked and all(isinstance(word, str) or word.small for word in rest):
            needs = asked
        elif named or senses_in(words) & v.TOPICS.keys():
            is_clear = len(named) == 1 and "@not" not in senses_in(words)
            needs = [Need("", title(named[0]))] if is_clear else []
    return needs


def _specialist(work: Work, topic: str, words: Words) -> Tool | None:
    fitting = [
        tool
        for tool in work.tools
        if tool.main and tool.main.role in ("place", "")
        if not (tool.searches or tool.acts or tool.delegates)
        if topic in tool.named or (topic in tool.purpose and not tool.named & v.TOPICS.keys())
    ]
    return work.best(fitting, words)


def _answer(work: Work, need: Need, words: Words, as_figure: bool) -> str | None:
    topic, subject = need.topic, need.subject
    if need.of_capital:
        if not (about := _answer(work, Need("capital", subject), words, False)):
            return None
        if not (named := re.search(_CAPITAL, about[:ATTENTION])):
            work.troubles.append(work.say("no_figure", what=work.say("capital", subject=subject)))
            return None
        subject = next(filter(None, named.groups()))
    if topic == "per_head":
        figures = [_answer(work, Need(one, subject), words, True) for one in ("gdp", "population")]
        result = calculate(work, "_0 / _1", figures, work.say("per_head"))
        return work.figure(result) if as_figure else result
    what = work.say(topic, subject=subject)
    label = what.partition(" ")[2]
    searchers = [one for one in work.tools if one.searches and one.covers({topic})]
    tool = _specialist(work, topic, words) or work.best(searchers, words)
    if not (tool := tool or next(iter(searchers), None)):
        work.troubles.append(work.say("no_tool", what=what))
        return None
    # A tool that names the topic shows which language it understands.
    spoken = (topic in tool.purpose and language_of(tool.description)) or work.language
    subject = spelt_for(subject, work.language, spoken)
    query = say(topic, spoken, subject=subject).partition(" ")[2]
    result = work.ask_about(tool, query if tool.searches else subject)
    if result:
        labelled = f"{label[0].upper()}{label[1:]}: {result}"
        work.findings.append(result if fold(subject) in fold(result) else labelled)
    return work.figure(result, topic, query) if as_figure else result
