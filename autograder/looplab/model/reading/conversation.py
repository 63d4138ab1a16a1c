"""Answers that need no tool: small talk, remembering and summarising. And their style."""

import html
import re

from looplab.model.reading import vocabulary as v
from looplab.model.reading.phrases import say
from looplab.model.reading.words import concepts, excerpt, find, language_of, sentences, starts

# How SummarizationMiddleware hands a summary back.
_SUMMARY = "Here is a summary of the conversation to date:"


def own_words(text: str) -> list[str]:
    """What the user said in a message, which may be a summary of earlier ones."""
    return re.findall(r"“(.*)”", text) if text.startswith(_SUMMARY) else [text]


def is_summary(text: str) -> bool:
    return text.startswith(_SUMMARY)


def summarise_transcript(prompt: str) -> str | None:
    """Keep what the user said and what tools returned, if the prompt holds a transcript."""
    said = re.findall(r'<message type="(human|tool)"[^<>]*>([^<]*)</message>', prompt)
    if not said:
        return None
    notes = [
        ("user_said" if role == "human" else "tool_said", " ".join(words.split()))
        for role, text in said
        for words in own_words(html.unescape(text))
    ]
    language = language_of(" ".join(text for _, text in notes)) or "en"
    return "\n".join(say(key, language, text=text) for key, text in dict.fromkeys(notes))


def summarise(question: str, said: list[str], language: str) -> str | None:
    """The first sentence of the text after the colon, or of each thing that the user said."""
    if not starts(v.SUMMARY_REQUEST, question):
        return None
    given = re.split(r"[:\n]", question, maxsplit=1)[1:]
    openings = [first for text in given or said for first in sentences(text)[:1]]
    return say("summary", language, text=" ".join(openings)) if openings else None


def user_name(texts: list[str]) -> str | None:
    for text in reversed(texts):
        if lead := find(v.NAME_STATEMENT, text):
            words = re.match(r"([^\W\d]+)((?: [A-ZÁÉÍÓÚ]\w+)*)", text[lead.end() :])
            if words and (words[0][0].isupper() or find("name|llam|nombre", lead[0])):
                return words[1].title() + words[2]
    return None


def recall(question: str, said: list[str], prompt: str, language: str) -> str | None:
    """Answer a question about the user from what they, or the system prompt, stated."""
    if find(v.NAME_QUESTION, question):
        name = user_name([prompt, *said, question])
        return say("your_name", language, name=name) if name else say("not_told", language)
    if not (find(v.PERSONAL, question) and _is_question(question)):
        return None
    if find(v.NOT_ABOUT_ME, question):
        return None
    if said and find(r"\b(?:ask|asked|say|said|pregunte|dije)\b", question):
        first = find(r"\b(?:first|primer\w*)\b", question)
        return say("you_said", language, text=said[0 if first else -1])
    if statement := stated(question, " ".join(said)):
        return say("you_said", language, text=statement)
    return stated(question, prompt) or say("not_told", language)


def stated(question: str, text: str) -> str | None:
    """The statement in a text that shares most with the question; the latest of equals."""
    wanted = concepts(question)
    statements = [one for one in reversed(sentences(text)) if not _is_question(one)]
    best = max(statements, key=lambda one: len(concepts(one) & wanted), default="")
    return best if concepts(best) & wanted else None


def small_talk(question: str, name: str | None, language: str) -> str | None:
    address = f", {name}" if name else ""
    for kind, pattern in v.SMALL_TALK.items():
        asks_more = any(starts(v.QUESTION, part) for part in re.split("[,.!]", question))
        if find(pattern, question) and not (asks_more and kind in ("hello", "thanks")):
            return say(kind, language, name=address)
    if find(v.NAME_STATEMENT, question) and user_name([question]):
        return say("hello", language, name=address)
    if find(v.PERSONAL, question) and not _is_question(question):
        return say("noted", language, name=address)
    return None


def define(question: str, language: str) -> str | None:
    terms = (term for term, pattern in v.GLOSSARY.items() if find(pattern, question))
    return next((say(term, language) for term in terms), None)


def ordered_language(instructions: str) -> str | None:
    return next((code for code, asks in v.LANGUAGES.items() if find(asks, instructions)), None)


def styled(answer: str, instructions: str) -> str:
    if find(v.UPPER_CASE, instructions):
        answer = answer.upper()
    opening, closing = (excerpt(asks, instructions, 1) for asks in (v.BEGIN_WITH, v.END_WITH))
    return " ".join(filter(None, (opening, answer, closing)))


def _is_question(text: str) -> bool:
    return "?" in text or starts(v.QUESTION, text)
