"""A request for any tool, read from the tool's own name, description and parameters."""

import re
from typing import Any

from looplab.model.exchange.chat import Json, Result
from looplab.model.language import clauses
from looplab.model.language.fields import Field, assign, nested
from looplab.model.language.values import NAMES, is_country, with_values
from looplab.model.language.words import Word, Words, senses_in, words_in
from looplab.model.skills import facts
from looplab.model.skills.tools import Tool, likeliest
from looplab.model.skills.work import Work
from looplab.text import fold

_NO_ORDER = r"(?:[^e]ed|ing|[éóo]|[ai]ste|ron|[gq]ue)$"  # "booked", "pagué", "pago"
Reading = tuple[Tool, Json, Words]  # with the arguments, and the words that were passed over


def read(work: Work, words: Words) -> bool:
    usable = [one for one in work.tools if not (one.operations or one.calculates or one.delegates)]
    asked = [tool for tool in usable if _is_asked(tool, words)]
    like: Json = {}
    if not asked and words[0].start and (before := work.previous):  # "and 15 to Luis"
        asked = [one for one in usable if one.name == before.tool and (work.asked or not one.acts)]
        like = before.args
    readings = [
        _reading(work, one, words, like) or _reading(work, one, _with_text(work, one, words), like)
        for one in likeliest(asked, words)
    ]
    if len(found := list(filter(None, readings))) != 1:
        return False
    tool, args, idle = found[0]
    if {"name": tool.name, "args": args} in work.asked:
        return False  # of two equal calls, one result could not be told from the other
    work.previous, work.heading = Result(tool.name, args, ""), "acted"
    work.pass_over(idle)
    if result := work.ask(tool, args):
        label = str(next(iter(args.values()), ""))
        is_named = not work.results[1:] or fold(label) in fold(result)
        work.findings.append(result if is_named else f"{label}: {result}")
    return True


def _is_asked(tool: Tool, words: Words) -> bool:
    """Anything may be asked of a look-up. A tool that acts needs one order."""
    requests = [one for one in clauses.split(words) if not clauses.is_statement(one)]
    senses = senses_in(words)
    if tool.acts:
        return sum(_is_order(tool, one, words) for one in requests) == 1
    if not (tool.looks or (senses & tool.verbs and not words[0].has("@be"))):
        return False  # "Archives invoices" may open with a verb
    is_hinted = "money" in senses and tool.named & {"money", "currency"}
    is_about = (tool.affinity(words) or is_hinted) and (requests or "code" in tool.roles)
    return bool(is_about) and not (tool.searches and not tool.fields[1:])


def _is_order(tool: Tool, clause: Words, words: Words) -> bool:
    first, *rest = clauses.opening(clause)
    wanted = [word for word in (first, *rest) if not (word.is_value or word.has("@small"))]
    if first.text == tool.name or (first.has("@light") and senses_in(wanted[1:2]) & tool.verbs):
        return True  # "Make a payment"
    if not first.has(*tool.verbs):  # "I want a table" books one, but "I want my order" cancels none
        is_bare = not senses_in(words) & {"@be", "@ask", "@verb"} and "book" not in tool.verbs
        is_wished = tool.affinity(wanted[: 3 if clause[0].has("@wish") else int(is_bare)])
        return bool(is_wished and tool.verbs & {"book", "save", "roll", "play"})
    is_meant = not first.has("@loose", "change") or first.has(*tool.verbs & {"play", "send"})
    is_order = first.key in tool.name or not re.search(_NO_ORDER, first.text.lower().split()[0])
    is_order &= first.senses & {"on", "off"} <= tool.known
    return is_order and (is_meant or tool.affinity(words) > tool.affinity([first]))


def _reading(work: Work, tool: Tool, words: Words, like: Json) -> Reading | None:
    """None if a parameter or a word that could matter is left over."""
    words = [word for word in words if word.kind != "code" or word.text != tool.name] or words
    words = with_values(work.text, words, tool.known, tool.roles)
    stated = [word for one in clauses.split(words) if clauses.is_aside(one, words) for word in one]
    # An action takes nothing from an aside, and a look-up no bare name.
    barred = [word for word in stated if tool.acts or (word.kind in NAMES[1:] and not word.lead)]
    given, sure = assign(tool.fields, [w for w in words if w.is_value and w not in barred])
    data: dict[Field, list[Any]] = {one: list(map(one.take, given[one])) for one in given}
    used = [word for items in given.values() for word in items]
    for field in tool.fields:
        if chosen := field.chosen([word for word in words if word not in used]):
            data[field] = list(chosen)
            used += [word for named in chosen.values() for word in named]
            sure &= field.is_list or len(chosen) == 1
    there = [one.place for one in facts.spoken_of(work, words) if "@there" in senses_in(words)]
    if len(there) == tool.roles.count("place") == 1 and there[0] and not is_country(there[0]):
        data.setdefault(tool.fields[tool.roles.index("place")], there)
    missing = [one for one in tool.required if one not in data and one.name not in like]
    # An unknown word might have been meant for a text, or for a parameter that was left out.
    room = [one for one in tool.fields if not (one in data or one.numeric) or one.role == "title"]
    left = clauses.leftovers(words, used, tool.known)
    unread = [one for one in left if not _is_idle(tool, one, words, used, bool(room))]
    if missing and not senses_in(unread) & {"@not", "@unless"}:
        work.doubt = work.say("no_value", name=missing[0].name, tool=tool.name)
    elif unread:
        work.doubt = work.say("unread", text=work.quote(unread))
    args = nested(tool.fields, data)
    sure &= not any(_is_doubtful(tool, one, words) for one in used)
    sure &= not (room and any(one.kind == "plain" and " " in one.text for one in used))
    sure &= bool(used) or not (left or "@define" in senses_in(words))  # "What is a password?"
    sure &= not like or _goes_on(work, tool, words, args, like)
    return (tool, like | args, left) if sure and not (missing or unread) else None


def _is_idle(tool: Tool, word: Word, words: Words, used: Words, has_room: bool) -> bool:
    clause = next(one for one in clauses.split(words) if word in one)
    if word.has("if") or word.key == "x":  # "What is my BMI if I weigh 70 kg?", "4 x 9"
        return not tool.acts and any(w.kind == "number" and w.start > word.start for w in used)
    if clauses.is_aside(clause, words):
        return clauses.is_idle(word, words, used)
    if word.kind == "plain" and (has_room or not (tool.acts or tool.affinity(words))):
        return False
    is_purpose = word.kind == "plain" and "@for" in word.lead and word is clause[-1]
    if tool.acts and not word.has("@vague", "@talk"):
        return is_purpose or word.has("@light")
    return clauses.is_idle(word, words, used)


def _is_doubtful(tool: Tool, value: Word, words: Words) -> bool:
    """Whether a value could be something else, such as a verb, an adjective or two things."""
    before = words[max(words.index(value) - 1, 0)]
    if value.kind == "number" and not tool.numbers:  # "my order from 2026" is no id
        return before.kind == "plain" or "@from" in value.lead
    if value.kind != "plain":  # up by 10, or to 10?
        is_shift = senses_in(words) & {"@shift", "@by"} and "@to" not in value.lead
        return bool(is_shift) and "change" in tool.verbs and value.kind == "number"
    is_noun = before.has("@small", "@look", "@effect", "@verb", "@unit", "name", *tool.labels)
    is_noun = (is_noun or before.is_value or before.opens) and not before.has("@you")
    awaits_verb = words[0].has("@be") or "@do" in senses_in(words)  # "is pikachu strong"
    holds_verb = awaits_verb and value is words[-1] and " " in value.text and not value.lead
    return holds_verb or " of " in value.text or not is_noun


def _goes_on(work: Work, tool: Tool, words: Words, args: Json, like: Json) -> bool:
    """Whether what follows "and" is one more item, unlike "with ham and egg" or "rice, mate"."""
    is_listed = "@and" in senses_in(words_in(work.text))
    is_listed &= not re.search(" (?:with|con|de) ", work.text[: words[0].start])
    is_cut = any(word.kind == "plain" and not (word.lead or is_listed) for word in words)
    is_cut |= "title" in tool.roles and words[-1].kind != "quote"  # "Pride and Prejudice"
    # An action repeats nothing unsaid, and no item has more arguments than the first.
    is_alike = args.keys() == like.keys() if tool.acts else args.keys() <= like.keys()
    return bool(args) and is_alike and not is_cut


def _with_text(work: Work, tool: Tool, words: Words) -> Words:
    """The clause with its free text made a quotation: what follows a colon, "saying" or "that",
    or else what the tool's own words surround, as in "Add buy milk to my list"."""
    if not {"prose", "title"} & {*tool.roles} or any(word.kind == "quote" for word in words):
        return words
    cues = ("that", "que") if tool.acts else ()
    start = next((at for at, w in enumerate(words, 1) if w.has("saying") or w.key in cues), 0)
    start += any(word.key == ":" for word in words[start : start + 1])
    inside = words[start:] if start else _surrounded(work, tool, words)
    if not inside or clauses.runs_on(inside):
        return words
    text = Word(f"“{work.quote(inside)}”", "", inside[0].start, inside[-1].end, "quote")
    return [text if word is inside[0] else word for word in words if word not in inside[1:]]


def _surrounded(work: Work, tool: Tool, words: Words) -> Words:
    """From where the tool's own words stop to where they, or its other values, start again."""
    start, end = 0, len(words)
    for at, word in enumerate(words):
        is_verb = word.has("@effect", "@get") and not words[at - 1].has("@article")
        is_new_verb = is_verb and tool.acts and word is not clauses.opening(words)[0]
        is_own = word.kind in tool.roles or (word.has(*tool.known) and not word.has("@ask"))
        if word.proper or is_new_verb or not (is_own or word.has("@small", "@wh", "@vague")):
            break
        start = at + 1 if is_own else start
    for skipped in ("@whom", "@be", "@prep", "@a" if tool.acts else ""):  # "me to", "are in"
        start += any(w.has(skipped) and not (w.proper or w.has("@with")) for w in words[start:][:1])
    kinds = {*tool.roles, *["number"] * len(tool.numbers)} - {"place"}
    is_framed = False  # a preposition ends the text in "...to my list", and not in "stand by me"
    for word in reversed(with_values(work.text, words[start + 1 :], tool.known, tool.roles)):
        if not (word.kind in kinds or word.has("@small", *tool.known)):
            break
        is_framed |= word.kind in kinds or word.has("@for", "@please", *tool.known)
        ends = word.is_value or word.has("@prep", "@please", *() if tool.acts else tool.known)
        end = sum(w.start < word.start for w in words) if is_framed and ends else end
    inside = words[start:end] if start else ()
    is_void = all(w.has("@small", "@vague", *tool.known) and not w.has("@talk") for w in inside)
    credits = ["@by", *["@from"] * ("person" in tool.roles)]  # "by Adele", "de Juanes"
    is_mixed = senses_in(inside) & {"@joint", "@not", "@unless", *credits, *tool.named - tool.verbs}
    return () if is_void or is_mixed or inside[0].has("@my", "@with", "@vague") else inside
