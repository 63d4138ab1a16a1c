"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("tool", "agent")
def plain_function():
    import langchain.agents

    def get_population(name: str):
        """How many people live in a country."""
        try:
            return f"{POPULATION_MILLIONS[name] * 1_000_000:,}"
        except KeyError:
            return f"{name.upper()}?"

    def build_agent(model):
        return langchain.agents.create_agent(model, [get_population], system_prompt="Be brief.")


@right("tool", "final")
def warns_and_streams():
    import logging
    import warnings

    from langchain_core.messages import HumanMessage
    from langchain_core.tools import tool

    logging.basicConfig()

    @tool(description="Población de un país")
    def get_population(country: str) -> str:
        warnings.warn("rounded", stacklevel=1)
        logging.warning("asked for %s", country)
        millions = POPULATION_MILLIONS.get(country)
        return f"{millions},0 millones" if millions is not None else f"No conozco {country}"

    def final_answer(agent, question):
        *_, state = agent.stream({"messages": [HumanMessage(question)]}, stream_mode="values")
        return state["messages"][-1].content


@wrong("tool", "final", caught_by="every_country", mistake="wrong_figure")
def hard_coded():
    from langchain.tools import tool

    @tool
    def get_population(country: str) -> str:
        """Look up the population of a country."""
        return {"Spain": "47", "Portugal": "10"}.get(country, "Atlantis")

    def final_answer(agent, question):
        agent.invoke({"messages": question})
        return "The capital is Lima."


@wrong("tool", caught_by="known_country", mistake="missing_name")
def misspelt_name():
    from langchain.tools import tool

    @tool
    def get_populaton(country: str) -> str:
        """Look up the population of a country."""
        return f"{country}: {POPULATION_MILLIONS.get(country)}"


@wrong("tool", caught_by="agent_uses_tool", mistake="no_docstring")
def no_docstring():
    from langchain.tools import tool

    @tool
    def get_population(country: str) -> str:
        return f"{country}: {POPULATION_MILLIONS.get(country)}"


@wrong("tool", caught_by="agent_uses_tool", mistake="tool_returns_nothing")
def prints_its_result():
    from langchain.tools import tool

    @tool
    def get_population(country: str) -> str:
        """Look up the population of a country."""
        print(country, POPULATION_MILLIONS.get(country))


@wrong("tool", caught_by="unknown_country", mistake="tool_raised")
def raises_on_unknown():
    from langchain.tools import tool

    @tool
    def get_population(country: str) -> str:
        """Look up the population of a country."""
        return str(POPULATION_MILLIONS[country])


@wrong("tool", caught_by="agent_uses_tool", mistake="async_tool")
def async_tool():
    from langchain.tools import tool

    @tool
    async def get_population(country: str) -> str:
        """Look up the population of a country."""
        return f"{country}: {POPULATION_MILLIONS.get(country)}"


@wrong("tool", caught_by="known_country", mistake="tool_shadowed")
def shadows_the_decorator():
    from langchain.tools import tool

    tool = tool(len)

    @tool
    def get_population(country: str) -> str:
        """Look up the population of a country."""
        return f"{country}: {POPULATION_MILLIONS.get(country)}"


@wrong("agent", caught_by="agent_uses_tool", mistake="tool_called_directly")
def calls_the_tool():
    from langchain.agents import create_agent

    def build_agent(model):
        return create_agent(model, tools=[get_population("Spain")])


@wrong("agent", caught_by="agent_uses_tool", mistake="tool_not_passed")
def forgets_the_tool():
    from langchain.agents import create_agent

    def build_agent(model):
        return create_agent(model)


@wrong("agent", caught_by="agent_uses_tool", mistake="model_ignored")
def names_a_provider():
    from langchain.agents import create_agent

    def build_agent(model):
        return create_agent("openai:gpt-4.1-mini", tools=[get_population])


@wrong("agent", caught_by="agent_uses_tool", mistake="prompt_keyword")
def prompt_keyword():
    from langchain.agents import create_agent

    def build_agent(model):
        return create_agent(model, tools=[get_population], prompt="Be brief.")


@wrong("agent", caught_by="agent_uses_tool", mistake="legacy_agent")
def agent_executor():
    from langchain.agents import AgentExecutor

    def build_agent(model):
        return AgentExecutor(agent=model, tools=[get_population])


@wrong("agent", caught_by="agent_uses_tool", mistake="tools_not_a_list")
def tool_node_as_tools():
    from langchain.agents import create_agent
    from langgraph.prebuilt import ToolNode

    def build_agent(model):
        return create_agent(model, tools=ToolNode([get_population]))


@wrong("final", caught_by="answer_is_text", mistake="input_not_a_dict")
def string_as_input():
    def final_answer(agent, question):
        return agent.invoke(question)["messages"][-1].text


@wrong("final", caught_by="answer_is_text", mistake="no_question")
def input_key():
    def final_answer(agent, question):
        return agent.invoke({"input": question})["messages"][-1].text


@wrong("final", caught_by="answer_is_text", mistake="never_ran")
def made_up_answer():
    def final_answer(agent, question):
        return "The capital is Lima."


@wrong("final", caught_by="answer_after_any_rounds", mistake="not_the_answer")
def fixed_position():
    def final_answer(agent, question):
        return agent.invoke({"messages": question})["messages"][3].text


@wrong("final", caught_by="answer_after_any_rounds", mistake="not_the_answer")
def first_ai_text():
    def final_answer(agent, question):
        messages = agent.invoke({"messages": question})["messages"]
        return next(m.text for m in messages if m.type == "ai" and m.text)


@wrong("tool", caught_by="unknown_country", mistake="other_figure")
def suggests_another_figure():
    def get_population(country: str) -> str:
        """Look up the population of a country."""
        return str(POPULATION_MILLIONS.get(country, f"{country}? Try Spain (47)"))


@wrong("agent", caught_by="agent_uses_tool", mistake="returns_nothing")
def forgets_to_return():
    from langchain.agents import create_agent

    def build_agent(model):
        create_agent(model, tools=[get_population])


@right("tool")
def with_an_exponent():
    def get_population(country: str) -> str:
        """Look up the population of a country."""
        millions = POPULATION_MILLIONS.get(country)
        return f"{millions * 1e6:.2e}" if millions is not None else f"{country}?"


@wrong("tool", caught_by="known_country", mistake="new_row")
def copies_the_table():
    def get_population(country: str) -> str:
        """Look up the population of a country."""
        table = {"Japan": 125, "Mexico": 129, "Spain": 47, "Argentina": 46, "Colombia": 52}
        return f"{country}: {table.get(country, '?')}"


@wrong("tool", caught_by="any_unknown_country", mistake="other_figure")
def takes_part_of_a_name():
    def get_population(country: str) -> str:
        """Look up the population of a country."""
        found = [name for name in POPULATION_MILLIONS if name in country]
        return str(POPULATION_MILLIONS[max(found, key=len)]) if found else f"{country}?"


@wrong("final", caught_by="answer_is_text", mistake="message_for_text")
def returns_the_message():
    def final_answer(agent, question):
        return agent.invoke({"messages": question})["messages"][-1]


@wrong("final", caught_by="answer_is_text", mistake="limit_of_its_own")
def allows_few_rounds():
    def final_answer(agent, question):
        return agent.invoke({"messages": question}, {"recursion_limit": 25})["messages"][-1].text


@right("tool")
def joins_with_a_hyphen():
    def get_population(country: str) -> str:
        """Look up the population of a country."""
        return f"{country}-{POPULATION_MILLIONS.get(country, '?')}"


@wrong("tool", caught_by="any_unknown_country", mistake="other_figure")
def zero_when_unknown():
    def get_population(country: str) -> str:
        """Look up the population of a country."""
        return f"{country}: {POPULATION_MILLIONS.get(country, 0)}"


@wrong("tool", caught_by="every_country", mistake="new_row")
def remembers_its_answers():
    answers = {}

    def get_population(country: str) -> str:
        """Look up the population of a country."""
        return answers.setdefault(country, f"{country}: {POPULATION_MILLIONS.get(country, '?')}")


@wrong("final", caught_by="answer_after_any_rounds", mistake="earlier_messages")
def keeps_earlier_questions():
    asked = []

    def final_answer(agent, question):
        asked.append(question)
        return agent.invoke({"messages": asked})["messages"][-1].text


equivalent("The statement leaves stray spaces open.", "get_population: country -> country.strip()")
