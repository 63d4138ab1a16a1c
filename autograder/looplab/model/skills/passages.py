"""Requests in free text: pass one to a search or another agent, and quote what answers it."""

import re

from looplab.model.language import vocabulary as v
from looplab.model.language.words import (
    Word,
    Words,
    is_question,
    opening,
    senses_in,
    sentences,
    words_in,
)
from looplab.model.skills.tools import Tool
from looplab.model.skills.work import Step, Work

_MAX_PASSAGES = 200
_LEAD_IN = (
    r"\S+( (me|for|some|in|en|on|(the |la )?(web|internet)|online|info\w*|about|sobre|de|:)(?= ))*"
)


def passages_in(text: str) -> list[str]:
    """Paragraphs if there are several, and otherwise lines, so that a source's label stays on."""
    for gap in (r"\n\s*\n", r"\n"):
        if len(parts := [part.strip() for part in re.split(gap, text) if part.strip()]) > 1:
            return parts
    return [text]


def best_passage(question: Words, passages: list[str]) -> str | None:
    """The passage with most of the question's words: over half, and each name and number."""

    def is_content(word: Word) -> bool:
        asks = word.has("@unless", "@me") or (is_question([word]) or word.key == "long")
        return (
            word.kind != "mark" and (not word.small or word.key in ("return", "like")) and not asks
        )

    def score(passage: str) -> int:
        words = words_in(passage[:2000])
        told = senses_in(words) - v.SMALL.keys() | {word.key for word in words}
        absent = [word for word in wanted if not word.has(*told) and word.key not in told]
        return (
            0
            if any(word.proper or word.kind != "word" for word in absent)
            else len(wanted) - len(absent)
        )

    wanted = list(filter(is_content, question))
    best = max(passages[:_MAX_PASSAGES], key=score, default="")
    return best if 2 * score(best) > len(wanted) else None


def quote_prompt(work: Work, words: Words) -> Step | None:
    """A question that the system prompt answers."""
    passages = [
        one
        for part in passages_in(work.prompt)
        for one in ([part] if part.startswith("[") else sentences(part))
    ]
    statements = [one for one in passages if not re.match(r"(?i)you |eres |.*\?$", one)]
    if (
        is_question(words)
        and not work.runs_on(words)
        and (passage := best_passage(words, statements))
    ):
        return lambda: work.remarks.append(passage)
    return None


def search(work: Work, words: Words) -> Step | None:
    """What follows "search for", or else a whole question that no other tool is about."""
    searchers = [tool for tool in work.tools if tool.searches]
    tool = work.best(searchers, words) or next(iter(searchers), None)
    if not tool or work.runs_on(words):
        return None
    query = list(opening(words))
    ordered = query[0].has("search") or (query[0].has("@get") and tool.affinity(words) > 0)
    if ordered and (lead := re.match(_LEAD_IN, " ".join(word.key for word in query))):
        query = query[len(lead[0].split()) :]
    while query and query[0].has("@get", "@filler"):  # "tell me who"
        del query[0]
    senses = senses_in(query)
    about_places = senses & v.TOPICS.keys()
    has_operands = about_places or any(word.kind == "number" for word in query)
    calculates = has_operands and any(word.has(*v.MATH) or word.key in "+**/" for word in query)
    rivals = [one for one in work.tools if not (one.acts or one.searches)]
    is_others = any(one.affinity(words) > tool.affinity(words) for one in rivals)
    # A question about places that `facts` could not read has a part that no search will answer.
    hedges = (ordered and senses & {"@not", "@unless"}) or (
        about_places and (not ordered or "@joint" in senses)
    )
    is_for_it = ordered or (is_question(query) and tool.covers(senses) and not is_others)
    if calculates or hedges or not is_for_it or all(word.small for word in query):
        return None
    if query[0].key in ("did", "should") and "@me" in senses:  # no search knows the user
        return None
    is_quoted = [word.kind for word in query] == ["quote"]
    text = query[0].text[1:-1] if is_quoted else work.quote(query)

    def step() -> None:
        if (result := work.ask_about(tool, text)) is None:
            return
        passages = passages_in(result)
        if passages[1:] and is_question(query):
            passage = best_passage(query, passages)
            (work.findings if passage else work.troubles).append(passage or work.say("no_passage"))
        else:
            work.findings.append(result)

    return step


def delegate(work: Work, words: Words) -> Step | None:
    """Pass a request on, word for word, to the agent that it is most about."""
    tool: Tool | None = work.best([tool for tool in work.tools if tool.delegates], words)
    others = [one for one in work.tools if one is not tool and one.affinity(words)]
    if (
        not tool
        or (others and work.runs_on(words))
        or any(one.affinity(words) > tool.affinity(words) for one in others)
    ):
        return None
    if not (tool.main or tool.affinity(words)):
        return None
    end = words[-1].end
    request = work.quote(words) + work.text[end : end + 1] * (work.text[end : end + 1] in "?.")
    return lambda: work.findings.extend(filter(None, [work.ask_about(tool, request)]))
