"""Looking up the weather, population, GDP or capital of places, and calculating with them."""

import re
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from looplab.model.language import clauses
from looplab.model.language.lexicon import TOPICS, language_of, say
from looplab.model.language.values import is_country, is_place, spelt_for, title, with_values
from looplab.model.language.words import ATTENTION, Word, Words, senses_in, words_in
from looplab.model.skills.arithmetic import calculate, expression_in
from looplab.model.skills.tools import Tool, likeliest
from looplab.model.skills.work import Work
from looplab.text import fold

_KNOWN = {*TOPICS, "compare", "search", "home", "place", "name", "people", "status", "count"}
_NAME = r"([A-ZÁÉÍÓÚ][\w'’-]*(?: (?:de |del |la |es |of )*[A-ZÁÉÍÓÚ][\w'’-]*)*)"
_CAPITAL = (
    rf"[Cc]apital[^.:]*?(?: is| es|:) {_NAME}(?=[.,;]|$| (?:and|y|with|con) )"
    rf"|{_NAME},? (?:is |es )?(?:the|la|its|su) capital|^(?!Not?\b|Unknown|Desconoc){_NAME}\.?$"
)


class Need(NamedTuple):
    topic: str
    place: str
    of_capital: bool = False


def read(work: Work, words: Words) -> bool:
    senses = senses_in(words)
    if not (senses & TOPICS or (words[0].start and not work.asked)):
        return False
    roles = ["place"] * (senses & TOPICS <= {"weather"})  # only a town has a region after it
    words = with_values(work.text, words, {*_KNOWN, "@math"}, roles)
    needs, rest = _operands(words, spoken_of(work, words))
    calculates = any(isinstance(one, Word) and not one.has("@small") for one in rest)
    expression = (calculates and expression_in(rest)) or ""
    used = [word for word in words if word in rest or _is_name(word, words)]
    used += [word for word in words if needs[1:] and word.has("@or", "@least")]
    idle = clauses.leftovers(words, used, _KNOWN)
    asks_margin = words[0].key.startswith(("how_m", "cuant")) and not calculates
    is_unclear = "compare" in senses and (asks_margin or not needs[1:])
    is_unclear |= any(map(clauses.is_statement, clauses.split(words)))
    is_unclear |= not all(clauses.is_idle(word, words, used) for word in idle)
    for topic, place, _ in needs:
        is_town = is_place(place) and not is_country(place)
        is_named = any(topic in one.named for one in work.tools)
        is_unclear |= not (topic and place) or (topic == "capital" and (calculates or is_town))
        is_unclear |= is_named and len(_specialists(work, topic, words)) != 1
    if is_unclear or not needs or (calculates and expression.count("_") < len(needs)):
        return False
    work.pass_over(idle)
    in_turn = sorted(needs, key=lambda need: need.topic == "per_head")
    answers = {need: _answer(work, need, words, calculates) for need in in_turn}
    if calculates:
        calculate(work, expression, [answers[need] for need in needs])
    elif needs[1:] and work.last:  # "double it" would have no one figure to go on
        work.last = " ".join(filter(None, answers.values()))
    return True


def spoken_of(work: Work, clause: Words) -> list[Need]:
    """What "there", "its" or "And in Lima?" refers to."""
    needs: list[Need] = []
    for text in (work.prompt[:1000], *work.said[-8:], work.text[: clause[0].start]):
        words = with_values(text, words_in(text), {*_KNOWN, "@math"}, ["language"])
        is_about = senses_in(words) & TOPICS  # if not, the name in "I am Ana" is no place
        kept = [w for w in words if is_about or w.kind == "place" or (w.proper and "@in" in w.lead)]
        needs = [] if kept and "@not" in senses_in(words) else _gather(kept, needs) or needs
    return needs


def _operands(words: Words, earlier: list[Need]) -> tuple[list[Need], list[Word | str]]:
    """What to look up, and the calculation around it, with `_0`, `_1`... for those figures."""
    sums = [word for word in words if word.has("add", "average")]  # wherever they stand
    words = [word for word in words if word not in sums]
    leading = [a for a, b in pairwise(words) if b.kind == "number" or b.has("@its", "@article")]
    signs = [w for w in words if w.has("@math") or w.kind == "number" or w.key in "+-*/"]
    signs = [w for w in signs if w in leading or not w.has("@prep", "@least")]  # "por Madrid"
    needs: list[Need] = []
    rest: list[Word | str] = [*sums]
    for run in (list(run) for _, run in groupby(words, signs.__contains__)):
        found = _gather(run, needs or earlier)
        slots = " , ".join(f"_{len(needs) + at}" for at in range(len(found)))
        rest += [*takewhile(lambda word: word.has("@small"), run), slots] if found else run
        needs += found
    return needs, rest


def _gather(words: Words, earlier: list[Need]) -> list[Need]:
    """Topics and places pile up, clause by clause, until both are there and another topic comes."""
    needs: list[Need] = []
    topics: list[str] = []
    places: list[tuple[str, bool]] = []
    for clause in [*clauses.split(words), []]:
        asked = list(dict.fromkeys(one for word in clause for one in word.senses & TOPICS))
        via = "capital" in asked and bool(asked[1:] or (topics and clause[0].has("@in")))
        asked = [one for one in asked if one != "capital" or not via]
        looks_back = needs and (via or any(word.key == "'s" for word in words))
        if (topics or places) and (not clause or (asked and topics and (places or looks_back))):
            topics = topics or [need.topic for need in earlier] or [""]
            places = places or _same_places(earlier, topics, False)
            earlier = list(dict.fromkeys(Need(one, *place) for one in topics for place in places))
            needs, topics, places = needs + earlier, [], []
        names = [title(word) for word in clause if _is_name(word, words)]
        if names[1:] and not senses_in(words) & {"compare", "@or", "@least", "people"}:
            names = names[1:] if asked == ["capital"] else [""]  # "Is Lima the capital of Peru?"
        is_via = any(flag for _, flag in places[-1:])  # "the capitals of Peru and Chile"
        places += [(name, via or (is_via and is_country(name))) for name in names]
        if not names and (via or "@its" in senses_in(clause)):
            places += _same_places(earlier, asked, via)
        topics += asked
    return needs


def _is_name(word: Word, words: Words) -> bool:
    """Unknown words count after a preposition, or as an item of a list that has an "and"."""
    is_led = word.lead and not word.lead & {"@article", "@to", "@with"} and not word.has("@topic")
    is_listed = [word] in clauses.split(words)[1:] and "@and" in senses_in(words)
    return word.kind in ("place", "name", "quote", *["plain"] * bool(is_led or is_listed))


def _same_places(earlier: list[Need], topics: list[str], via: bool) -> list[tuple[str, bool]]:
    """After a capital was asked for, the weather "there" is the capital's."""
    via |= topics == ["weather"] and any(x.of_capital or x.topic == "capital" for x in earlier[-1:])
    return [(need.place, via) for need in earlier] or [("", via)]


def _specialists(work: Work, topic: str, words: Words) -> list[Tool]:
    tools = [one for one in work.tools if not (one.searches or one.acts or one.delegates)]
    tools = [one for one in tools if one.main and one.main.role in ("place", "")]
    return likeliest([one for one in tools if topic in (one.named & TOPICS or one.purpose)], words)


def _answer(work: Work, need: Need, words: Words, as_figure: bool) -> str | None:
    topic, subject, of_capital = need
    if of_capital:
        about = _answer(work, Need("capital", subject), words, False) or ""
        if not (named := re.search(_CAPITAL, about[:ATTENTION])):
            work.troubles += [work.say("no_capital", subject=subject)] if about else []
            return None
        subject = next(filter(None, named.groups()))
    if topic == "per_head":
        figures = [_answer(work, Need(one, subject), words, True) for one in ("gdp", "population")]
        result = calculate(work, "_0 / _1", figures, work.say("per_head"))
        return work.figure(result) if as_figure else result
    what = work.say(topic, subject=subject)
    searchers = [one for one in work.tools if one.searches and topic in (one.topics or TOPICS)]
    tools = _specialists(work, topic, words) + likeliest(searchers, words)
    if not (tool := next(iter(tools), None)):
        work.troubles.append(work.say("no_tool", what=what))
        return None
    # A tool that names the topic shows which language it understands.
    spoken = (topic in tool.purpose and language_of(tool.description)) or work.language
    subject = spelt_for(subject, work.language, spoken)
    query = say(topic, spoken, subject=subject).partition(" ")[2]
    if result := work.ask(tool, query if tool.searches else subject):
        label = re.sub(r"^\w+ (.)", lambda match: match[1].upper(), what)
        work.findings.append(result if fold(subject) in fold(result) else f"{label}: {result}")
    return work.figure(result, topic, query) if as_figure else result
