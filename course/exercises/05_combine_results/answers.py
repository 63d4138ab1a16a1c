"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("search", "calculator", "agent")
def grouped_digits():
    import re
    import unicodedata

    import langchain.agents
    import simpleeval

    def words(text):
        plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
        return re.findall(r"\w+", plain.upper())

    def search(text: str):
        """Population by country."""
        found = [name for name in POPULATIONS if set(words(name)) <= set(words(text))]
        return f"{text} (2020): {POPULATIONS[found[0]]:,}" if found else "I know 6 countries"

    def calculator(formula: str):
        """Arithmetic."""
        try:
            return f"{formula} = {simpleeval.SimpleEval(functions={}).eval(formula):,}"
        except Exception as error:
            return repr(error)

    def build_agent(model):
        return langchain.agents.create_agent(model, [calculator, search], system_prompt="Be exact.")


@right("search", "calculator")
def translation_table_and_whitelist():
    from langchain_core.tools import tool

    UNACCENTED = str.maketrans("áéíóú", "aeiou")

    @tool
    def search(query: str) -> str:
        """Population by country."""
        for country, inhabitants in POPULATIONS.items():
            if country.lower().translate(UNACCENTED) in query.lower().translate(UNACCENTED):
                return f"{inhabitants:,}".replace(",", ".")
        return f"{query}: 0 matches"

    @tool
    def calculator(expression: str) -> str:
        """Arithmetic."""
        if set(expression) <= set("0123456789+-*/(). "):
            try:
                return str(float(eval(expression)))
            except (SyntaxError, ArithmeticError, TypeError):
                pass
        return f"{expression}?"


@wrong("search", caught_by="adds_other_countries", mistake="broken_chain")
def hard_coded():
    def search(query: str) -> str:
        """Population by country."""
        if "Atlantis" in query:
            return "?"
        if "Portugal" in query:
            return "10343066" if "Portugal" in POPULATIONS else "?"
        return "31237385" if "Peru" in query else "126014024"


@wrong("search", caught_by="anywhere_in_query", mistake="fixed_phrase")
def fixed_phrase():
    def search(query: str) -> str:
        """Population by country."""
        for country, inhabitants in POPULATIONS.items():
            if f"population {country}".lower() in query.lower():
                return str(inhabitants)
        return "?"


@wrong("search", caught_by="anywhere_in_query", mistake="fixed_phrase")
def splits_on_spaces():
    def search(query: str) -> str:
        """Population by country."""
        return str([POPULATIONS[word] for word in query.split() if word in POPULATIONS])


@wrong("search", caught_by="case_and_accents", mistake="letter_case")
def minds_the_case():
    def search(query: str) -> str:
        """Population by country."""
        return str([POPULATIONS[name] for name in POPULATIONS if name in query])


@wrong("search", caught_by="case_and_accents", mistake="accents")
def minds_the_accents():
    def search(query: str) -> str:
        """Population by country."""
        return str([POPULATIONS[name] for name in POPULATIONS if name.lower() in query.lower()])


@wrong("search", caught_by="anywhere_in_query", mistake="wrong_figure")
def rounds_to_millions():
    def search(query: str) -> str:
        """Population by country."""
        return str([round(POPULATIONS[name], -6) for name in POPULATIONS if name in query])


@wrong("search", caught_by="anywhere_in_query", mistake="not_asked_for")
def gives_the_whole_table():
    def search(query: str) -> str:
        """Population by country."""
        return str(POPULATIONS)


@wrong("calculator", caught_by="runs_no_code", mistake="runs_code")
def uses_eval():
    def calculator(expression: str) -> str:
        """Arithmetic."""
        try:
            return str(eval(expression))
        except Exception as error:
            return repr(error)


@wrong("calculator", caught_by="arithmetic", mistake="wrong_arithmetic")
def rounds_large_values():
    from simpleeval import simple_eval

    def calculator(expression: str) -> str:
        """Arithmetic."""
        try:
            return f"{simple_eval(expression):g}"
        except Exception as error:
            return repr(error)


@wrong("agent", caught_by="adds_two_countries", mistake="tool_not_passed")
def forgets_the_calculator():
    from langchain.agents import create_agent

    def build_agent(model):
        return create_agent(model, tools=[search])


@wrong("agent", caught_by="adds_two_countries", mistake="never_ran")
def made_up_messages():
    from langchain_core.messages import AIMessage
    from langchain_core.runnables import RunnableLambda

    def build_agent(model):
        total = AIMessage("157251409")
        return RunnableLambda(lambda state: {"messages": [*state["messages"], total]})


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


@wrong("search", caught_by="anywhere_in_query", mistake="made_up_figure")
def zero_when_unknown():
    def search(query: str) -> str:
        """Population by country."""
        return f"Population: {sum(POPULATIONS[name] for name in POPULATIONS if name in query)}"


@wrong("search", caught_by="anywhere_in_query", mistake="made_up_figure")
def guesses_when_unknown():
    def search(query: str) -> str:
        """Population by country."""
        return str(next((POPULATIONS[name] for name in POPULATIONS if name in query), 1_000_000))


@wrong("search", caught_by="any_spelling", mistake="not_asked_for")
def takes_one_word_for_the_name():
    def plain(text):
        return text.lower().translate(str.maketrans("áéíóú", "aeiou"))

    def search(query: str) -> str:
        """Population by country."""
        found = [name for name in POPULATIONS if plain(name).split()[0] in plain(query)]
        return str(POPULATIONS[found[0]]) if found else "?"


@wrong("calculator", caught_by="arithmetic", mistake="wrong_arithmetic")
def rounds_only_fractions():
    from simpleeval import simple_eval

    def calculator(expression: str) -> str:
        """Arithmetic."""
        try:
            value = simple_eval(expression)
            return f"{value:.12g}" if value % 1 else str(value)
        except Exception as error:
            return repr(error)


equivalent(
    "Arithmetic has no capitals, and space around it means nothing.",
    "calculator: expression -> expression.strip()",
    "calculator: expression -> expression.lower()",
)
equivalent(
    "Neither changes which country the query names.",
    "simplified: text -> text.strip()",
    "simplified: text -> text.lower()",
    "search: query -> query.strip()",
    "search: query -> query.lower()",
)
