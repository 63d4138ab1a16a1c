"""Which words are a value, which may be passed over, and which stop a call."""

import re

import pytest
from support.sample_tools import calculator, calls_in, get_weather, pay, tool_like

from looplab import FakeModel
from looplab.model.language.lexicon import LEXICONS
from looplab.model.language.words import words_in

TOOLS = [
    get_weather,
    calculator,
    pay,
    tool_like("check_order", "Check the status of an order.", order_id="string"),
    tool_like("get_calories", "Get the calories in a food.", food="string"),
    tool_like("find_recipe", "Find a recipe that uses an ingredient.", ingredient="string"),
    tool_like("get_author", "Find who wrote a book.", title="string"),
    tool_like("play_song", "Play a song.", title="string"),
    tool_like("send_text", "Send a text message to a contact.", contact="string", text="string"),
    tool_like("add_task", "Add a task to the list.", task="string"),
    tool_like("set_volume", "Set the speaker volume.", level="integer"),
    tool_like("encender_luz", "Enciende la luz de una habitación.", habitacion="string"),
    tool_like("get_tip", "Work out the tip for a bill.", bill="number", percent="number"),
    tool_like("get_distance", "Get the distance.", city_a="string", city_b="string"),
    tool_like("generate_password", "Generate a password."),
    tool_like("archive_invoice", "Archives invoices.", invoice_id="string"),
]
MODEL = FakeModel().bind_tools(TOOLS)


@pytest.mark.parametrize(
    ("question", "calls"),
    [
        ("Hmm, what is the weather in Lima?", "get_weather(Lima)"),
        ("Planning a trip to Madrid. Is it hot?", "get_weather(Madrid)"),
        ("clima en quito", "get_weather(Quito)"),
        ("Transfiérele 19,90 a Juan Pérez", "pay(Juan Pérez, 19.9)"),
        ("Pay Sam 20 for the pizza", "pay(Sam, 20)"),
        ("I'm still waiting for order 808", "check_order(808)"),
        ("¿Cuántas calorías tiene una manzana verde?", "get_calories(manzana verde)"),
        ("calories in rice vs pizza", "get_calories(rice) + get_calories(pizza)"),
        ("¿Quién escribió Cien años de soledad?", "get_author(Cien años de soledad)"),
        ("can you put on hey jude", "play_song(hey jude)"),
        ("Mándale un mensaje a Pedro que diga: ya voy", "send_text(Pedro, ya voy)"),
        ("New task: finish the report", "add_task(finish the report)"),
        ("sube el volumen al cincuenta", "set_volume(50)"),
        ("turn on the light in the living room", "encender_luz(living room)"),
        ("Dinner came to $46.80, what is a 20% tip?", "get_tip(46.8, 20)"),
        ("Distance from Rosario to Mendoza", "get_distance(Rosario, Mendoza)"),
        ("What is 20% off 80?", "calculator(80 * (1 - 20 / 100))"),
        ("Archive invoice F-17", "archive_invoice(F-17)"),
    ],
)
def test_it_is_read(question, calls):
    assert calls_in([MODEL.invoke(question)]) == calls


@pytest.mark.parametrize(
    "question",
    [
        # A correction, or a value that was only mentioned.
        "Weather in Lima, I mean Quito",
        "Check order 44, actually 45",
        "Ana lent me 50, pay her half",
        "My friend Ana is visiting. What's the weather?",
        "I ordered 2 shirts, where is my order?",
        "My order from 2026, where is it?",
        "I'm going to bed: lock the door and set the volume to 0",
        # Unknown words that may be no value, or only a part of one.
        "Are calories fattening?",
        "Do you believe in calories?",
        "calories in rice, mate",
        "Find a recipe with chicken and rice",
        "Who wrote Pride and Prejudice?",
        "Pay 20 to Ana for lunch and 10 for coffee",
        "Add buy milk to my list for tomorrow",
        # Another request than the tool serves.
        "Turn the volume down 10",
        "Message Olivia",
        "apaga la luz de la cocina",
        "Can I return order 55?",
        "What is a password?",
        "Is my password safe?",
        "Is invoice F-17 archived?",
    ],
)
def test_it_is_refused(question):
    reply = MODEL.invoke(question)
    assert not reply.tool_calls
    assert "simula" in reply.text


def test_every_listed_idiom_can_be_met():
    for language, lexicon in LEXICONS.items():
        for idiom in (key for key in lexicon if "_" in key):
            text = re.sub("_(?=')", "", idiom).replace("_", " ")
            assert [word.key for word in words_in(text, language)] == [idiom]
