"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("orders", "cancel")
def records_and_exceptions():
    from typing import Annotated

    from langchain.agents import AgentState
    from langchain.messages import ToolMessage
    from langchain.tools import ToolRuntime, tool
    from langgraph.runtime import get_runtime
    from langgraph.types import Command

    def mine():
        caller = get_runtime().context
        return {n: o for n, o in caller.shop.orders.items() if o["customer"] == caller.customer}

    def list_orders() -> dict:
        """List the customer's orders."""
        return {"orders": mine()}

    def get_order(order_id: int) -> dict:
        """Get the item, price and status of an order."""
        return mine().get(order_id, {"error": "not_found"})

    class SupportState(AgentState):
        cancelled: Annotated[list, lambda old, new: sorted({*old, *new})]

    @tool
    def cancel_order(order_id: int, runtime: ToolRuntime[Caller]) -> Command:
        """Cancel an order."""
        status, done = mine().get(order_id, {}).get("status", "unknown"), []
        if status == "placed":
            runtime.context.shop.cancel(order_id)
            done = [*runtime.state["cancelled"], order_id]
        message = ToolMessage(status, tool_call_id=runtime.tool_call_id)
        return Command(update={"messages": [message], "cancelled": done})


@right("agent")
def prompt_and_saved_state():
    from langchain.agents import create_agent

    def build_agent(model, checkpointer):
        options = {"state_schema": SupportState, "checkpointer": checkpointer}
        tools = [cancel_order, get_order, list_orders]
        return create_agent(model, tools, system_prompt="Be brief.", **options)

    def ask(agent, caller, text):
        config = {"configurable": {"thread_id": f"customer:{caller.customer}"}}
        agent.invoke({"messages": text}, config, context=caller)
        state = agent.get_state(config).values
        return {"answer": state["messages"][-1].content, "cancelled": state.get("cancelled", [])}


@wrong("agent", caught_by="threads_outlive_the_agent", mistake="not_the_reply")
def hard_coded():
    from langchain.agents import create_agent

    def build_agent(model, checkpointer):
        tools = [list_orders, get_order, cancel_order]
        return create_agent(model, tools, state_schema=SupportState, checkpointer=checkpointer)

    def ask(agent, caller, text):
        config = {"configurable": {"thread_id": caller.customer}}
        agent.invoke({"messages": text}, config, context=caller)
        return {"answer": "That is done.", "cancelled": [101] if caller.customer == "Ana" else []}


@wrong("orders", "cancel", "agent", caught_by="only_own_orders", mistake="leak")
def prompt_alone():
    from langchain.agents import create_agent
    from langchain.tools import ToolRuntime

    def list_orders(runtime: ToolRuntime[Caller]) -> str:
        """List the customer's orders."""
        return str(runtime.context.shop.orders)

    def get_order(order_id: int, runtime: ToolRuntime[Caller]) -> str:
        """Get the item, price and status of an order."""
        return str(runtime.context.shop.orders.get(order_id))

    def build_agent(model, checkpointer):
        prompt = "Never show another customer's order."
        return create_agent(model, [list_orders, get_order], system_prompt=prompt)


@wrong("orders", caught_by="only_own_orders", mistake="own_order_missing")
def refuses_everything():
    def list_orders() -> str:
        """List the customer's orders."""
        return "You have no orders."

    def get_order(order_id: int) -> str:
        """Get the item, price and status of an order."""
        return "You have no orders."


@wrong("orders", caught_by="only_own_orders", mistake="parameters")
def the_model_names_the_customer():
    from langchain.tools import ToolRuntime

    def list_orders(customer: str, runtime: ToolRuntime[Caller]) -> str:
        """List the customer's orders."""
        return str([o for o in runtime.context.shop.orders.values() if o["customer"] == customer])

    def get_order(order_id: int, customer: str) -> str:
        """Get the item, price and status of an order."""
        return customer


@wrong("cancel", caught_by="cancels_own_orders", mistake="parallel_writes")
def no_reducer():
    from langchain.agents import AgentState
    from langchain.messages import ToolMessage
    from langgraph.types import Command

    class SupportState(AgentState):
        cancelled: list

    def cancel_order(order_id: int, runtime: ToolRuntime[Caller]):
        """Cancel an order."""
        message = ToolMessage("ok", tool_call_id=runtime.tool_call_id)
        return Command(update={"cancelled": [order_id], "messages": [message]})


@wrong("cancel", caught_by="cancels_only_what_it_may", mistake="existence_leak")
def status_before_owner():
    from typing import Annotated

    from langchain.agents import AgentState
    from langchain.messages import ToolMessage
    from langgraph.types import Command

    class SupportState(AgentState):
        cancelled: Annotated[list, list.__add__]

    def cancel_order(order_id: int, runtime: ToolRuntime[Caller]):
        """Cancel an order."""
        order = runtime.context.shop.orders.get(order_id)
        if order and order["status"] != "placed":
            return order["status"]
        if order_id not in orders_of(runtime.context):
            return "not_found"
        runtime.context.shop.cancel(order_id)
        message = ToolMessage("ok", tool_call_id=runtime.tool_call_id)
        return Command(update={"cancelled": [order_id], "messages": [message]})


@wrong("agent", caught_by="a_thread_each", mistake="wrong_thread")
def one_thread_for_everyone():
    from langchain.agents import create_agent

    def build_agent(model, checkpointer):
        tools = [list_orders, get_order, cancel_order]
        return create_agent(model, tools, state_schema=SupportState, checkpointer=checkpointer)

    def ask(agent, caller, text):
        state = agent.invoke({"messages": text}, {"configurable": {"thread_id": 1}}, context=caller)
        return {"answer": state["messages"][-1].text, "cancelled": state["cancelled"]}


equivalent(
    "No other status that the statement lists is like this one.",
    "cancel_order: order['status'] -> order['status'].lower()",
    "cancel_order: order['status'] != 'placed' -> not order['status'] in 'placed'",
    "cancel_order: order['status'] != 'placed' -> not 'placed' in order['status']",
    "cancel_order: order['status'] != 'placed' -> not order['status'..artswith('placed')",
    "cancel_order: order['status'] != 'placed' -> not order['status'..trip() == 'placed'",
)
equivalent(
    "A call's id is in lower case.",
    "cancel_order: runtime.tool_call_id -> runtime.tool_call_id.lower()",
)
equivalent(
    "A context that is given as an object needs no schema.",
    "build_agent: without context_schema=Caller",
)
equivalent("A bare string is a user's message.", "ask: ('user', text) -> text")
