import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain.agents import create_agent
from langchain.agents.middleware import (
    HumanInTheLoopMiddleware,
    SummarizationMiddleware,
    ToolCallLimitMiddleware,
)
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.errors import GraphRecursionError
from langgraph.types import Command
from support.sample_tools import TOOLS, calculator, calls_in, get_weather, pay, run, tool_like

from looplab import FakeModel


@pytest.mark.parametrize(
    ("question", "calls"),
    [
        ("Is it raining in Rio de Janeiro?", "get_weather(Rio de Janeiro)"),
        ("Tokyo weather", "get_weather(Tokyo)"),
        ("what's the weather like in san francisco today", "get_weather(San Francisco)"),
        ("Compare the weather in Oslo and St. Louis", "get_weather(Oslo) + get_weather(St. Louis)"),
        ("Hi! I'm Ana. What's the weather in Quito?", "get_weather(Quito)"),
        ("I live in Quito. What's the weather?", "get_weather(Quito)"),
        ("What is the weather in Lima? Answer in Spanish.", "get_weather(Lima)"),
        ("¿Cómo está el clima en Ciudad de México?", "get_weather(Ciudad de México)"),
        ("¿Qué tiempo hace en la ciudad de Lima?", "get_weather(Lima)"),
        (unicodedata.normalize("NFD", "¿Qué tiempo hace en Bogotá?"), "get_weather(Bogotá)"),
        (
            "¿Qué tiempo hace en las capitales de México y Noruega?",
            "search(capital de México) + search(capital de Noruega) → get_weather(Mexico City)",
        ),
        (
            "What is the weather in the capital of Mexico and in Oslo?",
            "search(capital of Mexico) + get_weather(Oslo) → get_weather(Mexico City)",
        ),
        ("cual es la poblacion de japon", "search(población de Japón)"),
        ("What is (12 + 8) * 3?", "calculator((12 + 8) * 3)"),
        ("What is 1,250 times 3.125?", "calculator(1250 * 3.125)"),
        ("¿Cuánto es 2,5 por 1.000?", "calculator(2.5 * 1000)"),
        ("¿Cuánto es el 15 % de 80?", "calculator(15 / 100 * 80)"),
        ("What is two to the power of ten?", "calculator(2 ** 10)"),
        ("What is 10-4?", "calculator(10-4)"),
        ("What is the square root of 144?", "calculator(144 ** 0.5)"),
        (
            "Calcula 25 por 4 y divide el resultado entre 5",
            "calculator(25 * 4) → calculator(100 / 5)",
        ),
        (
            "What is Japan's population plus Spain's population?",
            "search(population of Japan) + search(population of Spain)"
            " → calculator(125000000 + 47000000)",
        ),
        (
            "Who created Python, and what is the weather in Amsterdam?",
            "search(Who created Python) + get_weather(Amsterdam)",
        ),
        (
            "Search for the year of Python and multiply it by 2",
            "search(the year of Python) → calculator(1991 * 2)",
        ),
        (
            "What is Mexico's population and GDP? And the weather in Cancún?",
            "search(population of Mexico) + search(GDP of Mexico) + get_weather(Cancún)",
        ),
        ("Don't pay 40 euros to Ana", "none"),
        ("Send 40 euros to Ana", "pay(Ana, 40)"),
        ("Should I take an umbrella in London?", "get_weather(London)"),
        ("Hello, can you tell me who created Python?", "search(who created Python)"),
        ("What is the total of 3, 4 and 5?", "calculator(3 + 4 + 5)"),
        (
            "How many more people live in Japan than in Spain?",
            "search(population of Japan) + search(population of Spain)"
            " → calculator(125000000 - 47000000)",
        ),
        ("Weather in Paris, France and Austin, TX", "get_weather(Paris) + get_weather(Austin, TX)"),
        ("¿Qué tiempo hace en Lima (Perú)?", "get_weather(Lima)"),
        ("Weather in Lima, Singapore", "get_weather(Lima) + get_weather(Singapore)"),
        ("Weather in Peru, Chile", "get_weather(Peru) + get_weather(Chile)"),
        ("Is Madrid warmer than Oslo?", "get_weather(Madrid) + get_weather(Oslo)"),
        ("¿Está nevando en Oslo?", "get_weather(Oslo)"),
        (
            "What is the weather in Oslo and 10% of the population of Spain?",
            "get_weather(Oslo) + search(population of Spain) → calculator(10 / 100 * 47000000)",
        ),
        (
            "¿Cuál es la mitad de la población de México?",
            "search(población de México) → calculator(129000000 / 2)",
        ),
        (
            "What is the average population of Japan and Spain?",
            "search(population of Japan) + search(population of Spain)"
            " → calculator((125000000 + 47000000) / 2)",
        ),
        (
            "el PIB de México entre su población",
            "search(PIB de México) + search(población de México)"
            " → calculator(1790000000000 / 129000000)",
        ),
        ("What is the average of 3, 4 and 8?", "calculator((3 + 4 + 8) / 3)"),
        ("What is 2.5 million divided by 4?", "calculator(2500000 / 4)"),
        ("What is the difference between 10 and 4?", "calculator(10 - 4)"),
        ("Pay Ana", "none"),
        ("Gracias", "none"),
    ],
)
def test_questions_beyond_the_documented_ones(question, calls):
    assert calls_in(run(question)) == calls


@pytest.mark.parametrize(
    ("tool", "question", "args"),
    [
        (tool_like("forecast", "Sky.", where="string"), "Weather in Oslo?", ["Oslo"]),
        (tool_like("f", "Da el tiempo de un lugar.", x="string"), "clima en oslo", ["Oslo"]),
        (tool_like("lookup", "Look up the weather.", s="string"), "Weather in Oslo?", ["Oslo"]),
        (
            tool_like("census", "How many people live there.", n="string"),
            "Population of Peru",
            ["Peru"],
        ),
        (tool_like("wiki", "Busca datos.", tema="string"), "¿Quién creó C?", ["Quién creó C"]),
        (tool_like("do_math", "Maths.", text="string"), "What is 2 plus 2?", ["2 + 2"]),
        (tool_like("get_time", "Local time.", city="string"), "¿Qué hora es en Tokio?", ["Tokio"]),
        (tool_like("order_status", "Track.", order_id="string"), "Where is order A-17?", ["A-17"]),
        (tool_like("save_note", "Keep.", note="string"), "Remember that I ski", ["I ski"]),
        (
            tool_like("book", "Book a table.", city="string", guests="integer", date="string"),
            "Book a table for two people in Lima tomorrow",
            ["Lima", 2, "tomorrow"],
        ),
        (
            tool_like("send_email", "Send mail.", to="string", body="string"),
            "Send an email to ana@example.com saying hello",
            ["ana@example.com", "hello"],
        ),
    ],
)
def test_tools_under_other_names(tool, question, args):
    (call,) = FakeModel().bind_tools([pay, tool]).invoke(question).tool_calls
    assert (call["name"], list(call["args"].values())) == (tool.name, args)


def test_two_number_tools_follow_precedence():
    add = tool_like("add", "Add.", lambda a, b: a + b, a="number", b="number")
    times = tool_like(
        "times", "Multiplica dos números.", lambda x, y: x * y, x="number", y="number"
    )
    messages = run("What is 2 + 3 * 4?", [add, times])
    assert calls_in(messages) == "times(3, 4) → add(2, 12)"
    assert messages[-1].text.endswith("= 14.")


def test_total_is_a_sum_only_of_several_places():
    tools = [tool_like("poblacion", "Da la población.", pais="string"), calculator]
    assert calls_in(run("población total de Perú", tools)) == "poblacion(Perú)"
    assert calls_in(run("población total de Perú y Chile", tools)).endswith("calculator(47 + 47)")


def test_a_vague_tool_is_ignored():
    messages = run("What is the weather in Lima?", [tool_like("tool1", "Does stuff.", x="string")])
    assert len(messages) == 2
    assert "no tool" in messages[-1].text


@pytest.mark.parametrize("result", ["PARTIAL: 1 of 9", "PARCIAL", "No luck. Try again."])
def test_an_unfinished_result_is_a_runaway(result):
    with pytest.raises(GraphRecursionError):
        run("Research agents", [tool_like("deep_search", "Search.", result, query="string")])


def test_a_call_limit_ends_a_runaway():
    tool = tool_like("deep_search", "Search.", "PARTIAL", query="string")
    messages = run("Research agents", [tool], middleware=[ToolCallLimitMiddleware(run_limit=2)])
    assert "limit" in messages[-1].text


@pytest.mark.parametrize(
    ("result", "said"),
    [
        ("Error: 503, try again", "failed: Error: 503"),
        (None, "returned nothing"),
        ("No idea", "could not read one figure"),
    ],
)
def test_a_bad_result_is_reported_and_not_built_on(result, said):
    tool = tool_like("get_population", "Count.", result, country="string")
    messages = run("What is the population of Peru times 2?", [tool, calculator])
    assert calls_in(messages) == "get_population(Peru)"
    assert said in messages[-1].text


@pytest.mark.parametrize(
    ("first", "second", "calls"),
    [
        ("Weather in Oslo?", "and in Lima?", "get_weather(Lima)"),
        ("¿Qué tiempo hace en Oslo?", "¿Y en Lima?", "get_weather(Lima)"),
        ("I live in Quito", "What is the weather there?", "get_weather(Quito)"),
        ("What is 3 + 4?", "Multiply that by 2", "calculator(7 * 2)"),
    ],
)
def test_follow_ups(first, second, calls):
    history = run(first)
    assert calls_in(run(second, history=history)[len(history) :]) == calls


def test_the_name_survives_summarisation():
    middleware = [
        SummarizationMiddleware(FakeModel(), trigger=("messages", 4), keep=("messages", 1))
    ]
    messages = []
    for question in ["My name is Ana", "Hello", "Thanks", "Hi", "Bye", "What is my name?"]:
        messages = run(question, history=messages, middleware=middleware)
    assert "summary" in messages[0].text
    assert messages[-1].text == "Your name is Ana."


@pytest.mark.parametrize(
    ("decision", "said"),
    [
        ({"type": "reject"}, "rejected"),
        (
            {
                "type": "edit",
                "edited_action": {"name": "pay", "args": {"recipient": "Ana", "amount": 5}},
            },
            "Paid 5 to Ana",
        ),
    ],
)
def test_a_reviewed_payment_is_not_tried_again(decision, said):
    middleware = [HumanInTheLoopMiddleware({"pay": True})]
    agent = create_agent(FakeModel(), [pay], middleware=middleware, checkpointer=InMemorySaver())
    config = {"configurable": {"thread_id": "1"}}
    agent.invoke({"messages": ["Pay 40 euros to Ana"]}, config)
    state = agent.invoke(Command(resume={"decisions": [decision]}), config)
    assert "__interrupt__" not in state
    assert said in state["messages"][-1].text


def test_parallel_calls_can_be_turned_off():
    model = FakeModel().bind_tools([get_weather], parallel_tool_calls=False)
    assert len(model.invoke("Weather in Oslo and Lima?").tool_calls) == 1


def test_outside_the_family_it_says_what_it_is():
    assert "simulator" in run("Write a poem")[-1].text
    assert "simulador" in run("Escribe un poema")[-1].text


WORDS = "weather capital GDP per head of in and its 's Lima ( ) 3 * - . ? pay search JSON İ 한 my"


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4)).map(" ".join))
def test_any_text_gets_the_same_reply_twice(question):
    model = FakeModel().bind_tools(TOOLS)
    first, second = model.invoke(question), model.invoke(question)
    assert first.text or first.tool_calls
    assert (first.text, first.tool_calls) == (second.text, second.tool_calls)


def test_a_follow_up_about_a_city_does_not_ask_for_its_capital():
    history = run("What is the weather in the capital of Mexico?")
    assert calls_in(run("And in Oslo?", history=history)[len(history) :]) == "get_weather(Oslo)"


@pytest.mark.parametrize(
    ("question", "first_round"),
    [
        ("What is the weather in Norway's capital?", "capital(Norway)"),
        ("What is the capital of Norway and its weather?", "capital(Norway)"),
        ("¿Cuál es la capital de Noruega y qué tiempo hace?", "capital(Norway)"),
        ("Weather in Lima and in the capital of Norway?", "get_weather(Lima) + capital(Norway)"),
        ("Weather in Lima and in Norway's capital?", "get_weather(Lima) + capital(Norway)"),
    ],
)
def test_the_weather_of_a_capital_waits_for_its_name(question, first_round):
    capital = tool_like("capital", "Of a country.", "Oslo", country="string")
    assert calls_in(run(question, [get_weather, capital])) == f"{first_round} → get_weather(Oslo)"


def test_a_calculation_that_it_cannot_read_is_admitted():
    _, answer = run("What is the population of Japan if it grows by 5%?")
    assert "did not follow" in answer.text
