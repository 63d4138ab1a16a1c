"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("reducer", "graph")
def one_node_and_a_command():
    from langgraph.graph import END, MessagesState, StateGraph
    from langgraph.types import Command

    def add_new(old, new):
        merged = old.copy()
        for item in new:
            if item not in merged:
                merged.append(item)
        return merged

    class Work(MessagesState):
        draft: str
        approved: bool
        objections: list

    def build_graph(model, reviewer, max_attempts):
        def attempt(state):
            reply = model.invoke([("system", "Be brief."), *state["messages"]])
            said = [text for text in [reviewer.review(reply.content)] if text]
            again = said and len(state["messages"]) // 2 + 1 < max_attempts
            update = {
                "messages": [reply, *said] if again else [reply],
                "draft": reply.content,
                "approved": not said,
                "objections": add_new(state.get("objections", []), said),
            }
            return Command(update=update, goto="attempt" if again else END)

        return StateGraph(Work).add_node(attempt).set_entry_point("attempt").compile()


@right("graph")
def a_node_for_the_objection():
    import operator
    from typing import Annotated, TypedDict

    from langchain.messages import HumanMessage
    from langgraph.graph import END, StateGraph, add_messages

    class Work(TypedDict):
        messages: Annotated[list, add_messages]
        tries: Annotated[int, operator.add]
        objections: Annotated[list, add_new]
        latest: str
        draft: str
        approved: bool

    def build_graph(model, reviewer, max_attempts):
        def ask(state):
            return {"messages": model.invoke(state["messages"]), "tries": 1}

        def judge(state):
            draft = state["messages"][-1].text
            latest = reviewer.review(draft)
            said = [latest] if latest else []
            return {"draft": draft, "latest": latest, "approved": not said, "objections": said}

        def again(state):
            return bool(state["latest"]) and state["tries"] < max_attempts

        builder = StateGraph(Work).add_sequence([ask, judge]).set_entry_point("ask")
        builder.add_node("tell", lambda state: {"messages": HumanMessage(state["latest"])})
        builder.add_conditional_edges("judge", again, {True: "tell", False: END})
        return builder.add_edge("tell", "ask").compile()


@wrong("reducer", caught_by="any_lists", mistake="wrong_merge")
def hard_coded():
    def add_new(old, new):
        return ["b", "a", "c"] if old == ["b", "a"] else old + new * (new != old)


@wrong("reducer", caught_by="adds_only_new_items", mistake="wrong_merge")
def loses_the_order():
    def add_new(old, new):
        return sorted({*old, *new})


@wrong("reducer", caught_by="adds_only_new_items", mistake="changed_argument")
def extends_in_place():
    def add_new(old, new):
        old += [item for item in dict.fromkeys(new) if item not in old]
        return old


@wrong("graph", caught_by="gives_up_in_time", mistake="runaway")
def counts_the_objections():
    from typing import Annotated

    from langgraph.graph import END, MessagesState, StateGraph

    class Work(MessagesState):
        objections: Annotated[list, add_new]

    def build_graph(model, reviewer, max_attempts):
        def attempt(state):
            reply = model.invoke(state["messages"])
            objection = reviewer.review(reply.text)
            return {"messages": [reply, objection], "objections": [objection]}

        def route(state):
            done = "" in state["objections"] or len(state["objections"]) >= max_attempts
            return END if done else "attempt"

        builder = StateGraph(Work).add_node(attempt).set_entry_point("attempt")
        return builder.add_conditional_edges("attempt", route).compile()


@wrong("graph", caught_by="gives_up_in_time", mistake="limit_as_bound")
def leans_on_the_recursion_limit():
    from langgraph.graph import END, MessagesState, StateGraph
    from langgraph.types import Command

    def build_graph(model, reviewer, max_attempts):
        def attempt(state):
            objection = reviewer.review(model.invoke(state["messages"]).text)
            return Command(goto="attempt" if objection else END)

        graph = StateGraph(MessagesState).add_node(attempt).set_entry_point("attempt").compile()
        return graph.with_config(recursion_limit=max_attempts + 1)


@wrong("graph", caught_by="rewrites_until_approved", mistake="objection_not_sent")
def retries_without_the_objection():
    from langgraph.graph import END, MessagesState, StateGraph

    def build_graph(model, reviewer, max_attempts):
        def route(state):
            objection = reviewer.review(state["messages"][-1].text)
            return "write" if objection and len(state["messages"]) <= max_attempts else END

        builder = StateGraph(MessagesState).set_entry_point("write")
        builder.add_node("write", lambda state: {"messages": model.invoke(state["messages"])})
        return builder.add_conditional_edges("write", route).compile()


@wrong("graph", caught_by="rewrites_until_approved", mistake="loop_in_a_node")
def loops_inside_a_node():
    from langgraph.graph import MessagesState, StateGraph

    def build_graph(model, reviewer, max_attempts):
        def everything(state):
            messages = list(state["messages"])
            for _ in range(max_attempts):
                reply = model.invoke(messages)
                messages += [reply, reviewer.review(reply.text)]
                if not messages[-1]:
                    break
            return {"messages": messages}

        builder = StateGraph(MessagesState).add_node(everything)
        return builder.set_entry_point("everything").compile()


@wrong("graph", caught_by="rewrites_until_approved", mistake="missing_key")
def keys_not_in_the_state():
    from langgraph.graph import END, MessagesState, StateGraph
    from langgraph.types import Command

    def build_graph(model, reviewer, max_attempts):
        def attempt(state):
            reply = model.invoke(state["messages"])
            said = reviewer.review(reply.text)
            again = said and len(state["messages"]) < 2 * max_attempts - 1
            update = {"messages": [reply, said], "draft": reply.text, "approved": not said}
            return Command(update=update, goto="attempt" if again else END)

        return StateGraph(MessagesState).add_node(attempt).set_entry_point("attempt").compile()


@wrong("graph", caught_by="every_run_has_its_attempts", mistake="wrong_draft_count")
def resets_its_count_only_on_approval():
    from typing import Annotated

    from langgraph.graph import END, MessagesState, StateGraph
    from langgraph.types import Command

    class Work(MessagesState):
        draft: str
        approved: bool
        objections: Annotated[list, add_new]

    def build_graph(model, reviewer, max_attempts):
        refused = 0

        def attempt(state):
            nonlocal refused
            reply = model.invoke(state["messages"])
            said = [text for text in [reviewer.review(reply.text)] if text]
            refused = refused + 1 if said else 0
            again = said and refused < max_attempts
            update = {"draft": reply.text, "approved": not said, "objections": said}
            update["messages"] = [reply, *said] if again else [reply]
            return Command(update=update, goto="attempt" if again else END)

        return StateGraph(Work).add_node(attempt).set_entry_point("attempt").compile()
