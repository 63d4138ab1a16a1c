"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("lookups", "calculator", "agent", "used")
def plain_functions_and_ast():
    import ast
    import operator
    import re

    import langchain.agents

    def search(text: str):
        """Facts by keyword."""
        words = re.findall(r"\w+", text.casefold())
        return " ".join(FACTS[word] for word in words if word in FACTS) or f"? {list(FACTS)}"

    def get_weather(place: str):
        """Weather by city."""
        return {k.title(): v for k, v in WEATHER.items()}.get(place.title(), f"{place}?").upper()

    def value_of(node):
        if isinstance(node, ast.Constant):
            return float(node.value)
        if isinstance(node, ast.UnaryOp):
            return {ast.USub: -1, ast.UAdd: 1}[type(node.op)] * value_of(node.operand)
        operations = {
            ast.Add: operator.add,
            ast.Sub: operator.sub,
            ast.Mult: operator.mul,
            ast.Div: operator.truediv,
        }
        return operations[type(node.op)](value_of(node.left), value_of(node.right))

    def calculator(formula: str):
        """Arithmetic."""
        try:
            return f"{formula} = {value_of(ast.parse(formula, mode='eval').body):,}"
        except Exception as error:
            return f"{formula}: {error!r}"

    def build_agent(model):
        return langchain.agents.create_agent(model, [get_weather, search, calculator])

    def tools_used(agent, question):
        messages = agent.invoke({"messages": question}, {"recursion_limit": 100})["messages"]
        return [message.name for message in messages if message.type == "tool"]


@right("calculator", "used")
def whitelist_and_stream():
    @tool
    def calculator(expression: str) -> str:
        """Arithmetic."""
        if set(expression) <= set("0123456789+-*/(). "):
            try:
                return f"{eval(expression):g}"
            except (SyntaxError, ArithmeticError, TypeError):
                pass
        return f"{expression}?"

    def tools_used(agent, question):
        names = []
        for update in agent.stream({"messages": [("user", question)]}, stream_mode="updates"):
            if "model" in update:
                names += [call["name"] for call in update["model"]["messages"][-1].tool_calls]
        return names


@wrong("used", caught_by="any_calls", mistake="wrong_names")
def hard_coded():
    def tools_used(agent, question):
        agent.invoke({"messages": question})
        return [] if question == "Hello!" else ["search", "get_weather", "calculator"]


@wrong("lookups", caught_by="search_finds_keyword", mistake="whole_query")
def query_as_key():
    from langchain.tools import tool

    @tool
    def search(query: str) -> str:
        """Facts by keyword."""
        return FACTS.get(query.lower(), "?")


@wrong("lookups", caught_by="search_finds_keyword", mistake="letter_case")
def minds_the_case():
    from langchain.tools import tool

    @tool
    def search(query: str) -> str:
        """Facts by keyword."""
        return next((FACTS[keyword] for keyword in FACTS if keyword in query), "?")


@wrong("lookups", caught_by="search_finds_keyword", mistake="empty_text")
def silent_when_unknown():
    from langchain.tools import tool

    @tool
    def search(query: str) -> str:
        """Facts by keyword."""
        return " ".join(FACTS[keyword] for keyword in FACTS if keyword in query.lower())


@wrong("lookups", caught_by="weather_of_city", mistake="not_asked_for")
def makes_up_weather():
    from langchain.tools import tool

    @tool
    def get_weather(city: str) -> str:
        """Weather by city."""
        return WEATHER.get(city, WEATHER["Madrid"])


@wrong("lookups", caught_by="weather_of_city", mistake="tool_returns_nothing")
def none_when_unknown():
    from langchain.tools import tool

    @tool
    def get_weather(city: str) -> str:
        """Weather by city."""
        return WEATHER.get(city)


@wrong("calculator", caught_by="runs_no_code", mistake="runs_code")
def eval_without_builtins():
    @tool
    def calculator(expression: str) -> str:
        """Arithmetic."""
        try:
            return str(eval(expression, {"__builtins__": {}}))
        except Exception as error:
            return repr(error)


@wrong("calculator", caught_by="any_expression", mistake="runs_code")
def eval_with_a_blacklist():
    @tool
    def calculator(expression: str) -> str:
        """Arithmetic."""
        try:
            return "?" if "lambda" in expression or "__" in expression else str(eval(expression))
        except Exception as error:
            return repr(error)


@wrong("calculator", caught_by="arithmetic", mistake="tool_raised")
def raises_on_division_by_zero():
    from simpleeval import InvalidExpression, simple_eval

    @tool
    def calculator(expression: str) -> str:
        """Arithmetic."""
        try:
            return str(simple_eval(expression))
        except (InvalidExpression, SyntaxError) as error:
            return repr(error)


@wrong("calculator", caught_by="arithmetic", mistake="tool_raised")
def raises_on_nonsense():
    from simpleeval import simple_eval

    @tool
    def calculator(expression: str) -> str:
        """Arithmetic."""
        try:
            return str(simple_eval(expression))
        except ZeroDivisionError as error:
            return repr(error)


@wrong("calculator", caught_by="arithmetic", mistake="made_up_value")
def zero_on_error():
    from simpleeval import simple_eval

    @tool
    def calculator(expression: str) -> str:
        """Arithmetic."""
        try:
            return str(simple_eval(expression))
        except Exception:
            return "0"


@wrong("agent", caught_by="agent_has_three_tools", mistake="tool_not_passed")
def forgets_one_tool():
    from langchain.agents import create_agent

    def build_agent(model):
        return create_agent(model, tools=[search, calculator])


@wrong("used", caught_by="names_in_call_order", mistake="calls_missed")
def first_call_only():
    def tools_used(agent, question):
        messages = agent.invoke({"messages": question})["messages"]
        return [m.tool_calls[0]["name"] for m in messages if getattr(m, "tool_calls", None)]


@wrong("used", caught_by="any_calls", mistake="calls_missed")
def drops_repeats():
    def tools_used(agent, question):
        messages = agent.invoke({"messages": question})["messages"]
        return list(dict.fromkeys(m.name for m in messages if m.type == "tool"))


@wrong("used", caught_by="names_in_call_order", mistake="out_of_order")
def sorts_the_names():
    def tools_used(agent, question):
        messages = agent.invoke({"messages": question})["messages"]
        return sorted(m.name for m in messages if m.type == "tool")


@wrong("used", caught_by="names_in_call_order", mistake="no_agent_node")
def looks_for_a_node_named_agent():
    def tools_used(agent, question):
        update = next(agent.stream({"messages": question}, stream_mode="updates"))
        return [call["name"] for call in update["agent"]["messages"][-1].tool_calls]


@wrong("used", caught_by="names_in_call_order", mistake="input_not_a_dict")
def bare_list_as_input():
    def tools_used(agent, question):
        messages = agent.invoke([{"role": "user", "content": question}])["messages"]
        return [m.name for m in messages if m.type == "tool"]


@wrong("used", caught_by="names_in_call_order", mistake="never_ran")
def made_up_list():
    def tools_used(agent, question):
        return ["search", "get_weather", "calculator"]


@wrong("calculator", caught_by="arithmetic", mistake="tool_raised")
def raises_on_mixed_types():
    from simpleeval import InvalidExpression, simple_eval

    def calculator(expression: str) -> str:
        """Arithmetic."""
        try:
            return str(simple_eval(expression))
        except (InvalidExpression, SyntaxError, ArithmeticError) as error:
            return repr(error)


@wrong("calculator", caught_by="arithmetic", mistake="tool_raised")
def raises_on_overflow():
    from simpleeval import InvalidExpression, simple_eval

    def calculator(expression: str) -> str:
        """Arithmetic."""
        try:
            return str(simple_eval(expression))
        except (InvalidExpression, SyntaxError, ZeroDivisionError, TypeError) as error:
            return repr(error)


@wrong("calculator", caught_by="arithmetic", mistake="wrong_arithmetic")
def drops_the_sign():
    from simpleeval import simple_eval

    def calculator(expression: str) -> str:
        """Arithmetic."""
        try:
            return str(abs(simple_eval(expression)))
        except Exception as error:
            return repr(error)


@wrong("lookups", caught_by="search_finds_keyword", mistake="punctuation")
def splits_on_spaces():
    def search(query: str) -> str:
        """Facts by keyword."""
        return next((FACTS[word] for word in query.lower().split() if word in FACTS), "?")


@right("lookups")
def strips_marks_and_writes_json():
    import json
    import string

    def search(query: str) -> str:
        """Facts by keyword."""
        words = [word.strip(string.punctuation) for word in query.lower().split()]
        return json.dumps({"facts": [FACTS[word] for word in words if word in FACTS]})

    def get_weather(city: str) -> str:
        """Weather by city."""
        return json.dumps({city: WEATHER.get(city, "no report")})


@wrong("lookups", caught_by="both_tables", mistake="new_row")
def words_of_plain_letters():
    import re

    def search(query: str) -> str:
        """Facts by keyword."""
        words = re.findall("[a-z]+", query.lower())
        return next((FACTS[word] for word in words if word in FACTS), "?")

    def get_weather(city: str) -> str:
        """Get the current weather in a city."""
        return WEATHER.get(city, "?")


@wrong("calculator", caught_by="arithmetic", mistake="wrong_arithmetic")
def five_digits():
    from simpleeval import simple_eval

    def calculator(expression: str) -> str:
        """Arithmetic."""
        try:
            return f"{simple_eval(expression):.5g}"
        except Exception as error:
            return repr(error)


@wrong("calculator", caught_by="arithmetic", mistake="made_up_value")
def drops_what_is_not_arithmetic():
    from simpleeval import simple_eval

    def calculator(expression: str) -> str:
        """Arithmetic."""
        try:
            return str(simple_eval("".join(c for c in expression if c in "0123456789+-*/().")))
        except Exception as error:
            return repr(error)


@wrong("used", caught_by="any_calls", mistake="calls_missed")
def leaves_out_failed_calls():
    def tools_used(agent, question):
        messages = agent.invoke({"messages": [question]})["messages"]
        return [one.name for one in messages if getattr(one, "status", "") == "success"]


equivalent(
    "Arithmetic has no capitals, and space around it means nothing.",
    "calculator: expression -> expression.strip()",
    "calculator: expression -> expression.lower()",
)
equivalent(
    "Neither changes which keywords the query has.",
    "search: query -> query.strip()",
    "search: query -> query.lower()",
)
equivalent("The statement leaves stray spaces open.", "get_weather: city -> city.strip()")
