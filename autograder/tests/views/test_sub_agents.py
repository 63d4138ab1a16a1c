"""Async runs and sub-agents, in the stepper and the trace."""

import asyncio

import pytest
from langchain.agents import create_agent
from langchain_core.tools import tool
from langgraph.graph import START, MessagesState, StateGraph

import looplab
from looplab.model.script import call


def specialist(name, keep=lambda result: result, wait=None):
    agent = create_agent(looplab.FakeModel([f"{name} is done"]), system_prompt="Be exact.")

    def ask(request: str):
        result = agent.invoke({"messages": [("user", request)]})
        return result["messages"][-1].text, keep(result)

    async def ask_later(request: str):
        await asyncio.sleep(wait)
        result = await agent.ainvoke({"messages": [("user", request)]})
        return result["messages"][-1].text, keep(result)

    make = tool(name, description="Ask a specialist.", response_format="content_and_artifact")
    return make(ask if wait is None else ask_later)


def supervisor(*tools):
    calls = [call(one.name, request=f"<For {one.name}>") for one in tools]
    return create_agent(looplab.FakeModel([calls, "All done"]), tools)


def text(outputs):
    return outputs[-1]["text/plain"]


async def test_an_async_run_reads_as_the_same_run_does_without_async(outputs):
    looplab.step(supervisor(specialist("billing"), specialist("parcels")), "Go")
    plain = text(outputs)
    slow_first = specialist("billing", wait=0.05), specialist("parcels", wait=0)
    await looplab.astep(supervisor(*slow_first), "Go")
    assert text(outputs) == plain
    for name in ("billing", "parcels"):
        assert (
            f"Step 2: tools › {name} › START\n"
            f"    `{name}` was sent 1 message:\n"
            f"    HumanMessage: <For {name}>\n"
            f"Step 2: tools › {name} › model\n"
            "    The model was sent 2 messages\n"
        ) in plain


async def test_an_async_run_ends_at_its_limit_or_error_without_raising(outputs):
    await looplab.astep(supervisor(specialist("billing", wait=0)), "Go", {"recursion_limit": 1})
    assert "the limit of 1 was reached" in text(outputs)
    await looplab.astep(supervisor(specialist("billing", lambda result: 1 / 0, wait=0)), "Go")
    assert "ZeroDivisionError" in text(outputs)


def test_an_agent_that_is_a_node_is_sent_the_conversation(outputs):
    graph = StateGraph(MessagesState).add_edge(START, "greet").add_edge("greet", "billing")
    graph.add_node("greet", lambda state: {"messages": [("ai", "One moment")]})
    graph.add_node("billing", create_agent(looplab.FakeModel(["Paid"])))
    looplab.step(graph.compile(), "Go")
    assert "`billing` was sent the whole conversation.\nStep 2: billing › model" in text(outputs)


def test_step_names_astep_for_an_async_tool_or_node(outputs):
    async def wait(state):
        return {}

    graph = StateGraph(MessagesState).add_node(wait).add_edge(START, "wait").compile()
    for runnable in (graph, supervisor(specialist("billing", wait=0))):
        looplab.step(runnable, "Go")
        assert "await looplab.astep" in text(outputs)


@pytest.mark.parametrize("keep", [lambda result: result, lambda result: result["messages"]])
def test_the_trace_draws_a_run_that_a_tool_kept(outputs, keep):
    looplab.show(supervisor(specialist("billing", keep)).invoke({"messages": ["Go"]}))
    assert "│ Inside billing" in text(outputs)
    assert "│ [0] HumanMessage   <For billing>" in text(outputs)
    assert outputs[-1]["text/html"].count("&lt;For billing&gt;") == 2


@pytest.mark.parametrize("artifact", [None, [], ["a passage"], {"rows": 3}, {"messages": 3}])
def test_other_artifacts_are_no_run(outputs, artifact):
    agent = supervisor(specialist("billing", lambda result: artifact))
    looplab.show(agent.invoke({"messages": ["Go"]}))
    assert "Inside" not in text(outputs)


def test_a_forgotten_await_is_named():
    with pytest.raises(TypeError, match="await"):
        looplab.show(supervisor().ainvoke({"messages": ["Go"]}))
