"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("notes", "chat")
def one_item_a_user():
    def notes_of(store, user):
        item = store.get(("profiles",), user)
        return item.value["notes"] if item else []

    def save_note(store, user, note):
        store.put(("profiles",), user, {"notes": [note, *notes_of(store, user)]})

    def chat(graph, user, title, text):
        config = {"configurable": {"thread_id": repr((title, user))}}
        return graph.invoke({"messages": text, "user": user}, config)["messages"][-1].content


@right("graph")
def agent_with_a_dynamic_prompt():
    from langchain.agents import AgentState, create_agent
    from langchain.agents.middleware import dynamic_prompt

    class WithUser(AgentState):
        user: str

    @dynamic_prompt
    def prompt(request):
        return str(notes_of(request.runtime.store, request.state["user"]))

    def build_graph(model, checkpointer, store):
        memory = {"checkpointer": checkpointer, "store": store}
        return create_agent(model, middleware=[prompt], state_schema=WithUser, **memory)


@right("graph")
def plain_list_and_injected_store():
    import operator
    from typing import Annotated, TypedDict

    from langgraph.graph import StateGraph

    class Talk(TypedDict):
        messages: Annotated[list, operator.add]
        user: str

    def build_graph(model, checkpointer, store):
        def talk(state, runtime):
            notes = [("system", note) for note in notes_of(runtime.store, state["user"])]
            return {"messages": [model.invoke(notes + state["messages"])]}

        builder = StateGraph(Talk).add_node(talk).set_entry_point("talk")
        return builder.compile(checkpointer, store=store)


@wrong("chat", caught_by="any_users_and_titles", mistake="threads_mixed")
def hard_coded():
    def chat(graph, user, title, text):
        graph.invoke({"messages": text, "user": user}, {"configurable": {"thread_id": user}})
        return "Try a lentil soup."


@wrong("notes", caught_by="notes_by_user", mistake="notes_lost")
def one_key_for_every_note():
    def save_note(store, user, note):
        store.put((user,), "note", {"text": note})

    def notes_of(store, user):
        return [item.value["text"] for item in store.search((user,))]


@wrong("notes", caught_by="many_notes", mistake="notes_lost")
def default_search_limit():
    def save_note(store, user, note):
        store.put((user,), note, {})

    def notes_of(store, user):
        return [item.key for item in store.search((user,))]


@wrong("notes", caught_by="notes_by_user", mistake="notes_shared")
def one_namespace_for_everyone():
    def save_note(store, user, note):
        store.put(("notes",), note, {})

    def notes_of(store, user):
        return [item.key for item in store.search(("notes",), limit=100)]


@wrong("notes", caught_by="notes_by_user", mistake="outside_the_store")
def a_global_dictionary():
    notes = {}

    def save_note(store, user, note):
        notes.setdefault(user, []).append(note)

    def notes_of(store, user):
        return notes.get(user, [])


@wrong("graph", caught_by="remembers_the_thread", mistake="no_checkpointer")
def compiles_without_the_checkpointer():
    from langgraph.graph import MessagesState, StateGraph

    def build_graph(model, checkpointer, store):
        builder = StateGraph(MessagesState).set_entry_point("reply")
        builder.add_node("reply", lambda state: {"messages": model.invoke(state["messages"])})
        return builder.compile(store=store)


@wrong("graph", caught_by="remembers_the_thread", mistake="thread_forgotten")
def sends_only_the_new_message():
    from langgraph.graph import MessagesState, StateGraph

    def build_graph(model, checkpointer, store):
        builder = StateGraph(MessagesState).set_entry_point("reply")
        builder.add_node("reply", lambda state: {"messages": model.invoke(state["messages"][-1:])})
        return builder.compile(checkpointer)


@wrong("graph", caught_by="tells_the_notes", mistake="missing_state_key")
def user_is_not_in_the_state():
    from langgraph.graph import MessagesState, StateGraph

    def build_graph(model, checkpointer, store):
        def reply(state):
            prompt = ("system", str(notes_of(store, state["user"])))
            return {"messages": model.invoke([prompt, *state["messages"]])}

        builder = StateGraph(MessagesState).add_node(reply).set_entry_point("reply")
        return builder.compile(checkpointer)


@wrong("graph", caught_by="tells_the_notes", mistake="note_not_sent")
def ignores_the_store():
    from langchain.agents import create_agent

    def build_graph(model, checkpointer, store):
        return create_agent(model, checkpointer=checkpointer, store=store)


@wrong("chat", caught_by="separate_conversations", mistake="no_thread_id")
def no_thread_id():
    def chat(graph, user, title, text):
        return graph.invoke({"messages": text, "user": user})["messages"][-1].text


@wrong("chat", caught_by="separate_conversations", mistake="threads_mixed")
def title_as_thread_id():
    def chat(graph, user, title, text):
        config = {"configurable": {"thread_id": title}}
        return graph.invoke({"messages": text, "user": user}, config)["messages"][-1].text


@wrong("notes", caught_by="many_notes", mistake="notes_lost")
def a_notes_opening_as_its_key():
    def save_note(store, user, note):
        store.put((user,), note[:20], {"text": note})

    def notes_of(store, user):
        return [item.value["text"] for item in store.search((user,), limit=50)]


@wrong("notes", caught_by="many_notes", mistake="notes_shared")
def a_namespace_that_is_no_tuple():
    def save_note(store, user, note):
        store.put(tuple(user), note, {})

    def notes_of(store, user):
        return [item.key for item in store.search(tuple(user), limit=100)]


@wrong("graph", caught_by="tells_the_notes", mistake="hidden_by_annotation")
def annotates_the_node_with_another_state():
    from langgraph.graph import MessagesState, StateGraph

    class State(MessagesState):
        user: str

    def build_graph(model, checkpointer, store):
        def reply(state: MessagesState):
            prompt = ("system", str(notes_of(store, state["user"])))
            return {"messages": model.invoke([prompt, *state["messages"]])}

        return StateGraph(State).add_node(reply).set_entry_point("reply").compile(checkpointer)


@wrong("graph", caught_by="survives_a_restart", mistake="note_not_sent")
def reads_the_notes_once_a_thread():
    from langgraph.graph import MessagesState, StateGraph

    class Turn(MessagesState):
        user: str

    def build_graph(model, checkpointer, store):
        read = {}

        def reply(state, config):
            thread = config["configurable"]["thread_id"]
            notes = read.setdefault(thread, notes_of(store, state["user"]))
            return {"messages": model.invoke([("system", " ".join(notes)), *state["messages"]])}

        return StateGraph(Turn).add_node(reply).set_entry_point("reply").compile(checkpointer)


@wrong("chat", caught_by="any_users_and_titles", mistake="threads_mixed")
def keeps_only_ascii_in_the_id():
    def chat(graph, user, title, text):
        thread = f"{user}/{title}".encode("ascii", "ignore").decode()
        state = {"messages": [text], "user": user}
        return graph.invoke(state, {"configurable": {"thread_id": thread}})["messages"][-1].text


equivalent("A user has at most 50 notes.", "notes_of: 50 -> 51")
equivalent(
    "The node has the store from the function around it.", "build_graph: without store=store"
)
equivalent("A bare string is a user's message.", "chat: ('user', text) -> text")
