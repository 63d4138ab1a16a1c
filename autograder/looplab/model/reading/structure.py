"""Structured output: finding the schema that was asked for, and answering in it."""

import json
import re

from looplab.model import ProviderError
from looplab.model.chat import Chat, Json, Reply
from looplab.model.reading import vocabulary as v
from looplab.model.reading.forms import fill, guess_schema, within_bounds
from looplab.model.reading.words import excerpt, find, sentences
from looplab.model.script import structured

_FENCED = r"```(?:json)?\s*(\{.*\})\s*```"


def structured_reply(chat: Chat, question: str, prompt: str) -> Reply | None:
    """The answer as data, or None when the request wants prose."""
    schema = chat.schema
    if schema is None:
        asks = find(r"\bjson\b", f"{prompt}\n{question}")
        if chat.wants_json and not asks:
            raise ProviderError(
                "'messages' must contain the word 'json' in some form, to use 'response_format' "
                "of type 'json_object'."
            )
        schema = _schema_in(f"{prompt}\n{question}") if asks else None
        if schema is None:
            return structured({"answer": question}, chat) if chat.wants_json else None
        question = _without_format(question)
    name = chat.answer_tool["name"] if chat.answer_tool else None
    refusals = [result.text for result in chat.results if result.tool == name]
    if len(refusals) > 1 or (refusals and not find(v.FAILED, refusals[0])):
        return Reply(refusals[-1])
    found = " ".join(result.text for result in chat.results if result.tool != name)
    data = fill(schema, question, found=found)
    return structured(within_bounds(schema, data) if refusals else data, chat)


def _schema_in(prompt: str) -> Json | None:
    """The schema that an output parser put in the prompt, or one for the keys that it lists."""
    if fenced := re.search(_FENCED, prompt, re.DOTALL):
        try:
            given: Json = json.loads(fenced[1])
        except ValueError:
            return None
        return given if "properties" in given else guess_schema(list(given))
    listed = re.sub(r"\([^()]*\)", "", excerpt(v.JSON_KEYS, prompt, 1) or "").partition(":")[0]
    keys = re.findall(r'"(\w+)"\s*:', prompt) or [
        word[0] for item in re.split(r",| and | y ", listed) if (word := re.search(r"\w+", item))
    ]
    return guess_schema(keys) if keys else None


def _without_format(question: str) -> str:
    question = re.sub(r"The output should be formatted.*```", "", question, flags=re.DOTALL)
    kept = [
        one.partition(": ")[2] if find(r"\bjson\b", one) else one for one in sentences(question)
    ]
    return " ".join(kept).strip()
