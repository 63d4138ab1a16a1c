"""What needs no tool: small talk, remembering, summarising, and the style of an answer."""

import html
import re
from functools import partial

from looplab.model.language.phrases import say
from looplab.model.language.words import (
    Words,
    attended,
    is_question,
    language_of,
    senses_in,
    sentences,
    words_in,
)
from looplab.model.skills.passages import best_passage
from looplab.model.skills.work import Step, Work
from looplab.text import fold

SUMMARY = "Here is a summary of the conversation to date:"  # as SummarizationMiddleware words it
_SMALL_TALK = ("how_are_you", "identity", "joke", "thanks", "goodbye", "hello")
_CALLED = "my name is|user.s name(?: is|:)|call me|me llamo|mi nombre es|usuari[oa] se llama"
# After these only a capital makes a name: "I am Ana", and not "I am hungry".
_IS = "i am|i.m|soy|user(?: is(?: called| named)?|:)|usuari[oa](?: es|:)|talking to|hablas con"
_NAMING = (
    rf"\b(?:(?i:{_CALLED}) (?P<any>[^\W\d]+)|(?i:{_IS}) (?P<proper>[A-ZÁÉÍÓÚ]\w+))"
    r"(?P<rest>(?: [A-ZÁÉÍÓÚ]\w+)*)"
)
_QUOTED = r"[^.\n]{0,50}?[\"'“‘«`]([^\"“”«»`\n]+?)[\"'”’»`]"
_STYLES = {
    "es": r"in spanish|en espa[nñ]ol",
    "en": r"in english|en ingl[eé]s",
    "brief": r"brief(?:ly)?|concise(?:ly)?|short|terse|(?:in )?one sentence|breve\w*|concis[oa]",
    "upper": r"(?:in )?(?:upper.?case|capital letters|all caps)|(?:en )?may[uú]sculas",
    "begin": rf"(?:begin|start|empieza|comienza)\b{_QUOTED}",
    "end": rf"(?:end|finish|sign|termina|acaba|firma)\b{_QUOTED}",
}
_INSTRUCTION = r"(?i)(?:answer|reply|respond|be|responde|contesta|s[eé]) (?:{})[.!]?".format(
    "|".join(_STYLES.values())
)


def styles_in(prompt: str, question: str) -> dict[str, str]:
    """The instructions to follow, each with the words that it quotes."""
    text = " ".join([prompt, *(match[0] for match in re.finditer(_INSTRUCTION, question))])
    found = {name: re.search(rf"(?i)\b(?:{style})(?!\w)", text) for name, style in _STYLES.items()}
    return {name: match[match.lastindex or 0] for name, match in found.items() if match}


def styled(answer: str, styles: dict[str, str]) -> str:
    answer = answer.upper() if "upper" in styles else answer
    return " ".join(filter(None, (styles.get("begin"), answer, styles.get("end"))))


def own_words(text: str) -> list[str]:
    """What the user said in a message, which may be a summary of earlier ones."""
    return re.findall(r"“(.*)”", text) if text.startswith(SUMMARY) else [text]


def summarise(work: Work, whole: str) -> str | None:
    """Of a transcript, what the user said and tools returned. Of a text, its first sentence."""
    if said := re.findall(r'<message type="(human|tool)"[^<>]*>([^<]*)</message>', whole):
        notes = [
            (role, " ".join(one.split()))
            for role, text in said
            for one in own_words(html.unescape(text))
        ]
        language = language_of(attended(" ".join(text for _, text in notes))) or work.language
        keys = {"human": "user_said", "tool": "tool_said"}
        return "\n".join(
            say(keys[role], language, text=text) for role, text in dict.fromkeys(notes)
        )
    request, *given = re.split(r"[:\n]", work.text, maxsplit=1)
    if not re.match(
        r"\W*(?:please )?(?:summari[sz]e|sum up|resume|haz un resumen)\b", fold(request)
    ):
        return None
    texts = given or work.said * ("conversa" in fold(request))
    openings = [first for text in texts for first in sentences(text)[:1]]
    return work.say("summary", text=" ".join(openings)) if openings else None


def _user_name(work: Work) -> str | None:
    texts = [one for text in (work.prompt, *work.said) for one in sentences(text)]
    matches = [
        re.search(_NAMING, one)
        for one in reversed(texts)
        if not re.search(r"(?i)\b(?:no|not)\b", one)
    ]
    return next(((m["any"] or m["proper"]).title() + m["rest"] for m in matches if m), None)


def _be_courteous(work: Work, kind: str, name: str | None = None) -> None:
    name = name or _user_name(work)
    text = work.say(kind, name=f", {name}" if name else "")
    if kind in ("joke", "identity"):
        work.remarks.append(text)
    work.courtesy = text


def small_talk(work: Work, words: Words) -> Step | None:
    if re.fullmatch(_INSTRUCTION, work.quote(words)) or all(w.has("@polite") for w in words):
        return partial(_be_courteous, work, "hello") if words[0].has("hello") else lambda: None
    kind = next((kind for kind in _SMALL_TALK if kind in senses_in(words)), None)
    others = [w for w in words if not (w.small or w.has(*_SMALL_TALK, "@there")) or w.has("@joint")]
    greeted = kind == "hello" and len(others) == 1 and others[0].proper
    is_a_tools = (greeted or kind == "joke") and any(tool.affinity(words) for tool in work.tools)
    if not kind or (others and not greeted) or is_a_tools:
        return None
    orders = greeted and words[0].key in ("greet", "saluda", "say_hello", "say_hi")
    return partial(_be_courteous, work, kind, others[0].text if orders else None)


def statement(work: Work, words: Words) -> Step | None:
    """Something that users say of themselves. It is kept in mind for what follows."""
    text = work.quote(words)
    naming = re.match(_NAMING, text)
    if not (naming or words[0].has("@me") or words[0].key in ("my", "mi", "mis")) or work.runs_on(
        words
    ):
        return None
    is_alone = len(text) + 2 >= len(work.text.strip())
    hedges = any(word.has("@not", "@unless") or word.kind == "number" for word in words)
    is_request = is_alone and any(tool.affinity(words) for tool in work.tools) and not naming
    if work.requested or is_request or (hedges and work.tools and not is_alone and not naming):
        return None
    work.said = [*work.said, text]
    return partial(_be_courteous, work, "hello" if naming else "noted")


def recall(work: Work, words: Words) -> Step | None:
    """A question about the user, answered from what they or the system prompt stated."""
    text = fold(work.quote(words))
    answer = None
    if re.fullmatch(r"[^,.]*\b(?:my name(?: is)?|who am i|me llamo|mi nombre|quien soy)", text):
        name = _user_name(work)
        answer = work.say("your_name", name=name) if name else work.say("not_told")
    elif (
        is_personal(words)
        and work.said
        and re.search(r"\b(?:ask|asked|say|said|pregunte|dije)\b", text)
    ):
        answer = work.say("you_said", text=work.said[0 if re.search("first|primer", text) else -1])
    elif is_personal(words):
        told = [one for said in reversed(work.said) for one in reversed(sentences(said))]
        found = best_passage(words, [one for one in told if not is_question(words_in(one))])
        answer = found and work.say("you_said", text=found)
    return partial(work.remarks.append, answer) if answer and not work.runs_on(words) else None


def is_personal(words: Words) -> bool:
    return is_question(words) and any(
        word.has("@me") or word.key in ("my", "mi", "mis") for word in words
    )


def define(work: Work, words: Words) -> Step | None:
    terms = [
        word.key for word in words if not word.small and word.key not in ("explain", "explica")
    ]
    term = re.fullmatch(
        "(agent|tool|react|langchain|langgraph)e?s?", " ".join(terms).replace("herramienta", "tool")
    )
    return partial(work.remarks.append, work.say(term[1])) if term and words[1:] else None
