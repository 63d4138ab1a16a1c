"""What a clause does: ask, order or state. And which of its words a reading may pass over."""

from collections.abc import Set
from itertools import dropwhile, groupby

from looplab.model.language.lexicon import UNITS
from looplab.model.language.words import Word, Words, senses_in


def split(words: Words) -> list[Words]:
    return [list(run) for joint, run in groupby(words, lambda w: w.has("@joint")) if not joint]


def opening(words: Words) -> Words:
    """A clause from its first word that is more than politeness."""
    return list(dropwhile(lambda w: w.has("@polite", "@prep") or w.kind == "time", words)) or words


def is_question(words: Words) -> bool:
    """A polite order, such as "Can you pay Ana?", is none."""
    return opening(words)[0].has("@ask", "@be", "@wh", "@how")


def is_request(words: Words) -> bool:
    is_order = opening(words)[0].has("@get", "@look", "@effect", "@math")
    return is_order or is_question(words) or words[0].has("@wish")


def is_statement(words: Words) -> bool:
    """As "I live in Lima", "my sister is in Oslo" or "it is cold"."""
    has_subject = words[0].has("@my", "@it") or "@me" in senses_in(words[:3])
    return has_subject and not (is_request(words) or senses_in(words[1:]) & {"@ask", "saying"})


def is_aside(clause: Words, words: Words) -> bool:
    """A statement, or whatever else leads up to a request, as "dinner came to 40" may."""
    leads_up = any(is_request(one) for one in split(words) if one[0].start > clause[0].start)
    return is_statement(clause) or (leads_up and not is_request(clause) and len(clause) > 1)


def runs_on(words: Words) -> bool:
    """Whether a second request, or a change of mind, starts inside them."""
    later = split(words)[1:]
    return any(is_request(one) or one[0].opens or one[0].has("@not", "@unless") for one in later)


def leftovers(words: Words, used: Words, known: Set[str]) -> list[Word]:
    """The words that are neither used, nor small, nor among the senses that are `known`."""
    left = []
    for at, word in enumerate(words):
        is_read = word.has("@small", *known) and not (word.is_value or word.has("@not", "@unless"))
        if word.has("@unit", "@currency") and not word.has(*known & {"time", "date"}):
            beside = [one for one in words[max(at - 2, 0) : at + 2] if one.kind == "number"]
            is_read = word.has(*known & UNITS or known) or any(one in used for one in beside)
        left += [] if is_read or word in used or word.text == "one" else [word]
    return left


def is_idle(word: Word, words: Words, used: Words) -> bool:
    """Whether a look-up can do without a leftover word, such as the verb of a question.

    An unknown word qualifies only where it cannot be a part of a value, another item, the thing
    that is asked for, or as likely a value as the one that was used.
    """
    clause = next(one for one in split(words) if word in one)
    if is_aside(clause, words) and not word.has("@not", "@unless"):
        is_request_too = word.has("@topic", "@effect") and not is_statement(clause)
        return word.kind in ("word", "mark", "plain", "date") and not is_request_too
    at = clause.index(word)
    values = [one for one in clause if one in used and one.is_value]
    is_unsure = any(one.kind == "plain" for one in values)
    if word.kind != "plain" or word.has("@topic", "@math"):
        is_light = word.has("@verb", "@talk", "@wh", *["@vague"] * (not is_unsure))
        return is_light and not word.has("@who", "@topic", "@unless")
    if is_unsure or not values or any(abs(clause.index(one) - at) == 1 for one in values):
        return False
    before, after = clause[at - 1], senses_in(clause[at + 1 : at + 3])
    if word is opening(clause)[0] or word.has("@effect"):
        return "@ask" in after  # "Remind me what..."
    if word.lead:
        return "@prep" in word.lead and values[0].start < word.start  # "for my homework"
    return not before.has("@topic") and (not before.has("@ask") or "@article" in after)
