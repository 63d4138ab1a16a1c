"""Words that a look-up can do without, such as "happening" in "What's happening with order 4"."""

from looplab.model.language import vocabulary as v
from looplab.model.language.values import PREPOSITIONS, with_values
from looplab.model.language.words import Word, Words, is_question, opening
from looplab.model.skills.work import Work

_MAX_WORDS = 3
_WEIGHTY = (*v.GUARDED, *v.MATH, *v.TOPICS, *v.EFFECTS, "a_unit", "a_currency")


def idle_words(work: Work, words: Words) -> list[Word]:
    """A question's unknown verbs and adverbs, and a closing "for my homework". None at all if an
    unknown word could be a name, a unit, another item or the thing that is asked for."""
    known = {sense for tool in work.tools for sense in tool.known} | {*v.TOPICS}
    marked = with_values(work.text, words, known)
    asks = is_question(words) or words[0].has("@polite") or opening(words)[0].has("@get")
    idle: list[Word] = []
    for at, value in enumerate(marked):
        if value.kind not in ("plain", "stray"):
            continue
        own = [word for word in words if value.start <= word.start < value.end]
        lead = next((n + 1 for n in reversed(range(at)) if not marked[n].has("@article")), 0)
        before, after = marked[max(lead - 1, 0)], marked[at + 1 : at + 2]
        is_purpose = not after and before.key in ("for", "para") and lead < at
        is_noun = lead < at or before.has("@joint", "@or", *PREPOSITIONS)
        touches = any(
            one.kind in ("place", "name", "number") or (one.has(*known) and not one.small)
            for one in [marked[at - 1], *after]
            if not (one.kind == "number" and one in after)
        )
        is_verb = not (is_noun or touches or own[0] is opening(words)[0])
        if not (is_purpose or is_verb) or any(word.has(*_WEIGHTY) for word in own):
            return []
        idle += [*marked[lead - 1 : at], *own] if is_purpose else own
    return idle if asks and sum(not word.small for word in idle) <= _MAX_WORDS else []
