"""What the lessons say about LangChain and LangGraph where older tutorials say otherwise."""

import pytest
from langchain.agents import create_agent
from langchain.tools import tool
from langgraph._internal._config import DEFAULT_RECURSION_LIMIT
from langgraph.errors import GraphRecursionError
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, interrupt
from simpleeval import FunctionNotDefined, simple_eval
from support.sample_tools import get_weather, run, search

from looplab import FakeModel
from looplab.model.script import call

QUESTION = {"messages": ["?"]}


def agent_of(rounds):
    return create_agent(FakeModel([*[call("search", q="x")] * rounds, "done"]), [search])


def graph_of(node):
    return StateGraph(MessagesState).add_node("node", node).add_edge(START, "node").compile()


def test_the_default_recursion_limit_is_not_25():
    assert DEFAULT_RECURSION_LIMIT == 10_007
    assert agent_of(0).config["recursion_limit"] == 9_999


@pytest.mark.parametrize("rounds", [0, 1, 11])
def test_r_rounds_need_a_limit_of_2r_plus_2(rounds):
    agent = agent_of(rounds)
    assert (
        agent.invoke(QUESTION, {"recursion_limit": 2 * rounds + 2})["messages"][-1].text == "done"
    )
    with pytest.raises(GraphRecursionError):
        agent.invoke(QUESTION, {"recursion_limit": 2 * rounds + 1})


def test_25_steps_do_not_allow_12_rounds():
    with pytest.raises(GraphRecursionError):
        agent_of(12).invoke(QUESTION, {"recursion_limit": 25})


def test_the_nodes_are_model_and_tools():
    updates = agent_of(1).stream(QUESTION, stream_mode="updates")
    assert [node for update in updates for node in update] == ["model", "tools", "model"]


def test_return_direct_ends_on_a_tool_message():
    direct = get_weather.model_copy(update={"return_direct": True})
    assert run("Weather in Lima?", [direct])[-1].type == "tool"


def test_eval_runs_code_and_simpleeval_does_not():
    code = "__import__('math').floor(2.5)"
    assert eval(code) == 2
    with pytest.raises(FunctionNotDefined):
        simple_eval(code)


def test_the_query_is_not_a_fixed_phrase():
    query = run("How many people live in Mexico?")[1].tool_calls[0]["args"]["query"]
    assert query == "population of Mexico"
    assert "population mexico" not in query.lower()


def test_interrupt_pauses_without_a_checkpointer_and_the_resume_fails():
    graph = graph_of(lambda state: interrupt("Sure?"))
    assert graph.invoke(QUESTION)["__interrupt__"][0].value == "Sure?"
    with pytest.raises(RuntimeError, match="checkpointer"):
        graph.invoke(Command(resume="yes"))


def test_an_exception_in_a_tool_ends_the_run_but_bad_arguments_come_back():
    @tool
    def invert(number: int) -> float:
        """Invert a number."""
        return 1 / number

    with pytest.raises(ZeroDivisionError):
        run("?", [invert], FakeModel([call("invert", number=0)]))
    assert run("?", [invert], FakeModel([call("invert", number="x"), "ok"]))[2].status == "error"


def test_misplaced_limits_are_ignored_in_silence():
    agent = agent_of(2)
    assert len(agent.invoke(QUESTION, recursion_limit=2)["messages"]) == 6
    assert len(agent.invoke(QUESTION, {"configurable": {"recursion_limit": 2}})["messages"]) == 6


def test_input_is_dropped_so_the_model_gets_no_question():
    model = FakeModel(["ok"])
    create_agent(model, system_prompt="Help.").invoke({"input": "Hello"})
    assert [message.type for message in model.requests[0].messages] == ["system"]
