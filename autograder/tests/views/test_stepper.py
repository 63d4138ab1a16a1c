import itertools
import operator
import re
import threading
from typing import Annotated, TypedDict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain.agents import create_agent
from langchain_core.messages import RemoveMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.errors import GraphRecursionError
from langgraph.func import entrypoint, task
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, Send, interrupt
from pydantic import BaseModel

import looplab
from looplab.model.script import call
from looplab.views.layout import NODE_HEIGHT, lay_out
from looplab.views.present import WIDGET_MIME
from looplab.views.recording import STEP_CAP, record

THREAD = {"configurable": {"thread_id": "1"}}
QUESTION = {"messages": [("user", "Go")]}


class Log(TypedDict):
    log: Annotated[list, operator.add]


@tool
def get_weather(city: str) -> str:
    """Get the weather in a city."""
    return f"Sunny in {city}"


def agent_of(rounds):
    script = [call("get_weather", city="Lima")] * rounds + ["Done"]
    return create_agent(looplab.FakeModel(script), [get_weather], system_prompt="Be brief.")


def chain(schema=Log, compiled_with=None, **nodes):
    builder = StateGraph(schema).add_sequence(list(nodes.items()))
    return builder.add_edge(START, next(iter(nodes))).compile(**compiled_with or {})


def writes(value):
    return lambda state: {"log": [value]}


def asks(state):
    return {"log": [interrupt("Pay?")]}


@pytest.fixture
def stepped(outputs):
    def text_of(*arguments):
        looplab.step(*arguments)
        return outputs[-1]["text/plain"]

    return text_of


@pytest.mark.parametrize("rounds", [0, 1, 3])
def test_steps_used_is_the_smallest_limit_that_langgraph_accepts(stepped, rounds):
    agent, needed = agent_of(rounds), 2 * rounds + 2
    agent.invoke(QUESTION, {"recursion_limit": needed})
    with pytest.raises(GraphRecursionError):
        agent.invoke(QUESTION, {"recursion_limit": needed - 1})
    assert stepped(agent, "Go", {"recursion_limit": 9}).endswith(f"Steps used: {needed} of 9")
    short = stepped(agent, "Go", {"recursion_limit": needed - 1})
    assert "GraphRecursionError" in short
    assert short.endswith(f"Steps used: {needed - 1} of {needed - 1}")


def test_a_resumed_run_is_counted_as_langgraph_counts_it():
    def resumed(limit):
        rest = {name: writes(name) for name in "bcde"}
        graph = chain(Log, {"checkpointer": InMemorySaver()}, a=asks, **rest)
        graph.invoke({"log": []}, THREAD)
        return record(graph, Command(resume="yes"), {**THREAD, "recursion_limit": limit})

    run = resumed(20)
    needed = run.used(run.steps)
    assert [resumed(needed).outcome, resumed(needed - 1).outcome] == ["finished", "limit"]


def test_a_runaway_is_capped_unless_someone_set_a_limit(stepped):
    loop = StateGraph(Log).add_node("a", writes(1)).add_edge(START, "a").add_edge("a", "a")
    assert f"stopped the run at {STEP_CAP} steps" in stepped(loop.compile(), {"log": []})
    assert stepped(loop.compile().with_config(recursion_limit=3), {"log": []}).endswith("3 of 3")


def test_state_changes_a_pause_and_the_resume(stepped):
    graph = chain(Log, {"checkpointer": InMemorySaver()}, plan=writes("cart"), pay=asks)
    paused = stepped(graph, {"log": []}, THREAD)
    assert "`plan` returned `{'log': ['cart']}`\n    log: [] → ['cart']" in paused
    assert "`pay` asks: `'Pay?'`" in paused
    assert "log: ['cart'] → ['cart', 'yes']" in stepped(graph, Command(resume="yes"), THREAD)


def test_a_breakpoint_is_a_pause(stepped):
    options = {"checkpointer": InMemorySaver(), "interrupt_before": ["b"]}
    graph = chain(Log, options, a=writes(1), b=writes(2))
    assert "waits at a breakpoint" in stepped(graph, {"log": []}, THREAD)
    assert "log: [1] → [1, 2]" in stepped(graph, None, THREAD)


def test_parallel_subgraphs_keep_their_order_whichever_ends_first(stepped):
    second_done = threading.Event()

    def work(state):
        second_done.wait(5) if state["log"] == [1] else second_done.set()
        return {"log": [state["log"][0] * 10]}

    builder = StateGraph(Log).add_node("each", chain(work=work))
    builder.add_conditional_edges(START, lambda state: [Send("each", {"log": [n]}) for n in (1, 2)])
    text = stepped(builder.compile(), {"log": []})
    assert re.findall("Step 1: .*", text) == [
        "Step 1: each › work",
        "Step 1: each › work",
        "Step 1: each (2 in parallel)",
    ]
    assert re.findall("log: .*→.*", text) == [
        "log: [1] → [1, 10]",
        "log: [2] → [2, 20]",
        "log: [] → [1, 10, 2, 20]",
    ]


def test_an_agent_as_a_node_shows_only_what_it_added(stepped):
    text = stepped(chain(MessagesState, helper=agent_of(0)), "Go")
    assert "Step 1: helper › model\n    The model was sent 2 messages" in text
    assert text.count("HumanMessage: Go") == 1


def test_the_functional_api(stepped):
    double = task(lambda number: 2 * number, name="double")

    @entrypoint()
    def flow(number):
        return double(number).result() + 1

    assert "`flow` returned `7`" in stepped(flow, 3)


def test_removed_messages_are_a_change_and_their_ids_stay_out(stepped):
    def forget(state):
        return {"messages": [RemoveMessage(state["messages"][0].id)]}

    graph = chain(MessagesState, reply=lambda state: {"messages": [("ai", "Hi")]}, forget=forget)
    text = stepped(graph, "Go")
    assert "AIMessage: Hi" in text
    assert "messages: 2 messages → 1 message, rewritten" in text
    assert text == stepped(graph, "Go")


def test_a_pydantic_state_that_a_node_changes_in_place(stepped):
    class Basket(BaseModel):
        items: list[str]

    def add(state):
        state.items.append("tea")
        return {"items": state.items}

    assert "items: [] → ['tea']" in stepped(chain(Basket, add=add), {"items": []})


def test_an_error_points_at_the_students_function_and_stays_text(stepped, outputs):
    notebook = {"__name__": "__main__"}
    source = "def boom(state):\n    raise ValueError('<img src=x>')"
    exec(compile(source, "<cell>", "exec"), notebook)
    graph = chain(**{"<img a>": writes("<img b>"), "boom": notebook["boom"]})
    error = record(graph, {"log": []}).error
    assert (error.kind, error.function, error.line_number) == ("ValueError", "boom", 2)
    assert "`boom` did not finish." in stepped(graph, {"log": []})
    assert "<img" not in outputs[-1]["text/html"]


def test_an_uncompiled_graph_is_named(outputs):
    with pytest.raises(TypeError, match="compile"):
        looplab.step(StateGraph(Log), {})


def test_the_buttons_walk_the_run_and_light_the_node(controls):
    looplab.step(agent_of(1), "Go")
    (back, forward), (stage,) = controls("Button"), controls("HTML")
    lit = []
    for button in (back, forward, forward, forward, forward, forward, back):
        button.click()
        lit += re.findall(r'"lit"><rect[^>]*></rect><text[^>]*>(\w+)', stage.value)
    assert lit == ["START", "model", "tools", "model", "END", "END", "model"]
    assert re.search("sent 4 messages and these tools: get_weather.*Be brief", stage.value)


@pytest.mark.parametrize("variable", ["LOOPLAB_STATIC", "NBGRADER_EXECUTION"])
def test_an_unattended_run_makes_no_widget(outputs, monkeypatch, variable):
    monkeypatch.setenv(variable, "1")
    looplab.step(agent_of(0), "Go")
    (output,) = outputs
    assert WIDGET_MIME not in output
    assert "<svg" in output["text/html"]
    assert not re.search("https?:|<script", output["text/html"])


def test_nothing_runs_under_the_grader(outputs, monkeypatch):
    monkeypatch.setenv("LOOPLAB_GRADING", "1")
    model = looplab.FakeModel()
    looplab.step(create_agent(model), "Hello")
    looplab.playground([get_weather], "Hello", model)
    assert outputs == model.requests == []


def test_each_control_of_the_playground_changes_the_run(controls):
    model = looplab.FakeModel()
    looplab.playground([get_weather], "What is the weather in Lima?", model)
    (stage,) = controls("HTML")
    assert "Sunny in Lima" in stage.value
    controls("Text")[0].value = "What is the weather in Oslo?"
    assert "Sunny in Oslo" in stage.value
    controls("IntSlider")[0].value = 3
    assert "GraphRecursionError" in stage.value
    controls("Textarea")[0].value = "Reports the weather."
    assert "Reports the weather." in str(model.requests[-1].tools)
    assert get_weather.description == "Get the weather in a city."
    controls("Checkbox")[0].value = False
    assert "Sunny" not in stage.value


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("sabcde"), st.sampled_from("abcdez")), unique=True))
def test_in_any_graph_nodes_keep_apart_and_edges_join_them(edges):
    layout = lay_out(dict.fromkeys("sabcdez", 60), edges, last="z")
    for (x0, y0), (x1, y1) in itertools.combinations(layout.centres.values(), 2):
        assert abs(x0 - x1) > 60 or abs(y0 - y1) > NODE_HEIGHT
    for edge in (edge for edge in edges if edge[0] != edge[1]):
        route = layout.routes[edge]
        for node, (x, y) in zip(edge, (route[0], route[-1]), strict=True):
            assert abs(x - layout.centres[node][0]) < 30
            assert abs(y - layout.centres[node][1]) == NODE_HEIGHT / 2
