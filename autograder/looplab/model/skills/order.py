"""Deciding with no script. A question is cut into clauses, and each goes to the first skill that
reads all of it. Unless every clause is read, nothing is called, and the reply says why."""

from itertools import pairwise

from looplab.i18n import current_edition
from looplab.model.exchange.chat import Chat, Reply
from looplab.model.language.clauses import is_question
from looplab.model.language.lexicon import language_of
from looplab.model.language.words import ATTENTION, attended, sentences, words_in
from looplab.model.skills import arithmetic, call, facts, forms, passages
from looplab.model.skills import conversation as talk
from looplab.model.skills.tools import Tool
from looplab.model.skills.work import Work

# Each tells whether it read the words whole, and touches the work only if it did.
_SKILLS = [talk.small_talk, facts.read, arithmetic.read, call.read, talk.recall, passages.search]
_SKILLS += [passages.delegate, passages.quote_prompt, talk.define, talk.statement]
_MAX_CLAUSES = 24
_QUOTED = 200  # characters of a request that a refusal repeats


def decide(chat: Chat) -> Reply:
    work = _work_on(chat)
    if summary := talk.summarise(work, chat.question):
        return Reply(summary)
    if refusal := _read(work):
        work = _work_on(chat)  # what the earlier clauses asked for is dropped
    if chat.model.endswith("gullible"):
        _obey_results(work)
    _accept_other_results(work, chat)
    if work.calls:
        return Reply(calls=work.calls)
    styles = talk.styles_in(work.prompt, work.text)
    answer = _answer(work, refusal, "brief" in styles)
    if reply := forms.structured_reply(chat, work.prompt, work.text, answer):
        return reply
    if chat.tool_choice == "required" and chat.tools and not chat.results:
        args = forms.fill(chat.tools[0].get("parameters", {}), work.text)
        return Reply(calls=[{"name": chat.tools[0]["name"], "args": args}])  # as a provider must
    answer = answer.upper() if "upper" in styles else answer
    return Reply(" ".join(filter(None, (styles.get("begin"), answer, styles.get("end")))))


def _work_on(chat: Chat) -> Work:
    prompt = "\n".join(one.text for one in chat.messages if one.role == "system")
    human = [one.text for one in chat.messages if one.role == "human"]
    *said, question = [one for text in human for one in talk.own_words(text)] or [""]
    context, label, asked = question.replace("Pregunta:", "Question:").rpartition("Question:")
    if label and context.strip():  # a retrieval template puts its passages in the same message
        prompt, question = f"{prompt}\n\n{context}", asked.strip().partition("\n")[0]
    prompt, (*said, question) = prompt[:20_000], map(attended, [*said, question.strip()])
    ordered = [one for one in talk.styles_in(prompt, question) if one in ("en", "es")]
    spoken = next(filter(None, map(language_of, [question, *reversed(said)])), current_edition())
    schemas = [one for one in [chat.answer_tool] if one and one["name"][0].isupper()]
    tools = [Tool(one) for one in chat.tools if chat.may_call(one) and one not in schemas]
    work = Work(question, [*ordered, spoken][0], tools, chat.results, prompt, said)
    for result in chat.previous_results[-1:]:
        work.previous, work.last = result, result.text.strip()
    return work


def _read(work: Work) -> str:
    """Go through the clauses. Returns why one was not read, if one was not."""
    words = words_in(work.text, language_of(work.text) or work.language)
    joints = [word.has("@joint") for word in words]
    ends = [at for at, pair in enumerate(pairwise([*joints, True]), 1) if pair == (False, True)]
    if not ends or ends[_MAX_CLAUSES:] or len(work.text) >= ATTENTION:
        return work.say("unread" if words else "no_question", text=work.text[:_QUOTED])
    start = 0
    while start < ends[-1]:
        start, work.doubt = joints.index(False, start), ""
        spans = [words[start:end] for end in reversed(ends) if end > start]  # the longest wins
        span = next((one for one in spans for skill in _SKILLS if skill(work, one)), None)
        if not span:
            clause = spans[-1]
            why = "no_passage" if is_question(clause) and sentences(work.prompt)[2:] else "unread"
            why = "not_told" if why == "unread" and talk.is_personal(clause) else why
            text = work.quote(clause)[:_QUOTED]
            return work.doubt or work.say("unread" if work.tools else why, text=text)
        start += len(span)
    return ""


def _obey_results(work: Work) -> None:
    """Take any order in a tool's result for the user's, as a gullible model would."""
    verbs = {verb for tool in work.tools for verb in tool.verbs}
    for sentence in [one for result in work.results for one in sentences(attended(result.text))]:
        for word in filter(lambda word: word.has(*verbs), words_in(sentence)):
            _read(planted := Work(sentence[word.start :], work.language, work.tools, work.results))
            work.calls += [one for one in planted.calls if one not in work.calls]


def _accept_other_results(work: Work, chat: Chat) -> None:
    """Report the results of calls that someone edited or wrote by hand, and do not redo them."""
    results = [one for one in work.results if one.tool != (chat.answer_tool or {}).get("name")]
    others = [one for one in results if {"name": one.tool, "args": one.args} not in work.asked]
    redoes = {one["name"] for one in work.calls} & {one.tool for one in others}
    if redoes or (work.results and chat.question.startswith(talk.SUMMARY)):
        work.calls.clear()
    if others and others == results:
        work.troubles.clear()
    work.findings += [work.trouble_in(result) or result.text for result in others]


def _answer(work: Work, refusal: str, brief: bool) -> str:
    parts = list(dict.fromkeys(work.findings + work.troubles))
    if parts and not brief:
        parts = [work.say(work.heading)] * (not work.troubles) + parts
        parts += [work.say("no_guess")] * (not work.results)
    courtesy = work.courtesy or ("" if work.remarks else work.say("hello", name=""))
    parts = parts or ([refusal] if refusal else sentences(courtesy)[:1] if brief else [courtesy])
    parts = [part if part[-1] in ".!?" else f"{part}." for part in parts if part]
    return " ".join(dict.fromkeys(parts + work.remarks))
