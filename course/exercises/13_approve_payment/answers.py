"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("graph")
def two_nodes_and_a_dataclass():
    from dataclasses import asdict, dataclass

    from langgraph.graph import StateGraph

    @dataclass
    class Bill:
        payee: str
        amount: float
        status: str = ""

    def build_graph(bank, limit, checkpointer):
        def tell(bill):
            if bill.amount > limit:
                bank.notify(bill.payee, bill.amount)

        def settle(bill):
            if bill.amount > limit and interrupt(asdict(bill)) != "approve":
                return {"status": "rejected"}
            bank.pay(bill.payee, bill.amount)
            return {"status": "paid"}

        builder = StateGraph(Bill).add_sequence([tell, settle]).set_entry_point("tell")
        return builder.compile(checkpointer)


@right("agent")
def ready_made_middleware():
    from langchain.agents import create_agent
    from langchain.agents.middleware import HumanInTheLoopMiddleware

    def build_agent(model, bank, checkpointer):
        approval = HumanInTheLoopMiddleware({"pay": True})
        return create_agent(model, [bank.pay], middleware=[approval], checkpointer=checkpointer)

    def decide(agent, thread_id, approved):
        resume = {"decisions": [{"type": "approve" if approved else "reject"}]}
        state = agent.invoke(Command(resume=resume), {"configurable": {"thread_id": thread_id}})
        return state["messages"][-1].content


@right("agent")
def resumes_with_a_boolean():
    from langchain.agents import create_agent

    def build_agent(model, bank, checkpointer):
        def pay(payee: str, amount: float) -> str:
            """Pay an amount of money to a payee."""
            return bank.pay(payee, amount) if interrupt(payee) else "no"

        return create_agent(model, [pay], checkpointer=checkpointer)

    def decide(agent, thread_id, approved):
        state = agent.invoke(Command(resume=approved), {"configurable": {"thread_id": thread_id}})
        return state["messages"][-1].text


@wrong("graph", caught_by="amount_at_the_limit", mistake="needless_pause")
def hard_coded():
    from langgraph.graph import StateGraph

    def build_graph(bank, limit, checkpointer):
        def tell(state):
            return state if state["amount"] == 40 else bank.notify("Acme", 900)

        def settle(state):
            if state["amount"] != 40 and interrupt({**state}) == "reject":
                return {"status": "rejected"}
            return bank.pay(**state) and {"status": "paid"}

        builder = StateGraph(dict).add_sequence([tell, settle]).set_entry_point("tell")
        return builder.compile(checkpointer)


@wrong("graph", caught_by="approved_invoice", mistake="effect_repeated")
def notifies_in_the_paused_node():
    from langgraph.graph import StateGraph

    def build_graph(bank, limit, checkpointer):
        def settle(state):
            if state["amount"] > limit:
                bank.notify(**state)
                if interrupt({**state}) != "approve":
                    return {"status": "rejected"}
            bank.pay(**state)
            return {"status": "paid"}

        return StateGraph(dict).add_node(settle).set_entry_point("settle").compile(checkpointer)


@wrong("graph", caught_by="approved_invoice", mistake="paid_early")
def pays_before_the_interrupt():
    from langgraph.graph import StateGraph

    def build_graph(bank, limit, checkpointer):
        def settle(state):
            bank.pay(**state)
            approved = state["amount"] <= limit or interrupt({**state}) == "approve"
            return {"status": "paid" if approved else "rejected"}

        return StateGraph(dict).add_node(settle).set_entry_point("settle").compile(checkpointer)


@wrong("graph", caught_by="approved_invoice", mistake="no_pause")
def swallows_the_interrupt():
    from langgraph.graph import StateGraph

    def build_graph(bank, limit, checkpointer):
        def settle(state):
            try:
                return {"status": interrupt({**state})}
            except Exception:
                return {"status": "rejected"}

        return StateGraph(dict).add_node(settle).set_entry_point("settle").compile(checkpointer)


@wrong("graph", caught_by="approved_invoice", mistake="no_checkpointer")
def resumes_without_a_checkpointer():
    from langgraph.graph import StateGraph

    def build_graph(bank, limit, checkpointer):
        steps = [("tell", lambda state: bank.notify(**state)), ("ask", lambda s: interrupt({**s}))]
        return StateGraph(dict).add_sequence(steps).set_entry_point("tell").compile()


@wrong("graph", caught_by="rejected_invoice", mistake="paid_unapproved")
def any_text_approves():
    from langgraph.graph import StateGraph

    def build_graph(bank, limit, checkpointer):
        def settle(state):
            if interrupt({**state}):
                bank.pay(**state)
            return {"status": "paid"}

        steps = [("tell", lambda state: bank.notify(**state)), settle]
        return StateGraph(dict).add_sequence(steps).set_entry_point("tell").compile(checkpointer)


@wrong("agent", caught_by="agent_waits", mistake="new_message")
def answers_with_a_message():
    from langchain.agents import create_agent, middleware

    def build_agent(model, bank, checkpointer):
        approval = middleware.HumanInTheLoopMiddleware({"pay": True})
        return create_agent(model, [bank.pay], middleware=[approval], checkpointer=checkpointer)

    def decide(agent, thread_id, approved):
        config = {"configurable": {"thread_id": thread_id}}
        return agent.invoke({"messages": "yes" if approved else "no"}, config)["messages"][-1].text


@wrong("agent", caught_by="agent_waits", mistake="other_thread")
def resumes_a_fixed_thread():
    from langchain.agents import create_agent, middleware

    def build_agent(model, bank, checkpointer):
        approval = [middleware.HumanInTheLoopMiddleware({"pay": True})]
        return create_agent(model, [bank.pay], middleware=approval, checkpointer=checkpointer)

    def decide(agent, thread_id, approved):
        return agent.invoke(Command(resume=approved), {"configurable": {"thread_id": "1"}})


@wrong("graph", caught_by="several_invoices_wait", mistake="paid_unapproved")
def looks_for_the_word_in_the_text():
    from langgraph.graph import StateGraph

    def build_graph(bank, limit, checkpointer):
        def tell(state):
            return bank.notify(**state) if state["amount"] > limit else None

        def settle(state):
            if state["amount"] > limit and "approve" not in interrupt({**state}):
                return {"status": "rejected"}
            bank.pay(**state)
            return {"status": "paid"}

        builder = StateGraph(dict).add_sequence([tell, settle]).set_entry_point("tell")
        return builder.compile(checkpointer)


@wrong("agent", caught_by="agent_waits", mistake="refusal_ignored")
def a_refusal_counts_as_true():
    from langchain.agents import create_agent

    def build_agent(model, bank, checkpointer):
        def pay(payee: str, amount: float) -> str:
            """Pay an amount of money to a payee."""
            return bank.pay(payee, amount) if interrupt(payee) else "no"

        return create_agent(model, [pay], checkpointer=checkpointer)

    def decide(agent, thread_id, approved):
        resume = Command(resume="yes" if approved else "no")
        return agent.invoke(resume, {"configurable": {"thread_id": thread_id}})["messages"][-1].text


@wrong("graph", caught_by="rejected_invoice", mistake="edge_beside_goto")
def a_fixed_edge_beside_goto():
    from langgraph.graph import END, StateGraph

    def build_graph(bank, limit, checkpointer):
        def ask(state):
            approved = interrupt({**state}) == "approve"
            return Command(goto="pay" if approved else END)

        def pay(state):
            bank.pay(**state)
            return {"status": "paid"}

        steps = [("tell", lambda state: bank.notify(**state)), ask, pay]
        return StateGraph(dict).add_sequence(steps).set_entry_point("tell").compile(checkpointer)


@wrong("agent", caught_by="agent_waits", mistake="not_decisions")
def resumes_the_middleware_with_a_boolean():
    from langchain.agents import create_agent, middleware

    def build_agent(model, bank, checkpointer):
        approval = [middleware.HumanInTheLoopMiddleware({"pay": True})]
        return create_agent(model, [bank.pay], middleware=approval, checkpointer=checkpointer)

    def decide(agent, thread_id, approved):
        return agent.invoke(Command(resume=approved), {"configurable": {"thread_id": thread_id}})


@wrong("agent", caught_by="agent_waits", mistake="refusal_says_paid")
def a_refusal_that_reads_as_a_receipt():
    from langchain.agents import create_agent

    def build_agent(model, bank, checkpointer):
        def pay(payee: str, amount: float) -> str:
            """Pay an amount of money to a payee."""
            return (bank if interrupt(payee) else Bank()).pay(payee, amount)

        return create_agent(model, [pay], checkpointer=checkpointer)

    def decide(agent, thread_id, approved):
        state = agent.invoke(Command(resume=approved), {"configurable": {"thread_id": thread_id}})
        return state["messages"][-1].text


@wrong("agent", caught_by="agent_in_any_thread", mistake="not_the_answer")
def returns_the_threads_first_answer():
    from langchain.agents import create_agent

    def build_agent(model, bank, checkpointer):
        def pay(payee: str, amount: float) -> str:
            """Pay an amount of money to a payee."""
            return bank.pay(payee, amount) if interrupt(payee) else "refused"

        return create_agent(model, [pay], checkpointer=checkpointer)

    def decide(agent, thread_id, approved):
        config = {"configurable": {"thread_id": thread_id}}
        return agent.invoke(Command(resume=approved), config)["messages"][3].text


equivalent("A `TypedDict` does not act on its types.", "Invoice: float -> int")
equivalent(
    "An amount of 0 is above no limit, so it never waits.",
    "notify: state['amount'] -> state['amount'] or 1",
    "ask: state['amount'] -> state['amount'] or 1",
)
equivalent(
    "The solution itself wrote that status, and neither value holds the other.",
    "by_decision: state['status'] -> state['status'].lower()",
    "by_decision: state['status'] == 'approved' -> state['status'] in 'approved'",
    "by_decision: state['status'] == 'approved' -> 'approved' in state['status']",
    "by_decision: state['status'] == 'approved' -> state['status'].st..tswith('approved')",
    "by_decision: state['status'] == 'approved' -> state['status'].st..ip() == 'approved'",
)
equivalent(
    "The interrupt's value is up to the student in this part.",
    "pay: 'payee' -> 'XXpayeeXX' #2",
    "pay: 'amount' -> 'XXamountXX' #2",
    "pay: without 'payee'",
    "pay: without 'amount'",
)
