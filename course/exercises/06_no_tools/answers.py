"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("agent", "direct")
def no_prompt_and_a_loop():
    import langchain.agents
    from langchain_core.messages import AIMessage

    def build_agent(model):
        return langchain.agents.create_agent(model, [calculator, get_weather])

    def answered_directly(messages):
        for message in messages:
            if isinstance(message, AIMessage) and message.tool_calls:
                return False
        return True


@right("agent", "direct")
def graph_by_hand():
    from langgraph.graph import START, MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition

    def build_agent(model):
        tools = [get_weather, calculator]
        bound = model.bind_tools(tools)
        graph = StateGraph(MessagesState)
        graph.add_node("model", lambda state: {"messages": [bound.invoke(state["messages"])]})
        graph.add_node("tools", ToolNode(tools))
        graph.add_edge(START, "model")
        graph.add_conditional_edges("model", tools_condition)
        graph.add_edge("tools", "model")
        return graph.compile()

    def answered_directly(messages):
        return sum(len(m.tool_calls) for m in messages if m.type == "ai") == 0


@wrong("direct", caught_by="any_conversation", mistake="saw_a_call")
def hard_coded():
    def answered_directly(messages):
        return messages[0].content == "Hello!" and len(messages) < 6


@wrong("agent", caught_by="tools_still_work", mistake="tool_not_passed")
def has_no_tools():
    from langchain.agents import create_agent

    def build_agent(model):
        return create_agent(model, tools=[])


@wrong("agent", caught_by="general_question", mistake="not_direct")
def forces_a_call():
    from langchain.agents import create_agent
    from langchain.agents.middleware import wrap_model_call

    @wrap_model_call
    def force(request, handler):
        return handler(request.override(tool_choice="required"))

    def build_agent(model):
        return create_agent(model, tools=[get_weather, calculator], middleware=[force])


@wrong("agent", caught_by="tools_still_work", mistake="tool_not_used")
def stops_at_the_result():
    from langchain.agents import create_agent

    def build_agent(model):
        direct = {"return_direct": True}
        tools = [given.model_copy(update=direct) for given in (get_weather, calculator)]
        return create_agent(model, tools=tools)


@wrong("direct", caught_by="direct_or_not", mistake="missed_a_call")
def last_message_only():
    def answered_directly(messages):
        return not messages[-1].tool_calls


@wrong("direct", caught_by="direct_or_not", mistake="saw_a_call")
def tests_for_the_attribute():
    def answered_directly(messages):
        return not any(hasattr(message, "tool_calls") for message in messages)


@wrong("direct", caught_by="direct_or_not", mistake="not_a_bool")
def returns_the_calls():
    def answered_directly(messages):
        return [message for message in messages if getattr(message, "tool_calls", None)]


@wrong("direct", caught_by="whatever_the_length", mistake="saw_a_call")
def counts_to_two():
    def answered_directly(messages):
        return len(messages) == 2


@wrong("direct", caught_by="whatever_the_length", mistake="missed_a_call")
def second_message_only():
    def answered_directly(messages):
        return not messages[1].tool_calls


@wrong("direct", caught_by="whatever_the_length", mistake="looks_at_results")
def looks_for_results():
    def answered_directly(messages):
        return all(message.type != "tool" for message in messages)


@wrong("direct", caught_by="any_call", mistake="missed_a_call")
def a_failed_call_is_no_call():
    def answered_directly(messages):
        failed = any(getattr(one, "status", "") == "error" for one in messages)
        calls = [call for one in messages for call in getattr(one, "tool_calls", [])]
        return failed or not calls


equivalent("The statement asks for no prompt.", "build_agent: without system_prompt=...")
