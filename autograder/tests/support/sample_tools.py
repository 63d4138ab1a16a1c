"""Tools and helpers for the tests of the fake model."""

from langchain.agents import create_agent
from langchain.tools import tool
from langchain_core.tools import StructuredTool
from simpleeval import simple_eval

from looplab import FakeModel
from looplab.text import fold

FACTS = {
    "japan": "Japan has 125 million inhabitants.",
    "spain": "Spain had 47,000,000 inhabitants in 2021.",
    "mexico": "Mexico has 129 million inhabitants and a GDP of 1.79 trillion dollars. "
    "Its capital is Mexico City.",
    "python": "Python appeared in 1991.",
}


@tool
def search(query: str) -> str:
    """Search for facts."""
    return next((fact for key, fact in FACTS.items() if key in fold(query)), "Nothing found.")


@tool
def calculator(expression: str) -> str:
    """Evaluate an arithmetic expression."""
    return str(simple_eval(expression))


@tool
def get_weather(city: str) -> str:
    """Get the current weather in a city."""
    return "sunny, 22°C"


@tool
def pay(recipient: str, amount: float) -> str:
    """Transfer money to someone."""
    return f"Paid {amount:g} to {recipient}."


TOOLS = [search, calculator, get_weather, pay]


def run(question, tools=TOOLS, model=None, history=(), **options):
    agent = create_agent(model or FakeModel(), tools, **options)
    return agent.invoke({"messages": [*history, question]}, {"recursion_limit": 20})["messages"]


def calls_in(messages):
    """The calls of a run as docs/fake-model.md writes them."""
    rounds = [
        " + ".join(f"{c['name']}({', '.join(map(str, c['args'].values()))})" for c in m.tool_calls)
        for m in messages
        if m.type == "ai" and m.tool_calls
    ]
    return " → ".join(rounds) or "none"


def tool_like(name, description, result="47", /, **types):
    """A tool whose parameters are all required. Each has a type's name, or a schema."""
    properties = {key: {"type": one} if isinstance(one, str) else one for key, one in types.items()}
    return StructuredTool(
        name=name,
        description=description,
        args_schema={"type": "object", "properties": properties, "required": list(types)},
        func=result if callable(result) else lambda **_: result,
    )
