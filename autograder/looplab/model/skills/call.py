"""A request for any tool, read from the tool's own name, description and parameters."""

from dataclasses import replace
from typing import Any

from looplab.model.exchange.chat import Json, Result
from looplab.model.language import vocabulary as v
from looplab.model.language.fields import UNITS, Field, assign, lists_in, nested
from looplab.model.language.values import PREPOSITIONS, with_values, without_regions
from looplab.model.language.words import Word, Words, is_question, opening, senses_in, senses_of
from looplab.model.skills.tools import Tool
from looplab.model.skills.work import Step, Work
from looplab.text import fold

_WISHES = ("i_want", "i_need", "i_'d_like", "i_would_like", "quiero", "quisiera", "necesito")
_LIGHT_VERBS = ("make", "haz", "hazle", "hacer")
_VAGUE_VERBS = ("set", "put", "make", "start", "create", "write", "pon", "crea", "inicia")
_MODALS = ("should", "would", "can", "could", "debo", "deberia", "puedo")
_IDLE = frozenset({"@filler"})
_MESSAGE = frozenset(senses_of("saying body message text cuerpo mensaje texto"))


def read(work: Work, words: Words) -> Step | None:
    usable = [one for one in work.tools if not (one.operations or one.calculates or one.delegates)]
    asked = [tool for tool in usable if _is_asked(tool, words)]
    like: Json = {}
    if not asked and work.follows_on and (before := work.previous):  # "and 15 to Luis"
        again = [tool for tool in usable if tool.name == before.tool]
        asked, like = [tool for tool in again if work.requested or not tool.acts], before.args
    asked.sort(key=lambda tool: tool.affinity(words))  # the likeliest leaves its doubt last
    readings = {tool: _calls(work, tool, words, like) for tool in asked}
    tool = work.best([tool for tool in asked if readings[tool]], words)
    if not tool or tool.affinity(words) < asked[-1].affinity(words):
        return None
    calls = readings[tool]
    planned = [*work.planned, *(Result(tool.name, args, "") for args in calls)]
    if any(planned.count(one) > 1 for one in planned):
        return None  # one result could not be told from the other
    work.planned, work.previous = planned, planned[-1]

    def step() -> None:
        work.acted = True
        for args in calls:
            own = [str(one) for name, one in args.items() if any(c[name] != one for c in calls)]
            if result := work.ask(tool, args):
                is_unnamed = own and fold(own[0]) not in fold(result)
                work.findings.append(f"{own[0]}: {result}" if is_unnamed else result)

    return step


def _is_asked(tool: Tool, words: Words) -> bool:
    """Anything may be asked of a look-up. A tool that acts needs an order, in its own verb."""
    first = opening(words)[0]
    if tool.harmless:
        return tool.affinity(words) > 0 and not (tool.searches and not tool.fields[1:])
    if not tool.acts:
        return bool(senses_in(words) & tool.verbs) and not first.has("@be")
    verbs = tool.verbs | (tool.purpose if "send" in tool.verbs else set())  # "Email Ana"
    is_switch = any({"on"} in field.options.values() for field in tool.fields)
    verbs |= {"on", "off"} if is_switch else set()
    wanted = [word for word in opening(words) if word.key not in ("a", "an", "un", "una")]
    if tool.verbs & {"book", "save"} and words[0].key in _WISHES and tool.affinity(wanted[:1]):
        return True  # "I want a table"
    if first.key in _LIGHT_VERBS and senses_in(wanted[1:2]) & tool.verbs:
        return True  # "Make a payment"
    is_order = not first.text.endswith(("ed", "é", "ó", "ing"))
    rest = [replace(first, senses=first.senses - {"save"}), *opening(words)[1:]]
    if first.senses & verbs == {"save"} and first.key in _VAGUE_VERBS and not tool.affinity(rest):
        return False
    return is_order and (first.has(*verbs) or first.text == tool.name)


def _calls(work: Work, tool: Tool, words: Words, like: Json) -> list[Json]:
    """The arguments of each call, or none if a word or a parameter is left over."""
    known = tool.known
    words = _marked(work, tool, words, known)
    given, sure = assign(tool.fields, [[word] for word in words if word.is_value])
    all_placed = len(given) == sum(word.is_value for word in words)
    if not (sure and all_placed) or any(field.is_list for field in given):
        given, sure = assign(tool.fields, lists_in(words))
    spare = [word for word in words if not any(word in items for items in given.values())]
    data: dict[Field, list[Any]] = {one: list(map(one.take, given[one])) for one in given}
    data |= {field: chosen for field in tool.fields if (chosen := field.chosen(spare))}
    missing = [one for one in tool.required if one not in data and one.name not in like]
    lacks_text = [one.role for one in missing] in (["prose"], ["title"])
    if lacks_text and (phrase := _phrase(words, spare, known)):
        data[missing.pop()] = [work.quote(phrase)]
        spare = [word for word in spare if word not in phrase]

    unread = [word for word in spare if not _is_accounted(word, words, known, tool, data)]
    if missing and not senses_in(unread) & {"@not", "@unless"}:
        work.doubt = work.say("no_value", name=missing[0].name, tool=tool.name)
    elif unread:
        work.doubt = work.say("unread", text=work.quote(unread))
    several = [field for field, items in data.items() if items[1:] and not field.is_list]
    # 40 to each of two people, or between them?
    is_unclear = several[1:] or any((tool.acts and tool.numbers) or one.options for one in several)
    # Is "large pepperoni" one topping, or a size and a topping?
    has_room = any(
        not (one in data or one.role or one.numeric or one.options) for one in tool.fields
    )
    may_be_two = has_room and any(w.kind == "plain" and " " in w.text for w in words)
    # An action repeats nothing unsaid of the one before it.
    restated = {one.name for one in tool.fields if one in data or one.role == "currency"}
    is_partial = like and (not data or (tool.acts and like.keys() - restated))
    defines = not data and [word.key for word in words[:3]] == ["what", "is", "a"]
    if missing or unread or not sure or is_unclear or may_be_two or is_partial or defines:
        return []
    args = {field: items if field.is_list else items[0] for field, items in data.items()}
    variants = [args | {field: item} for field in several for item in data[field]] or [args]
    return [like | nested(tool.fields, one) for one in variants]


def _marked(work: Work, tool: Tool, words: Words, known: set[str]) -> Words:
    """The clause with its values. Text after a colon, "saying" or "that" counts as quoted."""
    roles = [field.role for field in tool.fields]
    own_name = {word for word in words if word.kind == "code" and word.text == tool.name}
    words = [replace(w, kind="word", senses=_IDLE) if w in own_name else w for w in words]
    for at, word in enumerate(words[1:-1] if "prose" in roles else (), 1):
        rest = words[at + 1 :]
        introduces = word.has("saying") or word.key == ":"
        if introduces or (word.key in ("that", "que") and not is_question(words)):
            if not (work.runs_on(rest) or any(w.key == ":" or w.kind == "quote" for w in rest)):
                rest = [Word(f"“{work.quote(rest)}”", "", rest[0].start, rest[-1].end, "quote")]
            words = [*words[:at], replace(word, senses=_MESSAGE | _IDLE), *rest]
            break
    words = with_values(work.text, words, known, roles)
    return without_regions(words) if roles.count("place") == 1 else words


def _is_accounted(
    word: Word, words: Words, known: set[str], tool: Tool, data: dict[Field, Any]
) -> bool:
    later = words[words.index(word) + 1 :]
    if word.has("@joint"):  # it must lead to something, and not to a second request
        asked_yet = senses_in(opening(words)[:1]) & {"@get", "@ask", "@be"}
        is_second = senses_in(later[:1]) & {"@get", "@ask", *tool.verbs}
        leads_on = not is_second or (tool.harmless and not asked_yet)  # "I weigh 70 kg. What is..."
        return leads_on and any(not one.small for one in later)
    if word.key in ("next", "proximo", "proximos"):  # the next 7 days
        return word.has(*known) or any(one.kind == "number" for one in later[:1])
    if word.key in ("without", "sin"):
        return any(field.type == "boolean" and field.chosen(later[:1]) for field in data)
    if word.has("@me") or word.key in (*_MODALS, "if", "si"):  # "What is my BMI if I weigh 70 kg?"
        has_figures = any(one.kind == "number" for one in later)
        is_asked = tool.harmless and "@ask" in senses_in(words)
        return is_asked and (has_figures or word.key not in ("if", "si"))
    if word.key in _LIGHT_VERBS or word.key == "x":
        return word is opening(words)[0] or len(tool.numbers) == 2
    if word.has("@most", "@least") and not word.has("a_unit"):
        return any(word.has(*field.about) for field in data)
    if word.kind == "plain" and "pay" in tool.verbs:  # what the money is for
        return "@of" in word.cue and not later and all(one in data for one in tool.fields)
    if word.has("@get") and "@article" in senses_in(words[: words.index(word)][-1:]):
        return word.has(*known)  # "the list" is no verb
    if word.is_value:
        return word.text == "one" or any(
            f"={word.key}" in senses for one in data for senses in one.options.values()
        )
    if (unit := word.senses & {*UNITS, *v.CURRENCIES}) and not word.has(*known & {"time", "date"}):
        return bool(unit & known)
    return word.small or (word.has(*known) and not word.has(*v.GUARDED))


def _phrase(words: Words, spare: Words, known: set[str]) -> Words:
    """Free text with no quotes: what the tool's words surround in "Add buy milk to my list"."""
    loose = [at for at, word in enumerate(words) if word.is_value and word in spare]
    own = [
        at for at in range(min(loose, default=0)) if words[at].has(*known) and not words[at].small
    ]
    is_name = any(words[at].proper for at in loose[:1])
    if not own or (is_question(words) and not (is_name or words[own[-1]].has("word", "prose"))):
        return []
    start, end = own[-1] + 1, loose[-1] + 1
    for skipped in (["@filler"], ["@be"], PREPOSITIONS):  # "me to", "are in"
        start += words[start].has(*skipped)
    inside = [word for word in words[start:end] if not word.has("@article", *PREPOSITIONS)]
    is_mixed = any(
        one.has("@joint", "@not", "@unless", *known) or one not in spare for one in inside
    )
    is_mixed |= words[start - 1].key in ("with", "con")  # "a meeting with Ana" is all one title
    ends_well = all(
        w.is_value or w.has("@polite", "@joint", "saying", *PREPOSITIONS) for w in words[end:][:1]
    )
    return words[start:end] if ends_well and not is_mixed else []
