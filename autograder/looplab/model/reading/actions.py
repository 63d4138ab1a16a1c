"""Requests that match a tool by its own words ("Pay 40 euros to Ana"), and free look-ups."""

import re
from collections.abc import Callable

from looplab.model.reading import vocabulary as v
from looplab.model.reading.arithmetic import read_arithmetic
from looplab.model.reading.facts import mentions
from looplab.model.reading.forms import fill
from looplab.model.reading.toolbox import Run, Tool
from looplab.model.reading.words import concepts, find, names, starts, with_digits

# Sharing only these with a tool is no reason to call it.
_TOO_GENERAL = {
    "search",
    "query",
    "math",
    "place",
    "person",
    "data",
    "infor",
    *v.TOPICS,
    *v.OPERATORS,
}
_JOINT = re.compile(r"([.;?!]\s+|,?\s+(?:and then|and|then|y luego|y después|y|luego)\s+)")


def act(run: Run, question: str) -> None:
    for tool, clause in _requests(run, question):
        needed = [name for name in tool.numbers if name in tool.schema.get("required", ())]
        if needed and not re.search(r"\d", with_digits(clause)):
            run.troubles.append(run.say("which_number", tool=tool.name, name=needed[0]))
            continue
        filled = fill(tool.schema, clause, omit_unknown=True)
        variants = [filled]
        run.acted = True
        if isinstance(filled.get(tool.main), str) and concepts(tool.main) == {"place"}:
            several = names(clause) if len(tool.shapes) == 1 else []
            variants = [{tool.main: place.text} for place in several] or variants
        run.findings += filter(None, [run.ask(tool, args) for args in variants])


def look_up(run: Run, question: str) -> str | None:
    """Give a search tool what follows "search for", or else the whole question."""
    if request := find(v.SEARCH_REQUEST, question):
        question = question[request.end() :]
    elif not (starts(v.QUESTION, question) or "?" in question):
        return None
    query = question.strip(" ¿?¡!.,\"'")
    tool = run.searcher(query)
    result = run.ask(tool, tool.arguments(query, query)) if tool else None
    run.findings += filter(None, [result])
    return result


def side_searches(run: Run, question: str) -> list[str]:
    """The parts of a compound question that only a search can answer."""
    clauses = _clauses(question, lambda part, _: starts(v.NEW_REQUEST, part))
    return [
        clause
        for clause in clauses
        if len(clauses) > 1 and run.searcher(clause)
        if find(v.SEARCH_REQUEST, clause) or (starts(v.QUESTION, clause) and names(clause))
        if not (mentions(clause) or any(read_arithmetic(clause)) or _tool_for(run, clause))
        if not find(f"{v.PERSONAL}|{v.PER_HEAD}", clause)
    ]


def _clauses(question: str, begins: Callable[[str, str], bool]) -> list[str]:
    """Split at each "and", "then" or full stop after which a new request `begins`."""
    first, *rest = _JOINT.split(question)
    clauses = [first]
    for joint, part in zip(rest[::2], rest[1::2], strict=True):
        if begins(part, clauses[-1]):
            clauses.append(part)
        else:
            clauses[-1] += joint + part
    return clauses


def _requests(run: Run, question: str) -> list[tuple[Tool, str]]:
    """Pair each request in a question with its tool."""

    def begins(part: str, previous: str) -> bool:
        another_amount = part[:1].isdigit() and re.search(r"\d", previous)
        return bool(another_amount or _tool_for(run, part.split(" ", 1)[0]))

    requests: list[tuple[Tool, str]] = []
    for clause in _clauses(question, begins):
        repeated = requests[-1][0] if requests and clause[:1].isdigit() else None
        if tool := _tool_for(run, clause) or repeated:
            requests.append((tool, clause))
    return requests


def _tool_for(run: Run, clause: str) -> Tool | None:
    wanted = concepts(clause) - _TOO_GENERAL
    verb = concepts(clause.strip().split(" ", 1)[0]) - _TOO_GENERAL
    holds_back = starts(v.QUESTION, clause) or starts(rf"\W*(?:do )?{v.NEGATION}", clause)

    def score(tool: Tool) -> int:
        does = concepts(tool.description.split(" ", 1)[0])
        effects = (tool.named | does) & v.EFFECTS
        if tool.searches or tool.named & {"math", *v.TOPICS, *v.OPERATORS}:
            return 0
        if effects and (holds_back or not (effects & wanted or verb & (tool.named | does))):
            return 0
        return tool.affinity(wanted) + bool(verb & does) + bool(effects)

    tool = max(run.tools, key=score, default=None)
    return tool if tool and score(tool) >= 2 else None
