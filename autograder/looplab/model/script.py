"""Deciding by script: turns given as JSON data, which may quote the real tool results."""

import re
from string import Template
from typing import Any

from looplab.i18n import current_edition
from looplab.model.exchange.chat import Chat, Json, Reply, parameters
from looplab.model.exchange.errors import failure
from looplab.model.figures import figure

Turn = str | Json | list[Json]
Script = list[Any] | dict[str, list[Any]]


def call(tool: str, /, **args: Any) -> Json:
    """A turn, or part of one, that calls a tool."""
    return {"tool": tool, "args": args}


def play(script: Script, chat: Chat) -> Reply:
    turns = script.get(chat.question, script.get("*")) if isinstance(script, dict) else script
    if not turns:
        return _apology("no_turn", chat)
    played = sum(line.role == "ai" for line in chat.since_question)
    turn = _spelt_out(turns[min(played, len(turns) - 1)])
    if "error" in turn:
        raise failure(turn["error"])
    if "data" in turn:
        return chat.deliver(_quote(turn["data"], chat))
    wanted = turn.get("calls", [])
    calls = [_bound(one, chat) for one in wanted if one.get("force") or chat.tool(one["tool"])]
    if wanted and not calls:
        return _apology("no_such_tool", chat, tool=wanted[0]["tool"])
    return Reply(_quote(turn.get("say", ""), chat), calls)


def tools_in(turns: list[Turn]) -> set[str]:
    return {one["tool"] for turn in turns for one in _spelt_out(turn).get("calls", ())}


def _apology(phrase: str, chat: Chat, **values: str) -> Reply:
    # Imported late: grading plays scripts, and should not pay for a vocabulary.
    from looplab.model.language.lexicon import language_of, say
    from looplab.model.language.words import attended

    return Reply(say(phrase, language_of(attended(chat.question)) or current_edition(), **values))


def _spelt_out(turn: Turn) -> Json:
    if isinstance(turn, str):
        return {"say": turn}
    if isinstance(turn, list):
        return {"calls": turn}
    if "tool" in turn:
        return {"calls": [turn]}
    if turn.keys() & {"say", "calls", "data", "error"}:
        return turn
    raise ValueError(f"A turn needs one of the keys tool, say, calls, data or error: {turn!r}")


def _bound(scripted: Json, chat: Chat) -> Json:
    args = _quote(scripted.get("args", {}), chat)
    names = parameters(chat.tool(scripted["tool"]) or {})
    if len(args) == len(names) == 1 and not scripted.get("force"):
        args = dict(zip(names, args.values(), strict=True))
    return {"name": scripted["tool"], "args": args}


def _quote(value: Any, chat: Chat) -> Any:
    if isinstance(value, dict):
        return {key: _quote(item, chat) for key, item in value.items()}
    if isinstance(value, list):
        return [_quote(item, chat) for item in value]
    if not isinstance(value, str) or "$" not in value:
        return value
    template = Template(value)
    quotes = {name: _quotation(name, chat) for name in template.get_identifiers()}
    return template.safe_substitute({k: text for k, text in quotes.items() if text is not None})


def _quotation(name: str, chat: Chat) -> str | None:
    if name == "results":
        return " ".join(result.text for result in chat.results)
    match = re.fullmatch(r"(result|number)([1-9]\d*)?", name)
    if not match or not 0 < (position := int(match[2] or len(chat.results))) <= len(chat.results):
        return None
    text = chat.results[position - 1].text
    return text if match[1] == "result" else figure(text)
