"""Questions about places, and the calculations that build on their answers."""

import re
from typing import NamedTuple

from looplab.model.reading import vocabulary as v
from looplab.model.reading.arithmetic import average, calculate, read_arithmetic
from looplab.model.reading.places import cities_in, places_in
from looplab.model.reading.toolbox import Run
from looplab.model.reading.words import (
    capitalised_names,
    concepts,
    find,
    fold,
    meaning,
    quantity,
    starts,
)

_OWNER = r"(?:the|las?|(?:\w+ )?\w+['’]s) "


class Mention(NamedTuple):
    topic: str
    start: int
    end: int


class Need(NamedTuple):
    topic: str
    subject: str
    of_capital: bool = False


def research(run: Run, question: str, earlier: list[str], latest: str | None) -> None:
    """Look up and calculate what the question asks.

    `earlier` is what the user said, latest first; `latest` is what "multiply it by 2" refers to.
    """
    needs = _needs(question, earlier)
    if not needs and mentions(question) and (tool := run.specialist(mentions(question)[0].topic)):
        if tool.schema.get("required"):
            run.troubles.append(run.say("which_place"))
        elif result := run.ask(tool, {}):
            run.findings.append(result)
    per_head = bool(find(v.PER_HEAD, question)) and any(need.topic == "gdp" for need in needs)
    if per_head:
        needs += [need._replace(topic="population") for need in needs if need.topic == "gdp"]
    answers = {need: _look_up(run, need) for need in dict.fromkeys(needs)}
    figures = {
        need: text and _figure(text, need.topic)
        for need, text in answers.items()
        if need.topic != "capital"
    }
    # A temperature is not added to a population.
    figures = {need: one for need, one in figures.items() if need.topic != "weather"} or figures
    expressions, steps = read_arithmetic(question)
    values = [calculate(run, expression) for expression in expressions]
    if per_head:
        values += [
            _combine(run, [gdp, figures[need._replace(topic="population")]], "/", "per_head")
            for need, gdp in figures.items()
            if need.topic == "gdp"
        ]
    elif figures and not expressions:
        values = list(figures.values())
        if len(values) > 1 and (operator := _operator(question, steps)):
            values = [_combine(run, values, operator)]
        elif not steps and find(v.CALCULATION, question) and needs[0].topic != "weather":
            run.troubles.append(run.say("unread_calculation"))
    elif latest and not expressions and not capitalised_names(question)[1:]:
        values = [quantity(latest.rpartition("=")[2])]
    for value in values[-1:] if expressions else values:
        for step in steps:
            value = _combine(run, [value, step], "")


def mentions(question: str) -> list[Mention]:
    text = fold(question)
    for pattern in (v.NOT_WEATHER, v.PER_HEAD, v.UPPER_CASE):
        text = re.sub(pattern, lambda match: " " * len(match[0]), text)
    found = [Mention(meaning(word[0]), *word.span()) for word in re.finditer(r"[a-z]+", text)]
    found += [Mention("population", *match.span()) for match in re.finditer(v.HOW_MANY_LIVE, text)]
    return sorted((one for one in found if one.topic in v.TOPICS), key=lambda one: one.start)


def _needs(question: str, earlier: list[str]) -> list[Need]:
    asked, places = mentions(question), places_in(question)
    if {one.topic for one in asked} <= {"weather"}:
        places = cities_in(question)
    if not asked and starts(v.FOLLOW_UP, question):
        needs = next(filter(None, (_needs(said, []) for said in earlier if mentions(said))), [])
        via_capital = any(need.of_capital for need in needs)
        topics = [one.topic for one in next(filter(None, map(mentions, earlier)), [])]
        kept = [topic for topic in topics if not (via_capital and topic == "capital")]
        return [Need(topic, place.text) for topic in kept for place in places]
    # "Japan's population" names its subject first; the other forms name it afterwards.
    owners = {place.end + 3: place for place in places if starts("['’]s ", question[place.end :])}
    free = [place for place in places if place not in owners.values()]
    needs = []
    carried = None  # the topic that is being asked of capitals
    for at, mention in enumerate(asked):
        before = asked[at - 1] if at else None
        later = [place for place in free if place.start > mention.start]
        if later and places[0].start < mention.start:  # look no further than this sentence
            later = [one for one in later if not find("[.?!] ", question[mention.end : one.start])]
        limit = next((m.start for m in asked if later and m.start > later[0].start), None)
        subjects = [place.text for place in later if limit is None or place.start < limit]
        if mention.start in owners:
            subjects = [owners[mention.start].text]
        elif not subjects or find(r"\b(?:its|their|sus?) $", question[: mention.start]):
            subjects = [place.text for place in places if place.start < mention.start] or subjects
        elif not at and find(r"\b(?:than|mas .* que)\b", question):
            subjects = [place.text for place in places]
        following = asked[at + 1] if at + 1 < len(asked) else None
        leads = _leads_to_capital(question, mention, following)
        if not (leads and following and following.start in owners):
            subjects = subjects or _earlier_places(earlier)
        of_capital = leads or bool(
            before
            and before.topic == "capital"
            and (
                find(r"\b(?:there|that city|alli|ahi|esa ciudad)\b", question[mention.end :])
                or (mention.topic == "weather" and not later and mention.start not in owners)
            )
        )
        # In "the weather in the capital of Peru and in Oslo", Oslo is no country.
        cities = {place.text for place in later if place.after in ("in", "en")}
        if before and _leads_to_capital(question, before, mention):
            subjects = [subject for subject in subjects if subject not in cities]
        needs += [
            Need(mention.topic, subject, of_capital and not (leads and subject in cities))
            for subject in subjects
        ]
        carried = before and _asked_of_capital(question, before, mention, carried)
        needs += [Need(carried, subject, True) for subject in subjects if carried]
    return needs


def _asked_of_capital(
    question: str, before: Mention, mention: Mention, carried: str | None
) -> str | None:
    """The topic that reaches a capital, as in "the weather in Lima and in the capital of Peru"."""
    between = question[before.end : mention.start]
    if mention.topic != "capital":
        return None
    if before.topic == "capital":
        return carried if find(rf"\b(?:and|y) (?:in |en )?{_OWNER}$", between) else None
    listed = find(rf"\b(?:and|y) (?:in|of|en|de) {_OWNER}$", between)
    return before.topic if listed or _leads_to_capital(question, before, mention) else None


def _leads_to_capital(question: str, mention: Mention, following: Mention | None) -> bool:
    """Whether a topic is asked of a capital, as in "the weather in its capital"."""
    if not following or following.topic != "capital":
        return False
    between = question[mention.end : following.start]
    return bool(find(r"\b(?:in|of|en|de) (?:the|its|their|las?|sus?|[\w ]+['’]s) $", between)) and (
        not find(r",|\b(?:and|y)\b", between)
    )


def _earlier_places(earlier: list[str]) -> list[str]:
    for said in earlier:
        if places := [
            name.text for name in places_in(said) if name.after in ("in", "en", "of", "de")
        ]:
            return places
    return []


def _look_up(run: Run, need: Need) -> str | None:
    subject: str | None = need.subject
    if need.of_capital:
        about = _look_up(run, Need("capital", need.subject))
        subject = about and _capital_in(about, need.subject)
    if not subject:
        return None
    query = run.say(need.topic, subject=subject)
    if tool := run.specialist(need.topic):
        result = run.ask(tool, tool.arguments(subject, query))
    elif tool := run.searcher(query):
        result = run.ask(tool, tool.arguments(query, query))
    else:
        run.troubles.append(run.say("no_tool", what=run.say(f"the_{need.topic}", query=query)))
        return None
    if result:
        labelled = f"{query[0].upper()}{query[1:]}: {result}"
        run.findings.append(result if fold(subject) in fold(result) else labelled)
    return result


def _part_about(text: str, topic: str) -> list[str]:
    """The parts of a result that mention a topic, since one result may cover several."""
    parts = re.split(r"(?<=[.;,])\s+|\n| (?:and|y) ", text)
    return [part for part in parts if topic in concepts(part)]


def _figure(text: str, topic: str) -> str | None:
    return next(filter(None, map(quantity, _part_about(text, topic))), None) or quantity(text)


def _capital_in(text: str, country: str) -> str | None:
    if find(v.NEGATION, text):
        return None
    for part in _part_about(text, "capital") or [text]:
        for name in capitalised_names(part):
            if fold(name.text) != fold(country) or name.after in ("is", "es"):
                return name.text
    return None


def _operator(question: str, steps: list[str]) -> str | None:
    """How several figures are to be combined, leaving aside a step such as "add 5"."""
    if find(v.AVERAGE, question):
        return "average"
    asked = concepts(question)
    taken = {step.split()[0] for step in steps} - {"+"}
    return next((symbol for symbol in v.OPERATORS if symbol in asked - taken), None)


def _combine(run: Run, values: list[str | None], operator: str, label: str = "") -> str | None:
    known = [value for value in values if value]
    if len(known) < len(values):
        run.troubles.append(run.say("no_figure"))
        return None
    if operator == "average":
        return calculate(run, average(known))
    joint = f" {operator} " if operator else " "
    return calculate(run, joint.join(known), label and run.say(label))
