"""The simulator is right, or says that it did not follow."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langgraph.errors import GraphRecursionError
from support.sample_tools import TOOLS, calculator, calls_in, get_weather, run, tool_like

from looplab import FakeModel, i18n
from looplab.text import fold

OWN = [
    *TOOLS[1:],
    tool_like("get_stock_price", "Get the current price of a stock.", ticker="string"),
    tool_like("read_file", "Read a text file.", path="string"),
    tool_like("cancel_order", "Cancel an order.", order_id="string"),
    tool_like("archive_invoice", "Archive an invoice.", invoice_id="string"),
    tool_like("add_todo", "Add a task to the todo list.", task="string"),
    tool_like("set_timer", "Set a timer.", minutes="integer"),
    tool_like("km_to_miles", "Convert kilometres to miles.", value="number"),
]


@pytest.mark.parametrize(
    ("question", "calls"),
    [
        ("Stock price of AAPL and MSFT?", "get_stock_price(AAPL) + get_stock_price(MSFT)"),
        ("paga 40 euros a ana y 15 a luis", "pay(Ana, 40) + pay(Luis, 15)"),
        ("Paga 40 a Ana, 15 a Luis y 20 a Eva", "pay(Ana, 40) + pay(Luis, 15) + pay(Eva, 20)"),
        ("pay ana 30", "pay(Ana, 30)"),
        ("Weather in Cape Town", "get_weather(Cape Town)"),
        ("Read the file notes.txt", "read_file(notes.txt)"),
        ("Please cancel order #42, thanks", "cancel_order(42)"),
        ("Can you archive invoice F-17?", "archive_invoice(F-17)"),
        ("Add buy milk to my todo list", "add_todo(buy milk)"),
        ('Add "salt and pepper" to my list', "add_todo(salt and pepper)"),
        ("How many miles is 42 km?", "km_to_miles(42)"),
        ("twenty five times four", "calculator(25 * 4)"),
        ("¿Cuánto es veintidos por treinta y cinco?", "calculator(22 * 35)"),
        ("Paga 20 mil pesos a Ana", "pay(Ana, 20000)"),
        ("80 plus 15%", "calculator(80 * (1 + 15 / 100))"),
        ("100 divided by half of 10", "calculator(100 / (10 / 2))"),
        ("Weather in Punta del Este", "get_weather(Punta del Este)"),
        ("weather in punta del este", "get_weather(Punta del Este)"),
        ("Weather in Dar es Salaam", "get_weather(Dar es Salaam)"),
        ("Weather in Washington, D.C.", "get_weather(Washington, D.C.)"),
        ("Weather in Trinidad and Tobago", "get_weather(Trinidad and Tobago)"),
        ("WEATHER IN SALT LAKE CITY", "get_weather(Salt Lake City)"),
        ("clima en ciudad de mexico", "get_weather(Ciudad de Mexico)"),
        ("que tiempo hace en la paz", "get_weather(La Paz)"),
        ("clima en lima ahorita", "get_weather(Lima)"),
    ],
)
def test_it_is_right(question, calls):
    assert calls_in(run(question, OWN)) == calls


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("Don't check the weather in Lima", "Don't"),
        ("How do I cancel order 42?", "How do I"),
        ("Show invoice F-17", "invoice"),
        ("Pay 40 to Ana if it rains", "if"),
        ("Pay 40 to Ana. Actually no.", "no"),
        ("Pay 40 to Ana and Luis", "Luis"),
        ("Pay 40 euros", "`recipient`"),
        ("What is the stock price of Apple?", "`ticker`"),
        ("Set a timer for 2 hours", "`minutes`"),
        ("Convert 10 miles to km", "`value`"),
        ("What was the weather in Lima yesterday?", "yesterday"),
        ("What is the weather in Lima in January?", "January"),
        ("What is the weather in my hometown?", "`city`"),
    ],
)
def test_it_names_what_it_did_not_read(question, named):
    _, answer = run(question, OWN)
    assert "I am a simulator" in answer.text
    assert named in answer.text


def test_an_end_that_it_never_reached_is_not_ignored():
    for filler in ["and 1 + 1 " * 30, " " * 4000]:
        assert calls_in(run(f"Pay 40 to Ana {filler}, or rather do not.")) == "none"


def test_only_a_look_up_passes_over_idle_words_and_it_says_so():
    check = tool_like("check_order", "Check the status of an order.", order_id="string")
    messages = run("What is happening with my order 42?", [check])
    assert calls_in(messages) == "check_order(42)"
    assert "passed over “happening”" in messages[-1].text
    for question in ["What is the refund policy for order 42?", "Can you scrap order 42?"]:
        assert calls_in(run(question, [check])) == "none"
    assert calls_in(run("Cancel order 42 partially", OWN)) == "none"


@pytest.mark.parametrize(
    ("question", "calls"),
    [
        ("What's the 5-day forecast for Portland?", "get_forecast(Portland, 5)"),
        ("¿A qué hora cierra la tienda?", "none"),
        ("Pon La camisa negra de Juanes", "none"),
    ],
)
def test_a_value_is_not_made_of_other_parts_of_the_request(question, calls):
    tools = [
        tool_like("get_forecast", "Get the weather forecast.", city="string", days="integer"),
        tool_like("obtener_precio", "Da el precio de un producto de la tienda.", producto="string"),
        tool_like("play_song", "Play a song.", title="string", artist="string"),
    ]
    assert calls_in(run(question, tools)) == calls


def test_a_question_about_the_model_is_not_searched_for():
    assert calls_in(run("What tools do you have?", TOOLS)) == "none"


@pytest.mark.parametrize("question", ["Greet Ana", "Saluda a Ana", "Say hello to Ana"])
def test_small_talk_gives_way_to_a_tool(question):
    greet = tool_like("greet", "Greet a person by name.", name="string")
    assert calls_in(run(question, [greet])) == "greet(Ana)"


@pytest.mark.parametrize(
    ("name", "description", "question"),
    [
        ("open_door", "Open a door.", "Is door B2 open?"),
        ("cancel_order", "Find an order and cancel it.", "Where is order B2?"),
        ("update_order", "Update an order.", "Any update on order B2?"),
        ("return_item", "Return an item to the shop.", "What is item B2?"),
        ("refund", "Give a customer money back for an order.", "Where is the refund for order B2?"),
    ],
)
def test_a_question_never_sets_off_an_action(name, description, question):
    assert calls_in(run(question, [tool_like(name, description, id="string")])) == "none"


def test_a_question_does_not_repeat_an_action():
    history = run("Cancel order 42", OWN)
    assert calls_in(run("What about 43?", OWN, history=history)[len(history) :]) == "none"


def test_an_instruction_is_no_place():
    messages = run("What is the weather?", system_prompt="Answer in upper case.")
    assert calls_in(messages) == "none"


@pytest.mark.parametrize(
    ("said", "question", "answer"),
    [
        (["Me llamo Ana"], "¿Te acuerdas de mi nombre?", "Te llamas Ana."),
        (["Me llamo Ana", "Mi hijo se llama Pedro"], "¿Cómo me llamo?", "Te llamas Ana."),
        (["Mi hijo se llama Pedro"], "¿Cómo se llama mi hijo?", "«Mi hijo se llama Pedro»"),
        ([], "Saluda a Ana", "¡Hola, Ana!"),
        ([], "Págale 40 euros a Ana", "Este es el resultado."),
    ],
)
def test_memory_and_language(said, question, answer):
    history = []
    for text in said:
        history = run(text, history=history)
    assert answer in run(question, history=history)[-1].text


@pytest.mark.parametrize(("edition", "opening"), [("en", "Here is"), ("es", "Esto es")])
def test_an_unclear_language_is_the_editions(monkeypatch, edition, opening):
    monkeypatch.setattr(i18n, "_edition", edition)
    assert run("2 + 2")[-1].text.startswith(opening)


def searching(result):
    return [tool_like("search", "Search.", result, query="string"), calculator, get_weather]


def test_a_notice_asks_for_more_and_a_document_does_not():
    with pytest.raises(GraphRecursionError):
        run("Busca volcanes", searching("Hay pocos datos, necesitas buscar más información."))
    for document in ["If the payment fails, try again.", "Try again and again is a song of 1999."]:
        assert calls_in(run("Search for help", searching(document))) == "search(help)"


@pytest.mark.parametrize(
    ("result", "last"),
    [
        ("Spain (2024): 47", "calculator(47 * 2)"),
        ("GDP: 1.6 trillion. Population: 47 million.", "calculator(47000000 * 2)"),
        ("Between 46 and 48 million", "search(population of Spain)"),
        ("No figure for 2024", "search(population of Spain)"),
    ],
)
def test_a_figure_is_taken_only_when_it_is_the_one(result, last):
    messages = run("What is the population of Spain times 2?", searching(result))
    assert calls_in(messages).endswith(last)
    assert ("simulator" in messages[-1].text) == last.startswith("search")


def test_one_result_that_echoes_the_query_and_holds_everything():
    facts = (
        "México tiene 129 millones de habitantes, PIB de 1.3 billones. Capital: Ciudad de México"
    )
    tools = searching(lambda query: f"Resultados para '{query}': {facts}")
    messages = run("Dime el PIB per cápita de México y el tiempo en su capital", tools)
    assert calls_in(messages).endswith(
        "→ get_weather(Ciudad de México) + calculator(1300000000000 / 129000000)"
    )


seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)
NAME = st.sampled_from(["Ana", "luis", "Eva Ruiz", "Quito", "la paz", "San José", "Zorblax"])
NUMBER = st.integers(2, 999).map(str)
CODE = st.from_regex(r"[B-D]{3}[XZ]", fullmatch=True)
FORMS = [
    ("What is the weather in {}", NAME),
    ("¿Qué tiempo hace en {}", NAME),
    ("Pay 40 euros to {}", NAME),
    ("Paga a Marta {}", NUMBER),
    ("Cancel order {}", NUMBER),
    ("Show me the stock price of {}", CODE),
    ("Read the file {}", NUMBER.map("notes/{}.txt".format)),
    ("Set a timer for {}", NUMBER.map("{} minutes".format)),
    ("Calculate 12 * {}", NUMBER),
]


@st.composite
def requests(draw):
    """A request that ends in a value, and another value that could stand there."""
    form, values = draw(st.sampled_from(FORMS))
    first, second = draw(st.lists(values, min_size=2, max_size=2, unique=True))
    return form.format(first), second


def first_calls(question, tools=OWN):
    calls = FakeModel().bind_tools(tools).invoke(question).tool_calls
    return [(call["name"], call["args"]) for call in calls]


@seeded
@given(requests(), st.sampled_from(["not", "don't", "never", "no", "nunca", "except"]), st.data())
def test_a_negation_changes_the_calls(request, negation, data):
    words = request[0].split()
    words.insert(data.draw(st.integers(0, len(words))), negation)
    assert first_calls(request[0])
    assert first_calls(" ".join(words)) == []


@seeded
@given(requests(), st.sampled_from([" and ", " y ", ", ", " & ", ". Also ", " or ", " "]))
def test_another_item_changes_the_calls(request, joint):
    question, item = request
    assert first_calls(question + joint + item) != first_calls(question)


SOUP = (
    "pay paga to a Ana luis 40 15.5 euros and y cancel order A-17 stock price of AAPL read file "
    'a.txt add list "milk" timer minutes weather in Lima the my please ? , miles km what is'
)


@seeded
@given(requests(), st.lists(st.sampled_from(SOUP.split()), max_size=4), st.data())
def test_no_argument_is_invented(request, extra, data):
    words = request[0].split()
    for word in extra:
        words[(at := data.draw(st.integers(0, len(words)))) : at + data.draw(st.booleans())] = [
            word
        ]
    question = " ".join(words)
    for _, args in first_calls(question, OWN[1:]):
        for value in args.values():
            assert fold(str(value)) in fold(question)


@seeded
@given(st.lists(st.sampled_from(SOUP.split()) | st.text(max_size=4)).map(" ".join))
def test_any_text_gets_a_reply(question):
    reply = FakeModel().bind_tools([*OWN, TOOLS[0]]).invoke(question)
    assert reply.text or reply.tool_calls
