"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("tool", "run", "smallest")
def plain_function_and_stream():
    import itertools

    import langgraph.errors

    def make_deep_search(calls_needed):
        numbers = itertools.count(1)

        def deep_search(topic: str):
            """Search in depth."""
            return "COMPLETE" if next(numbers) >= calls_needed else "PARTIAL"

        return deep_search

    def run_with_limit(agent, question, limit):
        limited = agent.with_config(recursion_limit=limit)
        try:
            *_, state = limited.stream({"messages": question}, stream_mode="values")
        except langgraph.errors.GraphRecursionError as error:
            print(error)
        else:
            return state["messages"][-1].content

    def smallest_limit(rounds):
        return (rounds + 1) * 2


@right("tool")
def tool_class():
    from langchain_core.tools import BaseTool

    class DeepSearch(BaseTool):
        name: str = "deep_search"
        description: str = "Search in depth."
        left: int

        def _run(self, query: str) -> str:
            self.left -= 1
            return ("PARTIAL" if self.left > 0 else "COMPLETE") + f" ({query})"

    def make_deep_search(calls_needed):
        return DeepSearch(left=calls_needed)


@wrong("run", "smallest", caught_by="smallest_for_any_rounds", mistake="wrong_limit")
def hard_coded():
    from langgraph.errors import GraphRecursionError

    def run_with_limit(agent, question, limit):
        try:
            agent.invoke({"messages": question}, {"recursion_limit": 4})
        except GraphRecursionError:
            return None
        return "Etna is active."

    def smallest_limit(rounds):
        return 8 if rounds == 3 else 4


@wrong("tool", caught_by="own_count", mistake="shared_counter")
def global_counter():
    from langchain.tools import tool

    def make_deep_search(calls_needed):
        global calls
        calls = 0

        @tool
        def deep_search(query: str) -> str:
            """Search in depth."""
            global calls
            calls += 1
            return "PARTIAL" if calls < calls_needed else "COMPLETE"

        return deep_search


@wrong("tool", caught_by="own_count", mistake="not_fresh")
def counter_never_reset():
    from langchain.tools import tool

    queries = []

    def make_deep_search(calls_needed):
        @tool
        def deep_search(query: str) -> str:
            """Search in depth."""
            queries.append(query)
            return "PARTIAL" if len(queries) < calls_needed else "COMPLETE"

        return deep_search


@wrong("tool", caught_by="partial_then_complete", mistake="not_nonlocal")
def forgets_nonlocal():
    from langchain.tools import tool

    def make_deep_search(calls_needed):
        calls = 0

        @tool
        def deep_search(query: str) -> str:
            """Search in depth."""
            calls += 1  # noqa: F823
            return "PARTIAL" if calls < calls_needed else "COMPLETE"

        return deep_search


@wrong("tool", caught_by="partial_then_complete", mistake="still_partial")
def complete_only_once():
    def make_deep_search(calls_needed):
        queries = []

        def deep_search(query: str) -> str:
            """Search in depth."""
            queries.append(query)
            return "COMPLETE" if len(queries) == calls_needed else "PARTIAL"

        return deep_search


@wrong("tool", caught_by="partial_then_complete", mistake="complete_too_soon")
def one_call_early():
    def make_deep_search(calls_needed):
        queries = []

        def deep_search(query: str) -> str:
            """Search in depth."""
            queries.append(query)
            return "PARTIAL" if len(queries) < calls_needed - 1 else "COMPLETE"

        return deep_search


@wrong("tool", caught_by="partial_then_complete", mistake="no_status")
def status_comes_last():
    def make_deep_search(calls_needed):
        def deep_search(query: str) -> str:
            """Search in depth."""
            return query + "PARTIAL"

        return deep_search


@wrong("tool", caught_by="partial_then_complete", mistake="not_a_tool")
def returns_text():
    def make_deep_search(calls_needed):
        return "PARTIAL"


@wrong("run", caught_by="none_at_limit", mistake="limit_ignored")
def limit_as_keyword():
    def run_with_limit(agent, question, limit):
        return agent.invoke({"messages": question}, recursion_limit=limit)["messages"][-1].text


@wrong("run", caught_by="none_at_limit", mistake="limit_ignored")
def limit_under_configurable():
    def run_with_limit(agent, question, limit):
        config = {"configurable": {"recursion_limit": limit}}
        return agent.invoke({"messages": question}, config)["messages"][-1].text


@wrong("run", caught_by="none_at_limit", mistake="limit_in_create_agent")
def limit_in_create_agent():
    from langchain.agents import create_agent

    def run_with_limit(agent, question, limit):
        agent = create_agent(looplab.FakeModel(), recursion_limit=limit)
        return agent.invoke({"messages": question})["messages"][-1].text


@wrong("run", caught_by="limit_apart_from_errors", mistake="runaway")
def no_limit():
    def run_with_limit(agent, question, limit):
        try:
            return agent.invoke({"messages": question})["messages"][-1].text
        except Exception:
            return None


@wrong("run", caught_by="none_at_limit", mistake="limit_hit")
def lets_the_limit_out():
    def run_with_limit(agent, question, limit):
        return agent.invoke({"messages": question}, {"recursion_limit": limit})["messages"][-1].text


@wrong("run", caught_by="none_at_limit", mistake="not_none")
def text_at_the_limit():
    from langgraph.errors import GraphRecursionError

    def run_with_limit(agent, question, limit):
        try:
            result = agent.invoke({"messages": question}, {"recursion_limit": limit})
        except GraphRecursionError as error:
            return str(error)
        return result["messages"][-1].text


@wrong("run", caught_by="other_errors_pass", mistake="error_swallowed")
def swallows_every_error():
    def run_with_limit(agent, question, limit):
        try:
            result = agent.invoke({"messages": question}, {"recursion_limit": limit})
        except Exception:
            return None
        return result["messages"][-1].text


@wrong("run", caught_by="limit_apart_from_errors", mistake="error_swallowed")
def catches_the_parent_class():
    def run_with_limit(agent, question, limit):
        try:
            result = agent.invoke({"messages": question}, {"recursion_limit": limit})
        except RecursionError:
            return None
        return result["messages"][-1].text


@wrong("run", caught_by="exact_limit", mistake="past_the_limit")
def adds_a_step():
    from langgraph.errors import GraphRecursionError

    def run_with_limit(agent, question, limit):
        try:
            result = agent.invoke({"messages": question}, {"recursion_limit": limit + 1})
        except GraphRecursionError:
            return None
        return result["messages"][-1].text


@wrong("run", caught_by="none_at_limit", mistake="never_ran")
def always_none():
    def run_with_limit(agent, question, limit):
        return None


@wrong("smallest", caught_by="smallest_for_few_rounds", mistake="one_step_short")
def counts_the_steps():
    def smallest_limit(rounds):
        return 2 * rounds + 1


equivalent(
    "The query shows only in the part of the text that is free.",
    "deep_search: query -> query.strip()",
    "deep_search: query -> query.lower()",
    "deep_search: query -> query[:100]",
    "deep_search: query keeps its first value",
)
