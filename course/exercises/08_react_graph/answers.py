"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("graph")
def own_state_router_and_tool_node():
    from typing import Annotated, TypedDict

    from langgraph.graph import StateGraph, add_messages

    class State(TypedDict):
        messages: Annotated[list, add_messages]
        done: bool

    def build_graph(model, tools, system_prompt, stop_after):
        by_name = {one.name: one for one in tools}

        def agent(state):
            prompt = [("system", system_prompt), *state["messages"]]
            return {"messages": model.bind_tools(tools).invoke(prompt)}

        def act(state):
            calls = state["messages"][-1].tool_calls
            results = [by_name[call["name"]].invoke(call) for call in reversed(calls)]
            return {"messages": results, "done": stop_after in [one.name for one in results]}

        builder = StateGraph(State).add_node(agent).add_node(act).set_entry_point("agent")
        builder.add_conditional_edges(
            "agent", lambda s: bool(s["messages"][-1].tool_calls), {True: "act", False: "__end__"}
        )
        builder.add_conditional_edges("act", lambda s: "__end__" if s["done"] else "agent")
        return builder.compile()


@right("graph", "rounds")
def commands_and_two_tool_nodes():
    from langgraph.graph import END, START, MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode
    from langgraph.types import Command

    def build_graph(model, tools, system_prompt, stop_after):
        def think(state):
            reply = model.bind_tools(tools).invoke([("system", system_prompt), *state["messages"]])
            names = [call["name"] for call in reply.tool_calls]
            goto = "last" if stop_after in names else "more" if names else END
            return Command(update={"messages": [reply]}, goto=goto)

        builder = StateGraph(MessagesState).add_node(think).add_edge(START, "think")
        builder.add_node("more", ToolNode(tools)).add_node("last", ToolNode(tools))
        return builder.add_edge("more", "think").compile()

    def calls_by_round(agent, question):
        messages = agent.invoke({"messages": question})["messages"]
        return [[call["name"] for call in m.tool_calls] for m in messages if m.type == "ai"]


@wrong("rounds", caught_by="any_rounds", mistake="wrong_rounds")
def hard_coded():
    def calls_by_round(agent, question):
        agent.invoke({"messages": question})
        return [["find_order", "hand_over"], []]


@wrong("graph", caught_by="loops_to_the_answer", mistake="history_lost")
def no_reducer():
    from typing import TypedDict

    from langgraph.graph import StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition

    class State(TypedDict):
        messages: list

    def build_graph(model, tools, system_prompt, stop_after):
        bound = model.bind_tools(tools)
        builder = StateGraph(State).add_node("tools", ToolNode(tools)).set_entry_point("model")
        builder.add_node("model", lambda state: {"messages": [bound.invoke(state["messages"])]})
        builder.add_conditional_edges("model", tools_condition)
        return builder.add_edge("tools", "model").compile()


@wrong("graph", caught_by="loops_to_the_answer", mistake="bare_message")
def returns_a_bare_message():
    from langgraph.graph import MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition

    def build_graph(model, tools, system_prompt, stop_after):
        builder = StateGraph(MessagesState).set_entry_point("model")
        builder.add_node("model", lambda state: model.bind_tools(tools).invoke(state["messages"]))
        builder.add_node("tools", ToolNode(tools)).add_edge("tools", "model")
        return builder.add_conditional_edges("model", tools_condition).compile()


@wrong("graph", caught_by="loops_to_the_answer", mistake="tool_node_name")
def tool_node_named_otherwise():
    from langgraph.graph import MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition

    def build_graph(model, tools, system_prompt, stop_after):
        bound = model.bind_tools(tools)
        builder = StateGraph(MessagesState).add_node("act", ToolNode(tools))
        builder.add_node("think", lambda state: {"messages": [bound.invoke(state["messages"])]})
        builder.add_conditional_edges("think", tools_condition)
        return builder.set_entry_point("think").add_edge("act", "think").compile()


@wrong("graph", caught_by="loops_to_the_answer", mistake="runaway")
def never_reaches_the_end():
    from langgraph.graph import MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode

    def build_graph(model, tools, system_prompt, stop_after):
        def think(state):
            return {"messages": [model.bind_tools(tools).invoke(state["messages"])]}

        builder = StateGraph(MessagesState).add_sequence([think, ("tools", ToolNode(tools))])
        return builder.set_entry_point("think").add_edge("tools", "think").compile()


@wrong("graph", caught_by="loops_to_the_answer", mistake="no_way_back")
def no_edge_back():
    from langgraph.graph import MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode

    def build_graph(model, tools, system_prompt, stop_after):
        def think(state):
            prompt = [("system", system_prompt), *state["messages"]]
            return {"messages": [model.bind_tools(tools).invoke(prompt)]}

        builder = StateGraph(MessagesState).add_sequence([think, ("tools", ToolNode(tools))])
        return builder.set_entry_point("think").compile()


@wrong("graph", caught_by="system_prompt", mistake="prompt_stored")
def stores_the_prompt():
    from langgraph.graph import MessagesState, StateGraph

    def build_graph(model, tools, system_prompt, stop_after):
        def think(state):
            prompt = [("system", system_prompt), *state["messages"]]
            return {"messages": [*prompt, model.invoke(prompt)]}

        return StateGraph(MessagesState).add_node(think).set_entry_point("think").compile()


@wrong("graph", caught_by="stops_after_handing_over", mistake="did_not_stop")
def ready_made_agent():
    from langchain.agents import create_agent

    def build_graph(model, tools, system_prompt, stop_after):
        return create_agent(model, tools, system_prompt=system_prompt)


@wrong("rounds", caught_by="names_by_round", mistake="no_agent_node")
def looks_for_a_node_named_agent():
    def calls_by_round(agent, question):
        updates = agent.stream({"messages": question}, stream_mode="updates")
        replies = [update["agent"]["messages"][0] for update in updates if "agent" in update]
        return [[call["name"] for call in reply.tool_calls] for reply in replies]


@wrong("graph", caught_by="loops_to_the_answer", mistake="node_returns_label")
def a_router_as_a_node():
    from langgraph.graph import MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition

    def build_graph(model, tools, system_prompt, stop_after):
        def think(state):
            return {"messages": [model.bind_tools(tools).invoke(state["messages"])]}

        steps = [think, ("route", tools_condition), ("tools", ToolNode(tools))]
        return StateGraph(MessagesState).add_sequence(steps).set_entry_point("think").compile()


@wrong("graph", caught_by="stops_after_handing_over", mistake="ready_made")
def create_agent_with_a_hook():
    from langchain.agents import create_agent
    from langchain.agents.middleware import before_model

    def build_graph(model, tools, system_prompt, stop_after):
        @before_model(can_jump_to=["end"])
        def stop(state, runtime):
            return {"jump_to": "end"} if stop_after in [m.name for m in state["messages"]] else None

        return create_agent(model, tools, system_prompt=system_prompt, middleware=[stop])


@wrong("graph", caught_by="stops_after_handing_over", mistake="no_way_back")
def remembers_an_earlier_run():
    from langchain.messages import SystemMessage
    from langgraph.graph import END, MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition

    def build_graph(model, tools, system_prompt, stop_after):
        called = set()

        def ask(state):
            reply = model.bind_tools(tools).invoke(
                [SystemMessage(system_prompt), *state["messages"]]
            )
            called.update(call["name"] for call in reply.tool_calls)
            return {"messages": reply}

        builder = StateGraph(MessagesState).add_node(ask).add_node(ToolNode(tools))
        builder.add_conditional_edges("ask", tools_condition)
        builder.add_conditional_edges("tools", lambda _: END if stop_after in called else "ask")
        return builder.set_entry_point("ask").compile()


@wrong("graph", caught_by="continues_a_conversation", mistake="prompt_not_sent")
def yields_to_another_system_message():
    from langchain.messages import SystemMessage
    from langgraph.graph import END, MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition

    def build_graph(model, tools, system_prompt, stop_after):
        called = set()

        def ask(state):
            history = state["messages"]
            prompt = [] if history[0].type == "system" else [SystemMessage(system_prompt)]
            reply = model.bind_tools(tools).invoke(prompt + history)
            called.clear()
            called.update(call["name"] for call in reply.tool_calls)
            return {"messages": reply}

        builder = StateGraph(MessagesState).add_node(ask).add_node(ToolNode(tools))
        builder.add_conditional_edges("ask", tools_condition)
        builder.add_conditional_edges("tools", lambda _: END if stop_after in called else "ask")
        return builder.set_entry_point("ask").compile()


@wrong("rounds", caught_by="any_rounds", mistake="wrong_rounds")
def takes_the_last_reply_for_an_answer():
    def calls_by_round(agent, question):
        messages = agent.invoke({"messages": [question]})["messages"]
        replies = [message for message in messages if message.type == "ai"]
        return [[call["name"] for call in reply.tool_calls] for reply in replies[:-1]] + [[]]


equivalent(
    "No other type of message is like this one.",
    "after_tools: message.type -> message.type.lower()",
    "after_tools: message.type == 'ai' -> message.type in 'ai'",
    "after_tools: message.type == 'ai' -> 'ai' in message.type",
    "after_tools: message.type == 'ai' -> message.type.startswith('ai')",
    "after_tools: message.type == 'ai' -> message.type.strip() == 'ai'",
)
equivalent(
    "A tool's name has no spaces.",
    "after_tools: call['name'] == stop_after -> call['name'].strip() == stop_after",
)
equivalent("The model's update holds one message.", "calls_by_round: 1 -> 0")
equivalent("It is the default.", "calls_by_round: without stream_mode='updates'")
equivalent("A bare string is a user's message.", "calls_by_round: ('user', question) -> question")
