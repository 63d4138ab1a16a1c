"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("specialist")
def counts_steps():
    from langchain.agents import create_agent
    from langchain.tools import ToolRuntime
    from langchain_core.tools import StructuredTool

    def specialist(name, description, model, tools, max_calls):
        agent = create_agent(model, tools, system_prompt=description)

        def run(task: str, runtime: ToolRuntime) -> str:
            calls = 0
            for state in agent.stream({"messages": task}, stream_mode="values"):
                if (last := state["messages"][-1]).type == "ai":
                    calls += 1
                    if not last.tool_calls:
                        return last.content
                elif calls == max_calls:
                    break
            return "Error"

        return StructuredTool.from_function(run, name=name, description=description)


@right("cost")
def meter_as_a_block():
    from langchain_core.callbacks import get_usage_metadata_callback

    def ask(supervisor, thread_id, question):
        with get_usage_metadata_callback() as meter:
            state = supervisor.invoke({"messages": question}, {"thread_id": thread_id})
        usages = meter.usage_metadata.values()
        tokens = sum(usage["input_tokens"] + usage["output_tokens"] for usage in usages)
        return {"tokens": tokens, "answer": state["messages"][-1].content}


@wrong("specialist", caught_by="each_task_starts_afresh", mistake="wrong_limit")
def hard_coded():
    from langchain.agents import create_agent
    from langchain.agents.middleware import ModelCallLimitMiddleware
    from langchain.tools import tool

    def specialist(name, description, model, tools, max_calls):
        limit = ModelCallLimitMiddleware(
            run_limit=1 if max_calls == 1 else 3, exit_behavior="error"
        )

        @tool(name, description=description)
        def delegate(task: str) -> str:
            try:
                agent = create_agent(model, tools, middleware=[limit])
                return agent.invoke({"messages": task})["messages"][-1].text
            except Exception:
                return "Error"

        return delegate


@wrong("specialist", caught_by="stops_a_loop", mistake="stop_not_reported")
def ends_quietly():
    from langchain.agents import create_agent
    from langchain.agents.middleware import ModelCallLimitMiddleware
    from langchain.tools import tool

    def specialist(name, description, model, tools, max_calls):
        agent = create_agent(
            model, tools, middleware=[ModelCallLimitMiddleware(run_limit=max_calls)]
        )

        @tool(name, description=description)
        def delegate(task: str) -> str:
            return agent.invoke({"messages": task})["messages"][-1].text

        return delegate


@wrong("specialist", caught_by="each_task_starts_afresh", mistake="wrong_limit")
def steps_for_calls():
    from langchain.agents import create_agent
    from langchain.tools import tool

    def specialist(name, description, model, tools, max_calls):
        agent = create_agent(model, tools)

        @tool(name, description=description)
        def delegate(task: str) -> str:
            try:
                state = agent.invoke({"messages": task}, {"recursion_limit": max_calls})
            except RecursionError:
                return "Error"
            return state["messages"][-1].text

        return delegate


@wrong("specialist", caught_by="gets_only_its_task", mistake="wrong_brief")
def forwards_the_conversation():
    from langchain.agents import create_agent
    from langchain.tools import ToolRuntime, tool

    def specialist(name, description, model, tools, max_calls):
        @tool(name, description=description)
        def delegate(task: str, runtime: ToolRuntime) -> str:
            messages = [runtime.state["messages"][0], task]
            return create_agent(model, tools).invoke({"messages": messages})["messages"][-1].text

        return delegate


@wrong("supervisor", caught_by="two_specialists", mistake="wrong_tools")
def every_tool_for_everyone():
    def build_supervisor(models, order_tools, article_tools, checkpointer):
        tools = [
            specialist(f"ask_{role}", role, models[role], order_tools + article_tools, 4)
            for role in ("orders", "articles")
        ]
        return create_agent(models["supervisor"], tools, checkpointer=checkpointer)


@wrong("cost", caught_by="counts_every_token", mistake="wrong_tokens")
def counts_only_the_supervisor():
    def ask(supervisor, thread_id, question):
        messages = supervisor.invoke({"messages": question}, {"thread_id": thread_id})["messages"]
        tokens = sum(one.usage_metadata["total_tokens"] for one in messages if one.type == "ai")
        return {"answer": messages[-1].text, "tokens": tokens}


equivalent(
    "Each task is a thread of one run.", "specialist: run_limit=max_calls -> thread_limit=max_calls"
)
equivalent(
    "A bare string is a user's message.",
    "delegate: ('user', task) -> task",
    "ask: ('user', question) -> question",
)
equivalent(
    "A tool's description is trimmed anyway.", "specialist: description -> description.strip()"
)
equivalent(
    "A call uses a whole number of tokens, above 0.",
    "ask: usage['total_tokens'] -> round(usage['total_tokens'])",
    "ask: usage['total_tokens'] -> usage['total_tokens'] or 1",
)
