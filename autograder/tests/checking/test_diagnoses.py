"""A cause is named only on evidence of it, and an error is shown at the student's own line."""

import pytest
from support.in_process import run_cell, student_namespace, transport_to

from looplab.checking import call, expect, visible
from looplab.views.verdicts import results_html, results_text

GRAPH = """
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.types import Command
def node(state): return {}
def other(state): return {"messages": "other"}
class Wide(MessagesState):
    user: str
def start(first=node, state=MessagesState):
    return StateGraph(state).add_node("a", first).add_edge(START, "a")
"""


def judged(code, function):
    with student_namespace() as namespace:
        run_cell(GRAPH, namespace)
        run_cell(code, namespace)
        return visible("part", points=1)(function).run(transport_to(namespace))


def runs_the_graph(student):
    run = student.run(student.call("build"), {"messages": ["Hi."], "user": "ana"})
    expect.equal(run.trace[-1].text, "never")


@pytest.mark.parametrize(
    ("graph", "mistake"),
    [
        ("start(lambda s: END)", "node_returns_label"),
        ("start(lambda s: 'Hello.')", "node_returns_no_patch"),
        ("start(lambda: {})", "wrong_parameters"),
        ("start().add_conditional_edges('a', lambda s: 'b', [END])", "bad_route"),
        ("start().add_conditional_edges('a', lambda s: 'tools', [END])", "bad_route"),
        ("start().add_conditional_edges('a', lambda s: None)", "bad_route"),
        ("start().add_conditional_edges('a', lambda s: {}, [END])", "bad_route"),
        ("start().add_conditional_edges('a', lambda s: 'b')", "unknown_route"),
        ("start(lambda s: Command(goto='b'))", "unknown_route"),
        (
            "start(lambda s: Command(goto=END)).add_node(other).add_edge('a', 'other')",
            "edge_beside_goto",
        ),
        ("StateGraph(MessagesState).add_node(node)", "no_entry"),
        ("start().add_edge('a', 'b')", "unknown_node"),
        ("start().add_edge('a', other)", "unknown_node"),
        ("start().add_node('a', other)", "name_taken"),
        ("start().add_node('b', 'node')", "not_a_function"),
        ("start(lambda s: s['messages'][-1]['content'])", "message_as_dict"),
        ("start(lambda s: s.messages)", "dict_as_object"),
        ("start(lambda s: s['user'])", "raised"),
        # The same features, used well, explain no other failure.
        ("start().add_conditional_edges('a', lambda s: 'END')", "wrong_value"),
        ("start(lambda s: Command(goto='other')).add_node(other)", "wrong_value"),
        (
            "start(lambda s: Command(update={})).add_node(other).add_edge('a', 'other')",
            "wrong_value",
        ),
    ],
)
def test_building_and_routing_errors(graph, mistake):
    result = judged(f"def build():\n    return {graph}.compile()", runs_the_graph)
    assert result.mistake == mistake
    assert result.evidence.error is None or graph in result.evidence.error.line


@pytest.mark.parametrize(
    ("state", "mistake"), [("Wide", "hidden_by_annotation"), ("MessagesState", "missing_state_key")]
)
@pytest.mark.parametrize(
    "graph", ["start(read, {})", "start(node, {}).add_conditional_edges('a', read)"]
)
def test_an_annotation_is_blamed_only_if_the_state_has_the_key(graph, state, mistake):
    code = (
        f"def read(state: MessagesState):\n    state['user']\nbuild = {graph.format(state)}.compile"
    )
    assert judged(code, runs_the_graph).mistake == mistake


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("from langchain.schema import AIMessage", "from langchain.messages import AIMessage"),
        (
            "from langgraph.prebuilt import create_agent",
            "from langchain.agents import create_agent",
        ),
        ("from langgraph.graph import interrupt", "from langgraph.types import interrupt"),
        (
            "from langchain.prompts import (\n    PromptTemplate,\n    ChatPromptTemplate as T,\n)",
            "from langchain_core.prompts import PromptTemplate\n"
            "from langchain_core.prompts import ChatPromptTemplate",
        ),
    ],
)
def test_a_moved_import_says_where_the_name_lives(line, advice):
    result = judged(f"{line}\ndef build(): pass", runs_the_graph)
    assert (result.mistake, result.evidence.error.advice) == ("moved_import", advice)
    assert advice in results_html([result])
    assert advice.splitlines()[0] in results_text([result])
    exec(advice, {})


def test_a_name_that_lives_nowhere_gets_only_its_error():
    result = judged("from langchain.schema import Nothing\ndef build(): pass", runs_the_graph)
    assert (result.mistake, result.evidence.error.line_number) == ("raised", 1)


def offers_a_tool(student):
    tool = student.tool("find", "found")
    expect.offered(
        student.run(student.call("build", student.model([call("find")]), tool), "Hi."), "find"
    )


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("start(lambda s: {'messages': model.invoke(s['messages'])}).compile()", "`bind_tools`"),
        ("create_agent(model)", "in the list"),
        ("create_agent(model, ['find'])", "without quotes"),
    ],
)
def test_why_a_tool_was_not_offered(body, words):
    code = f"from langchain.agents import create_agent\ndef build(model, tool):\n    return {body}"
    assert words in judged(code, offers_a_tool).next_step


def test_other_parameters_are_shown_at_the_definition():
    result = judged("\ndef build():\n    pass", offers_a_tool)
    assert (result.mistake, result.evidence.error.line) == ("wrong_parameters", "def build():")


def uses_the_tool(student):
    student.use_tool("find", "Peru")


@pytest.mark.parametrize(
    ("body", "mistake", "speaks_of_print"),
    [
        ("return {}.get(country)", "tool_returns_nothing", False),
        ("print(country)", "tool_returns_nothing", True),
        ("return country + 47", "text_plus_number", False),
        ("return 47 + country", "text_plus_number", False),
        ("return country + None", "tool_raised", False),
    ],
)
def test_a_tools_slips(body, mistake, speaks_of_print):
    result = judged(f"def find(country: str):\n    'Find.'\n    {body}", uses_the_tool)
    assert (result.mistake, "print" in result.next_step) == (mistake, speaks_of_print)


def test_a_message_is_shown_as_the_student_knows_it():
    code = "from langchain.messages import AIMessage\ndef f(): return AIMessage('Lima.')"
    result = judged(code, lambda student: expect.equal(student.call("f"), "Lima."))
    assert (result.mistake, result.evidence.got) == (
        "message_for_text",
        "AIMessage(content='Lima.')",
    )
