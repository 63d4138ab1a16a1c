"""Deciding by reading: a small family of questions, described in docs/fake-model.md."""

import unicodedata

from looplab.model.chat import Chat, Reply
from looplab.model.reading import conversation as talk
from looplab.model.reading import vocabulary as v
from looplab.model.reading.actions import act, look_up, side_searches
from looplab.model.reading.facts import research
from looplab.model.reading.forms import fill
from looplab.model.reading.structure import structured_reply
from looplab.model.reading.toolbox import Run, Tool
from looplab.model.reading.words import find, language_of, sentences

# It reads no further into a message, so a pasted document cannot slow it down.
ATTENTION = 4000


def read(chat: Chat) -> Reply:
    if summary := talk.summarise_transcript(chat.question):
        return Reply(summary)
    prompt = _attended("\n".join(line.text for line in chat.messages if line.role == "system"))
    *said, question = [
        _attended(words)
        for line in chat.messages
        if line.role == "human"
        for words in talk.own_words(line.text)
    ] or [""]
    instructions = f"{prompt}\n{question}"
    spoken = filter(None, map(language_of, [question, *reversed(said), prompt]))
    language = talk.ordered_language(instructions) or next(spoken, "en")
    usable = [] if chat.tool_choice == "none" else chat.tools
    run = Run([Tool(one) for one in usable if one is not chat.answer_tool], chat.results, language)

    direct = talk.summarise(question, said, language)
    if not direct:
        _use_tools(run, chat, question, [*reversed(said), prompt])
        direct = _from_memory(run, question, said, prompt)
    if not (direct or run.calls or run.findings or run.troubles):
        look_up(run, question)
    _accept_other_results(run, chat)

    if run.calls:
        return Reply(calls=run.calls if chat.parallel else run.calls[:1])
    if reply := structured_reply(chat, question, prompt):
        return reply
    if chat.tool_choice == "required" and run.tools and not chat.results:
        forced = run.tools[0]
        return Reply(calls=[{"name": forced.name, "args": fill(forced.schema, question)}])
    brief = bool(find(v.BRIEF, instructions))
    answer = _report(run, brief)
    if not answer:
        answer = direct or talk.define(question, language) or talk.stated(question, prompt) or ""
        answer = answer or run.say("outside")
        answer = sentences(answer)[0] if brief else answer
    return Reply(talk.styled(answer, instructions))


def _attended(text: str) -> str:
    return unicodedata.normalize("NFC", text[:ATTENTION])


def _use_tools(run: Run, chat: Chat, question: str, earlier: list[str]) -> None:
    latest = (
        _attended(chat.messages[chat.asked_at - 1].text)
        if chat.asked_at > 0 and earlier[1:]
        else None
    )
    for clause in side_searches(run, question):
        latest = look_up(run, clause)
        question = question.replace(clause, "")
    act(run, question)
    troubles, used = len(run.troubles), len(run.used)
    research(run, question, earlier, latest)
    if run.acted and len(run.used) == used:
        del run.troubles[troubles:]  # "Book a plan for a rainy day" does not ask for the weather


def _from_memory(run: Run, question: str, said: list[str], prompt: str) -> str | None:
    if run.calls or run.used:
        return None
    if run.troubles:  # no tool fits, but the system prompt may state the answer
        fact = talk.stated(question, prompt)
        if fact and any(letter.isdigit() for letter in fact):
            run.troubles.clear()
        return fact
    if find(v.SEARCH_REQUEST, question) and run.searcher(question):
        return None
    name = talk.user_name([prompt, *said, question])
    return talk.recall(question, said, prompt, run.language) or talk.small_talk(
        question, name, run.language
    )


def _accept_other_results(run: Run, chat: Chat) -> None:
    """Report the results of calls that someone edited or wrote by hand, and do not redo them."""
    used = {id(result) for result in run.used}
    others = [result for result in run.results if id(result) not in used]
    redoes = {call["name"] for call in run.calls} & {result.tool for result in others}
    if redoes or (run.results and talk.is_summary(chat.question)):
        run.calls.clear()
    if others and not run.used:
        run.troubles.clear()
    run.findings += [run.trouble_in(result) or result.text for result in others]


def _report(run: Run, brief: bool) -> str:
    parts = list(dict.fromkeys(run.findings + run.troubles))
    if not brief and run.findings and not run.troubles:
        parts.insert(0, run.say("acted" if run.acted else "found"))
    if not brief and run.troubles and not run.results and parts != [run.say("which_place")]:
        parts.append(run.say("no_guess"))
    return " ".join(part if part[-1] in ".!?" else f"{part}." for part in parts)
