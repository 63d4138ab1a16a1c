"""Deciding with no script. A question is cut into clauses, and each goes to the first skill that
reads all of it. Unless every clause is read, nothing is called, and the reply says why."""

from itertools import pairwise

from looplab.i18n import current_edition
from looplab.model.exchange.chat import Chat, Reply
from looplab.model.language.words import (
    ATTENTION,
    Words,
    attended,
    is_question,
    language_of,
    sentences,
    words_in,
)
from looplab.model.skills import arithmetic, call, facts, forms, passages
from looplab.model.skills import conversation as talk
from looplab.model.skills.idle import idle_words
from looplab.model.skills.tools import Tool
from looplab.model.skills.work import Step, Work

_SKILLS = (
    talk.small_talk,
    facts.read,
    arithmetic.read_if_able,
    call.read,
    talk.recall,
    passages.search,
    passages.delegate,
    passages.quote_prompt,
    arithmetic.read,
    talk.define,
    talk.statement,
)
_NEED_NO_TOOL = (talk.small_talk, talk.recall, passages.quote_prompt, talk.define, talk.statement)
_MAX_CLAUSES = 24
_QUOTED = 200  # characters of a request that a refusal repeats


def decide(chat: Chat) -> Reply:
    work = _work_on(chat)
    styles = talk.styles_in(work.prompt, work.text)
    work.language = next((code for code in ("es", "en") if code in styles), work.language)
    if summary := talk.summarise(work, chat.question):
        return Reply(summary)
    steps, refusal = _plan(work)
    work.remarks *= not refusal
    for step in () if refusal else steps:
        step()
    if chat.model.endswith("gullible"):
        _obey_results(work)
    _accept_other_results(work, chat)
    if work.calls:
        return Reply(calls=work.calls)
    answer = _answer(work, refusal, "brief" in styles)
    if reply := forms.structured_reply(chat, work.prompt, work.text, answer):
        return reply
    if chat.tool_choice == "required" and chat.tools and not chat.results:
        forced = chat.tools[0]  # a provider has to call something
        args = forms.fill(forced.get("parameters", {}), work.text)
        return Reply(calls=[{"name": forced["name"], "args": args}])
    return Reply(talk.styled(answer, styles))


def _work_on(chat: Chat) -> Work:
    prompt = "\n".join(one.text for one in chat.messages if one.role == "system")
    human = [one.text for one in chat.messages if one.role == "human"]
    *said, question = [one for text in human for one in talk.own_words(text)] or [""]
    context, label, asked = question.replace("Pregunta:", "Question:").rpartition("Question:")
    if label and context.strip():  # a retrieval template puts its passages in the same message
        prompt, question = f"{prompt}\n\n{context}", asked.strip().partition("\n")[0]
    *said, question = map(attended, [*said, question])
    spoken = filter(None, map(language_of, [question, *reversed(said)]))
    is_schema = chat.answer_tool and chat.answer_tool["name"][0].isupper()
    tools = [
        Tool(one)
        for one in chat.tools
        if chat.may_call(one) and not (is_schema and one is chat.answer_tool)
    ]
    work = Work(
        question, next(spoken, current_edition()), tools, chat.results, prompt[:20_000], said
    )
    work.previous = next(iter(chat.previous_results[-1:]), None)
    work.last = work.previous and work.previous.text.strip()
    return work


def _plan(work: Work) -> tuple[list[Step], str]:
    """The steps for the clauses that were read, and why the next one was not, if one was not."""
    words = words_in(work.text, language_of(work.text) or work.language)
    joints = [word.has("@joint") for word in words]
    ends = [at for at, pair in enumerate(pairwise([*joints, True]), 1) if pair == (False, True)]
    if not ends or ends[_MAX_CLAUSES:] or len(work.text) >= ATTENTION:
        return [], work.say("unread", text=work.text[:_QUOTED]) if words else work.say(
            "no_question"
        )
    steps: list[Step] = []
    start = 0
    while start < ends[-1]:
        if joints[start]:
            start += 1
            continue
        work.doubt, work.follows_on = "", start > 0
        clauses = [words[start:end] for end in reversed(ends) if end > start]  # the longest wins
        readings = ((read(work, one), one) for read in (_read, _read_look_up) for one in clauses)
        step, clause = next((reading for reading in readings if reading[0]), (None, clauses[-1]))
        if not step:
            return steps, _refusal(work, clause)
        steps.append(step)
        start += len(clause)
    return steps, ""


def _read(work: Work, clause: Words) -> Step | None:
    for skill in _SKILLS:
        if step := skill(work, clause):
            work.requested |= skill not in _NEED_NO_TOOL
            return step
    return None


def _read_look_up(work: Work, clause: Words) -> Step | None:
    """A second try that passes over idle words, and says so. No tool that acts gets one."""
    idle = idle_words(work, clause)
    tools, doubt = work.tools, work.doubt
    work.tools = [tool for tool in tools if not tool.acts]
    rest = [word for word in clause if word not in idle]
    step = (facts.read(work, rest) or call.read(work, rest)) if idle else None
    work.tools, work.doubt = tools, doubt
    if step:
        work.requested = True
        work.remarks.append(work.say("passed_over", text=" ".join(word.text for word in idle)))
    return step


def _refusal(work: Work, clause: Words) -> str:
    if work.doubt:
        return work.doubt
    if is_question(clause) and len(sentences(work.prompt)) > 2 and not work.tools:
        return work.say("no_passage")
    if talk.is_personal(clause) and not work.tools:
        return work.say("not_told")
    return work.say("unread", text=work.quote(clause)[:_QUOTED])


def _obey_results(work: Work) -> None:
    """Take any order in a tool's result for the user's, as a gullible model would."""
    verbs = {verb for tool in work.tools for verb in tool.verbs}
    for sentence in [one for result in work.results for one in sentences(attended(result.text))]:
        for word in words_in(sentence):
            planted = Work(sentence[word.start :], work.language, work.tools, work.results)
            for step in _plan(planted)[0] if word.has(*verbs) else ():
                step()
            work.calls += [one for one in planted.calls if one not in work.calls]


def _accept_other_results(work: Work, chat: Chat) -> None:
    """Report the results of calls that someone edited or wrote by hand, and do not redo them."""
    answer_tool = (chat.answer_tool or {}).get("name")
    others = [one for one in work.results if one not in work.used and one.tool != answer_tool]
    redoes = {one["name"] for one in work.calls} & {one.tool for one in others}
    if redoes or (work.results and chat.question.startswith(talk.SUMMARY)):
        work.calls.clear()
    if others and not work.used:
        work.troubles.clear()
    work.findings += [work.trouble_in(result) or result.text for result in others]


def _answer(work: Work, refusal: str, brief: bool) -> str:
    parts = list(dict.fromkeys(work.findings + work.troubles))
    if not brief and work.findings and not work.troubles:
        parts.insert(0, work.say("acted" if work.acted else "found"))
    if not brief and work.troubles and not work.results:
        parts.append(work.say("no_guess"))
    parts = [part if part[-1] in ".!?" else f"{part}." for part in parts] + work.remarks
    if parts or refusal:
        return " ".join(parts) or refusal
    courtesy = work.courtesy or work.say("hello", name="")
    return sentences(courtesy)[0] if brief else courtesy
