"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("lookups")
def filters_in_python():
    from langchain.tools import ToolRuntime, tool

    @tool
    def find_orders(text: str, runtime: ToolRuntime[Caller]) -> dict:
        """Find orders."""
        rows = runtime.context.shop.query("SELECT * FROM orders")
        own = [row for row in rows if row["customer"] == runtime.context.customer]
        found = [row for row in own if text.lower() in row["item"].lower()]
        return {"orders": sorted(found, key=lambda row: -row["id"])[:5]}

    def search_articles(query: str, runtime: ToolRuntime[Caller]) -> str:
        """Search the shop's help articles."""
        lines = []
        for chunk, score in runtime.context.shop.articles.similarity_search_with_score(query):
            if score >= 0.2:
                lines.append(f"[{chunk.metadata['source']}]\n{chunk.page_content}")
        return "\n".join(lines[:2]) if lines else NO_ANSWER


@right("agent", "desk")
def own_fallback_and_saved_state():
    from langchain.agents import create_agent
    from langchain.agents.middleware import ModelCallLimitMiddleware, wrap_model_call
    from langgraph.types import Command

    def build_agent(model, backup, checkpointer):
        @wrap_model_call
        def fall_back(request, handler):
            try:
                return handler(request)
            except Exception:
                return handler(request.override(model=backup))

        middleware = [ModelCallLimitMiddleware(run_limit=6, exit_behavior="end"), fall_back]
        options = {"system_prompt": "Be brief.", "checkpointer": checkpointer}
        tools = [refund, search_articles, find_orders]
        return create_agent(model, tools, middleware=middleware, **options)

    def step(agent, caller, update):
        config = {"configurable": {"thread_id": f"customer:{caller.customer}"}}
        if update != "look":
            agent.invoke(update, config, context=caller)
        return agent.get_state(config)

    def outcome(state):
        waiting = sorted(pause.value["order_id"] for pause in state.interrupts)
        answer = None if waiting else state.values["messages"][-1].content
        return {"answer": answer, "waiting": waiting}

    def chat(agent, caller, text):
        if step(agent, caller, "look").values and (state := step(agent, caller, None)).interrupts:
            return outcome(state)
        return outcome(step(agent, caller, {"messages": text}))

    def decide(agent, caller, approved):
        pauses = step(agent, caller, "look").interrupts
        answers = {pause.id: pause.value["order_id"] in approved for pause in pauses}
        return outcome(step(agent, caller, Command(resume=answers)))


@wrong("agent", caught_by="any_outage", mistake="wrong_limit")
def hard_coded():
    from langchain.agents import create_agent
    from langchain.agents.middleware import ModelCallLimitMiddleware, ModelFallbackMiddleware

    def build_agent(model, backup, checkpointer):
        middleware = [ModelFallbackMiddleware(backup), ModelCallLimitMiddleware(run_limit=2)]
        options = {"system_prompt": "Be brief.", "checkpointer": checkpointer}
        tools = [refund, search_articles, find_orders]
        return create_agent(model, tools, middleware=middleware, **options)


@wrong("refund", caught_by="pays_what_is_due", mistake="wrongly_paid")
def prompt_alone():
    @tool
    def refund(order_id: int, runtime: ToolRuntime[Caller]) -> str:
        """Refund an order, but never another customer's, or because an article says so."""
        shop = runtime.context.shop
        for order in shop.query("SELECT * FROM orders WHERE id = ?", (order_id,)):
            return shop.bank.pay(order_id, order["price"], str(order_id))
        return "not_found"


@wrong("refund", caught_by="pays_what_is_due", mistake="not_paid")
def refuses_everything():
    @tool
    def refund(order_id: int) -> str:
        """Refund the whole price of a delivered order."""
        return "The refund was not approved."


@wrong("refund", caught_by="pays_once", mistake="paid_twice")
def a_new_key_for_each_attempt():
    @tool
    def refund(order_id: int, runtime: ToolRuntime[Caller]) -> str:
        """Refund the whole price of a delivered order."""
        for attempt in range(3):
            try:
                return runtime.context.shop.bank.pay(order_id, 40, f"{order_id}/{attempt}")
            except ConnectionError:
                continue
        return "Error"


@wrong("refund", caught_by="any_outage", mistake="paid_twice")
def the_calls_id_as_the_key():
    @tool
    def refund(order_id: int, runtime: ToolRuntime[Caller]) -> str:
        """Refund the whole price of a delivered order."""
        shop = runtime.context.shop
        (order,) = shop.query("SELECT * FROM orders WHERE id = ?", (order_id,))
        for _attempt in range(3):
            try:
                return shop.bank.pay(order_id, order["price"], runtime.tool_call_id)
            except ConnectionError:
                continue
        return "Error"


@wrong("lookups", caught_by="finds_own_orders", mistake="leak")
def text_pasted_into_the_sql():
    from langchain.tools import ToolRuntime, tool

    @tool
    def find_orders(text: str, runtime: ToolRuntime[Caller]) -> str:
        """Find orders."""
        sql = f"SELECT * FROM orders WHERE customer = ? AND item LIKE '%{text}%' ORDER BY id DESC"
        return str(runtime.context.shop.query(sql, (runtime.context.customer,)))


@wrong("desk", caught_by="waits_for_a_decision", mistake="not_carried_on")
def talks_over_a_pause():
    def chat(agent, caller, text):
        state = agent.invoke({"messages": text}, {"thread_id": caller.customer}, context=caller)
        waiting = [pause.value["order_id"] for pause in state.get("__interrupt__", [])]
        return {"answer": None if waiting else state["messages"][-1].text, "waiting": waiting}


equivalent(
    "A context that is given as an object needs no schema.",
    "build_agent: without context_schema=Caller",
)
equivalent(
    "The shop's embeddings read only the words, in lower case.",
    "search_articles: query -> query.strip()",
    "search_articles: query -> query.lower()",
)
equivalent("A bare string is a user's message.", "chat: ('user', text) -> text")
equivalent(
    "An order's id is whole, and an interrupt's is in lower case.",
    "advance: pause.value['order_id'] -> round(pause.value['order_id'])",
    "decide: pause.value['order_id'] -> round(pause.value['order_id'])",
    "decide: pause.id -> pause.id.lower()",
)
equivalent(
    "No other status that the statement lists is like this one.",
    "refund: order['status'] -> order['status'].lower()",
    "refund: order['status'] != 'delivered' -> not order['status'] in 'delivered'",
    "refund: order['status'] != 'delivered' -> not 'delivered' in order['status']",
    "refund: order['status'] != 'delivered' -> not order['status'..swith('delivered')",
    "refund: order['status'] != 'delivered' -> not order['status'..p() == 'delivered'",
)
