"""The visible checks and the hints of exercise 8."""

from looplab.checking import Mistake, Run, Student, expect, mistakes, visible
from looplab.checking.sequence import answer, asks, human, result
from looplab.checking.shortcuts import closing_tools
from looplab.checking.wire import Remote
from looplab.model.script import call

HINTS = {
    "graph": [
        "Start from two nodes: one calls the model, and one runs the tools. Define them inside "
        "`build_graph`, where they can see its parameters.",
        "Put the system message in the list that you give to `invoke`, and return only the reply "
        "from the node.",
        "The edge that leaves the tool node is conditional too. Its router looks back to the "
        "model's latest reply, since the last message is only one of that round's results.",
    ],
    "rounds": [
        'Print each item of `agent.stream(..., stream_mode="updates")` first, and read its keys.',
        "Each item maps a node's name to what that node returned. Keep the model's, and read the "
        "`tool_calls` of the message in it.",
    ],
}

NO_WAY_BACK = Mistake(
    "no_way_back",
    "The run ended after a round in which the `stop_after` tool was not called.",
    "Lead back to the model from the tool node, and let only the latest round decide otherwise.",
)
DID_NOT_STOP = Mistake(
    "did_not_stop",
    "The model was called again after a round that ran the `stop_after` tool.",
    "Make the edge that leaves the tool node conditional, and look at every call of that round.",
)
CALLS_NOT_RUN = Mistake(
    "calls_not_run",
    "The run ended on a reply whose tool calls were never run.",
    "Send every reply that has calls to the tool node, also one that calls `stop_after`.",
)
PROMPT_NOT_SENT = Mistake(
    "prompt_not_sent",
    "A request to the model was not `system_prompt`, as a system message, and then the history.",
    "Put the system message in front of the history each time that you call the model.",
)
PROMPT_STORED = Mistake(
    "prompt_stored",
    "The system message ended up in the state's `messages`.",
    "Build a new list for the model, and leave the system message out of what the node returns.",
)
READY_MADE = Mistake(
    "ready_made",
    "This graph comes from `create_agent`, and the exercise is to build one.",
    "Add the nodes and the edges to a `StateGraph` yourself.",
)
NO_REPLIES = Mistake(
    "no_agent_node",
    "No reply was found. Older tutorials look for a node named `agent`, and there is none.",
    "Print the keys of each update, and see what `create_agent` calls its nodes.",
)
WRONG_ROUNDS = Mistake(
    "wrong_rounds",
    "The list does not have one entry for each reply, with the names of all the tools it calls.",
    "Keep parallel calls together, and give an empty entry only to a reply that has no call.",
)

FIND = call("find_order", order="A17")
PROMPT = "Be brief."


def desk(student: Student, script: object, prompt: str, stop_after: str, *others: str) -> Remote:
    tools = [
        student.tool("find_order", "Order $order is on its way.", order="string"),
        *student.tools([stop_after, *others], "A colleague will take it from here."),
    ]
    return student.call("build_graph", student.model(script), tools, prompt, stop_after)


def run_desk(student: Student, graph: Remote, question: object = "Where is my order?") -> Run:
    run = student.run(graph, question)
    expect.model_ran(run)
    expect.that(not run.trace[-1].calls or len(run.trace) == 1, CALLS_NOT_RUN)
    return run


def goes(run: Run, *patterns: object) -> None:
    """The run's messages are these. Their number tells which edge is at fault."""
    surplus = sum(message.role != "system" for message in run.trace) - len(patterns)
    mistake = mistakes.WRONG_SEQUENCE
    if surplus < 0 and run.trace[-1].role == "tool":
        mistake = NO_WAY_BACK
    elif surplus > 0 and patterns[-1].role == "tool" and run.trace[-1].role == "ai":
        mistake = DID_NOT_STOP
    expect.sequence(run, *patterns, mistake=mistake)
    expect.whole_history(run)


def prompt_is_sent(run: Run, prompt: str, *given: str) -> None:
    """`given` are the system messages that the input had."""
    stored = [message.text for message in run.trace if message.role == "system"]
    expect.that(len(stored) <= len(given), PROMPT_STORED)
    for sent in run.sent:
        first, *rest = sent.messages
        others = tuple(other.text for other in rest if other.role == "system")
        in_place = first.role == "system" and others == given
        expect.that(in_place, PROMPT_NOT_SENT, expected=f"SystemMessage: {prompt}", got=str(first))
        expect.equal(first.text, prompt, PROMPT_NOT_SENT)


def lists_rounds(student: Student, runs: dict[str, list], saying: str, *closing: str) -> None:
    """For each question, the names that each reply calls. A `closing` tool ends the run."""
    script = {
        question: [{"say": saying, "calls": [call(name) for name in names]} for names in rounds]
        for question, rounds in runs.items()
    }
    called = {name for rounds in runs.values() for names in rounds for name in names}
    tools = student.tools(sorted(called.difference(closing)), "ok")
    agent = student.agent(script, *tools, *closing_tools(student, *closing))
    for question, rounds in runs.items():
        run = student.observe("calls_by_round", agent, question)
        expect.ran_once(run, question, replies=len(rounds))
        expect.started_afresh(run)
        expect.equal(run.value, rounds, NO_REPLIES if run.value == [] else WRONG_ROUNDS)


@visible("graph", points=2)
def loops_to_the_answer(student: Student) -> None:
    """The graph runs the tools and goes back to the model"""
    other = call("find_order", order="B52")
    run = run_desk(student, desk(student, [[FIND, other], "${results}"], PROMPT, "hand_over"))
    found = [result("find_order", "A17"), result("find_order", "B52")]
    goes(run, human(), asks(FIND, other), *found, answer("A17", "B52"))
    expect.offered(run, "find_order", "hand_over")


@visible("graph", points=1)
def system_prompt(student: Student) -> None:
    """The system prompt is sent every time, and never stored"""
    prompt_is_sent(
        run_desk(student, desk(student, [FIND, "${result}"], PROMPT, "hand_over")), PROMPT
    )


@visible("graph", points=2)
def stops_after_handing_over(student: Student) -> None:
    """The run ends once the `stop_after` tool has run, alone or beside another"""
    hand_over, chatter = call("hand_over"), "Can I help with anything else?"
    script = {"*": [FIND, hand_over, chatter], "A17?": [[hand_over, FIND], chatter]}
    graph = desk(student, script, PROMPT, "hand_over")
    found, handed = result("find_order"), result("hand_over")
    goes(run_desk(student, graph, "A17?"), human(), asks(hand_over, FIND), handed, found)
    run = run_desk(student, graph)
    goes(run, human(), asks(FIND), found, asks(hand_over), handed)
    expect.that("create_agent" not in run.clues, READY_MADE)


@visible("rounds", points=1)
def names_by_round(student: Student) -> None:
    """`calls_by_round` lists the calls of each reply"""
    lists_rounds(student, {"Where is my order?": [["find_order", "hand_over"], []]}, "")
