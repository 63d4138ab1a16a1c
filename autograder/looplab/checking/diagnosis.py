"""From an exception, or from what the model was sent, to the mistake behind it."""

import re

from looplab.checking import mistakes
from looplab.checking.mistakes import Mistake
from looplab.checking.results import StudentError
from looplab.model.history import first_unpaired
from looplab.trace import Trace

# Matched in order against "Kind: message", followed by the student's line on a line of its own.
_RULES = {
    r"^NotImplementedError: .*\nraise NotImplementedError": mistakes.NOT_STARTED,
    r"^Skipped:": mistakes.SKIPPED,
    r"^Runaway:": mistakes.RUNAWAY,
    r"^ForeignModel:|Unable to infer model provider|Missing credentials": mistakes.MODEL_IGNORED,
    r"^ImportError: .*langchain-\w+": mistakes.MODEL_IGNORED,
    r"must have a docstring": mistakes.NO_DOCSTRING,
    r"Tool' object is not callable\n@": mistakes.TOOL_SHADOWED,
    r"Tool' object is not callable": mistakes.TOOL_CALLED_DIRECTLY,
    r"does not support sync invocation": mistakes.ASYNC_TOOL,
    r"create_agent\(\) got an unexpected keyword argument 'prompt'": mistakes.PROMPT_KEYWORD,
    r"unexpected keyword argument 'recursion_limit'": mistakes.LIMIT_IN_CREATE_AGENT,
    r"^(Import|Name)Error: .*(AgentExecutor|initialize_agent|create_\w+_agent)": (
        mistakes.LEGACY_AGENT
    ),
    r"'ToolNode' object is not iterable|tool decorator. Got <class '(tuple|.*ToolNode)'": (
        mistakes.TOOLS_NOT_A_LIST
    ),
    r"'StateGraph' object has no attribute": mistakes.NOT_AN_AGENT,
    r"^InvalidUpdateError: Expected dict": mistakes.INPUT_NOT_A_DICT,
    r"^InvalidUpdateError: .*only one value per step": mistakes.PARALLEL_WRITES,
    r"Message' object has no attribute 'tool_calls'": mistakes.NOT_AN_AI_MESSAGE,
    r"^GraphRecursionError:": mistakes.LIMIT_HIT,
    r"unknown target 'tools'|^KeyError: 'tools'\n$": mistakes.TOOL_NODE_NAME,
    r"^KeyError: 'agent'|unknown (node|target) .agent.": mistakes.NO_AGENT_NODE,
    r"^KeyError: '(\w+)'\n.*\bstate\[.\1.\]": mistakes.MISSING_STATE_KEY,
    r"Checkpointer requires one or more": mistakes.NO_THREAD_ID,
    r"without checkpointer|No checkpointer set": mistakes.NO_CHECKPOINTER,
}


def diagnose(error: StudentError, histories: list[Trace]) -> Mistake:
    """`histories` holds what the model was sent, call by call."""
    text = f"{error.kind}: {error.message}\n{error.line}"
    for pattern, mistake in _RULES.items():
        if re.search(pattern, text):
            return mistake
    if fault := history_fault(histories):
        return fault
    if error.kind in ("MissingName", "NameError"):
        return mistakes.MISSING_NAME
    if error.in_tool:
        rejected = error.kind == "ValidationError" and not error.line
        return mistakes.TOOL_REJECTED_ARGUMENTS if rejected else mistakes.TOOL_RAISED
    if error.kind in ("SyntaxError", "IndentationError", "TabError"):
        return mistakes.SYNTAX_ERROR
    return mistakes.RAISED


def history_fault(histories: list[Trace]) -> Mistake | None:
    """What a provider would object to in the last history that it was sent."""
    if not histories:
        return None
    last = histories[-1]
    if not any(message.role == "human" for message in last):
        return mistakes.HISTORY_LOST if last and last[-1].role != "system" else mistakes.NO_QUESTION
    return pairing_fault(last)


def pairing_fault(trace: Trace) -> Mistake | None:
    if not (fault := first_unpaired(trace)):
        return None
    at, _, code = fault
    if code == "unanswered_call":
        return mistakes.UNANSWERED_CALL
    lost = code == "unknown_call" and (at == 0 or trace[at - 1].role in ("human", "system"))
    return mistakes.HISTORY_LOST if lost else mistakes.WRONG_CALL_ID
