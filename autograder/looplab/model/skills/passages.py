"""Requests in free text: pass one to a search or another agent, and quote what answers it."""

import re
from itertools import dropwhile

from looplab.model.language.clauses import is_question, opening, runs_on
from looplab.model.language.lexicon import TOPICS
from looplab.model.language.words import Words, senses_in, sentences, words_in
from looplab.model.skills.tools import likeliest
from looplab.model.skills.work import Work

_MAX_PASSAGES = 200


def _passages_in(text: str) -> list[str]:
    """Paragraphs if there are several, and otherwise lines, so that a source's label stays on."""
    gap = r"\n\s*\n" if re.search(r"\n\s*\n", text.strip()) else r"\n"
    return [part.strip() for part in re.split(gap, text) if part.strip()]


def best_passage(question: Words, passages: list[str]) -> str | None:
    """The passage with most of the question's words: over half, and each name and number."""
    grammar = ("@small", "@unless", "@wh", "duration")
    wanted = [w for w in question if w.has("refund", "like") or not w.has(*grammar)]

    def score(passage: str) -> int:
        words = words_in(passage[:2000])
        told = {one for one in senses_in(words) if one[0] != "@"} | {word.key for word in words}
        absent = [word for word in wanted if not word.has(*told) and word.key not in told]
        return 0 if any(w.proper or w.is_value for w in absent) else len(wanted) - len(absent)

    passage = max(passages[:_MAX_PASSAGES], key=score, default="")
    return passage if 2 * score(passage) > len(wanted) else None


def quote_prompt(work: Work, words: Words) -> bool:
    """A question that the system prompt answers."""
    parts = ([part] if part[0] == "[" else sentences(part) for part in _passages_in(work.prompt))
    told = [one for part in parts for one in part if not re.match(r"(?i)you |eres |.*\?$", one)]
    return is_question(words) and not runs_on(words) and work.remark(best_passage(words, told))


def search(work: Work, words: Words) -> bool:
    """What follows "search for", or else a whole question that no other tool is about."""
    searchers = likeliest([tool for tool in work.tools if tool.searches], words)
    if not searchers or runs_on(words):
        return False
    tool, first = searchers[0], opening(words)[0]
    ordered = first.has("search") or (first.has("@get") and tool.affinity(words) > 0)
    lead_in = ("@get", "@filler", "search", *["@prep", "@online"] * ordered)
    query = list(dropwhile(lambda word: word.has(*lead_in), opening(words)))
    senses = senses_in(query)
    has_operands = senses & TOPICS or any(word.kind == "number" for word in query)
    calculates = has_operands and any(word.has("@math") or word.key in "+**/" for word in query)
    # A question about places that `facts` could not read has a part that no search will answer.
    is_about_places = senses & TOPICS and (not ordered or "@joint" in senses)
    hedges = (ordered and senses & {"@not", "@unless"}) or is_about_places
    if calculates or hedges or all(word.has("@small") for word in query):
        return False
    is_covered = senses & tool.topics or not tool.topics
    rivals = [one for one in work.tools if not (one.acts or one.searches)]
    is_others = any(one.affinity(words) > tool.affinity(words) for one in rivals)
    is_others |= query[0].key in ("did", "should") and "@me" in senses  # no search knows the user
    if not (ordered or (is_question(query) and is_covered and not is_others)):
        return False
    is_quoted = [word.kind for word in query] == ["quote"]
    result = work.ask(tool, query[0].text[1:-1] if is_quoted else work.quote(query))
    if result and _passages_in(result)[1:] and is_question(query):
        result = best_passage(query, _passages_in(result))
        work.troubles += [] if result else [work.say("no_passage")]
    work.findings += [result] if result else []
    return True


def delegate(work: Work, words: Words) -> bool:
    """Pass a request on, word for word, to the agent that it is most about."""
    agents = likeliest([tool for tool in work.tools if tool.delegates], words)
    if len(agents) != 1 or not ((tool := agents[0]).main or tool.affinity(words)):
        return False
    most = 0 if runs_on(words) else tool.affinity(words)
    if any(one.affinity(words) > most for one in work.tools if one is not tool):
        return False
    mark = work.text[words[-1].end :][:1]
    work.findings += filter(None, [work.ask(tool, work.quote(words) + mark * (mark in "?."))])
    return True
