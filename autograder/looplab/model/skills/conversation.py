"""What needs no tool: small talk, remembering, summarising, and the style of an answer."""

import html
import re

from looplab.model.language.clauses import is_question, is_request, is_statement, runs_on
from looplab.model.language.lexicon import TABLES, WORDINGS, language_of
from looplab.model.language.words import Words, attended, senses_in, sentences, words_in
from looplab.model.skills.passages import best_passage
from looplab.model.skills.work import Work
from looplab.text import fold

SUMMARY = "Here is a summary of the conversation to date:"  # as SummarizationMiddleware words it
# After "I am", only a capital makes a name: "I am Ana", and not "I am hungry".
_NAMING = r"\b(?:{called} |{is_named} (?=[A-ZÁ-Ú]))([^\W\d]+(?: [A-ZÁ-Ú]\w+)*)".format(**WORDINGS)
_QUOTED = r"\b[^.\n]{0,50}?[\"'“‘«`]([^\"“”«»`\n]+?)[\"'”’»`]"
_STYLES = {name: WORDINGS[name] for name in ("es", "en", "brief", "upper")}
_STYLES |= {name: WORDINGS[name] + _QUOTED for name in ("begin", "end")}
_INSTRUCTION = f"{WORDINGS['reply']} (?:{'|'.join(_STYLES.values())})[.!]?"


def styles_in(prompt: str, question: str) -> dict[str, str]:
    """The instructions to follow, each with the words that it quotes."""
    text = " ".join([prompt, *(match[0] for match in re.finditer(_INSTRUCTION, question))])
    found = {name: re.search(rf"\b{style}(?!\w)", text) for name, style in _STYLES.items()}
    return {name: match[match.lastindex or 0] for name, match in found.items() if match}


def own_words(text: str) -> list[str]:
    """What the user said in a message, which may be a summary of earlier ones."""
    return re.findall(r"“(.*)”", text) if text.startswith(SUMMARY) else [text]


def summarise(work: Work, whole: str) -> str | None:
    """Of a transcript, what the user said and tools returned. Of a text, its first sentence."""
    if said := re.findall(r'<message type="(human|tool)"[^<>]*>([^<]*)</message>', whole):
        notes = {one: role for role, text in said for one in own_words(html.unescape(text))}
        work.language = language_of(attended(" ".join(notes))) or work.language
        return "\n".join(work.say(f"{notes[x]}_said", text=" ".join(x.split())) for x in notes)
    request, *given = re.split(r"[:\n]", work.text, maxsplit=1)
    texts = given or work.said * ("conversa" in fold(request))
    openings = " ".join(first for text in texts for first in sentences(text)[:1])
    asks = re.match(rf"(?i)\W*(?:please )?{WORDINGS['summarise']}\b", request)
    return work.say("summary", text=openings) if asks and openings else None


def _addressed(work: Work, phrase: str, name: str = "") -> str:
    """A phrase with the user's name in it, if it is known."""
    texts = [one for text in (work.prompt, *work.said) for one in sentences(text)]
    kept = "\n".join(one for one in texts if not re.search(r"(?i)\b(?:no|not)\b", one))
    name = name or ["", *re.findall(_NAMING, kept)][-1].title()
    if phrase == "your_name":
        return work.say(phrase if name else "not_told", name=name)
    return work.say(phrase, name=name and f", {name}")


def small_talk(work: Work, words: Words) -> bool:
    kind = next((kind for kind in TABLES["talk"] if kind in senses_in(words)), None)
    if not kind:
        is_polite = all(word.has("@polite") for word in words)
        return is_polite or bool(re.fullmatch(_INSTRUCTION, work.quote(words)))
    others = [word for word in words if not word.has("@small", "@talk") or word.has("@joint")]
    greeted = others.pop().text if kind == "hello" and others and others[-1].proper else ""
    if others or ((greeted or kind == "joke") and any(one.affinity(words) for one in work.tools)):
        return False
    work.courtesy = _addressed(work, kind, greeted if words[0].has("greet") else "")
    return kind not in ("joke", "identity") or work.remark(work.courtesy)


def statement(work: Work, words: Words) -> bool:
    """What users say of themselves, or to lead up to a question. It is kept in mind."""
    naming = re.match(_NAMING, text := work.quote(words))
    later = words_in(work.text[words[-1].end :].lstrip(",.!: "))
    leads_up = later and is_question(later) and not (work.asked or is_request(words))
    hedges = any(word.has("@not", "@unless", "@when") or word.kind == "number" for word in words)
    hedges |= bool(work.asked) and any(word.proper for word in words)
    hedges &= bool(work.tools) and len(text) + 2 < len(work.text)  # then it may bear on a call
    if runs_on(words) or not (naming or ((leads_up or is_statement(words)) and not hedges)):
        return False
    work.pass_over(words if work.tools and not naming else ())
    work.said = [*work.said, text]
    work.courtesy = _addressed(work, "hello" if naming else "noted")
    return True


def recall(work: Work, words: Words) -> bool:
    """A question about the user, answered from what they stated."""
    text = fold(work.quote(words))
    if re.fullmatch(rf"[^,.]*\b{WORDINGS['my_name']}", text) and not runs_on(words):
        return work.remark(_addressed(work, "your_name"))
    told = [one for said in reversed(work.said) for one in reversed(sentences(said))]
    found = best_passage(words, [one for one in told if not is_question(words_in(f"{one}."))])
    if work.said and re.search(r"\b(?:ask|asked|say|said|pregunte|dije)\b", text):
        found = work.said[0 if re.search("first|primer", text) else -1]
    answer = found and work.say("you_said", text=found)
    return is_personal(words) and not runs_on(words) and work.remark(answer)


def is_personal(words: Words) -> bool:
    return is_question(words) and bool(senses_in(words) & {"@me", "@my"})


def define(work: Work, words: Words) -> bool:
    rest = [word for word in words if not (word.has("@small") or word.key.startswith("expl"))]
    terms = [one for one in TABLES["term"] if words[1:] and len(rest) == 1 and rest[0].has(one)]
    return work.remark("".join(map(work.say, terms)))
