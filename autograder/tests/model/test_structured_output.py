from enum import Enum
from typing import Literal

import pytest
from langchain.agents import create_agent
from langchain.agents.structured_output import ProviderStrategy, ToolStrategy
from langchain_core.output_parsers import PydanticOutputParser
from langchain_openai import ChatOpenAI
from pydantic import BaseModel, Field, ValidationError
from support.sample_tools import get_weather

import looplab
from looplab import FakeModel
from looplab.model import ProviderError

METHODS = ["function_calling", "json_schema", "json_mode"]
REQUEST = "something outdoors in Lima under 20 dollars"
PROMPT = ("system", "Reply in JSON with the keys city, category, max_price and indoor (boolean).")


class Category(Enum):
    FOOD = "food"
    CULTURE = "culture"
    NATURE = "nature"


class Filters(BaseModel):
    city: str | None = None
    category: Category | None = Field(
        None, description="food: eat; culture: museum, museo; nature: hike"
    )
    max_price: float | None = Field(None, le=500, description="The most it may cost")
    indoor: bool | None = Field(None, description="true: bajo techo; false: al aire libre")


WANTED = Filters(city="Lima", max_price=20, indoor=False)


@pytest.fixture(params=["direct", "endpoint"])
def model(request, workspace):
    looplab.setup()
    return FakeModel() if request.param == "direct" else ChatOpenAI(model="gpt-5.4-mini")


@pytest.mark.parametrize("method", METHODS)
def test_each_method(model, method):
    assert model.with_structured_output(Filters, method=method).invoke([PROMPT, REQUEST]) == WANTED


@pytest.mark.parametrize("strategy", [ToolStrategy, ProviderStrategy])
def test_an_agent_uses_its_tools_and_then_fills_the_schema(model, strategy):
    class Report(BaseModel):
        city: str
        temperature: float
        conditions: str

    agent = create_agent(model, [get_weather], response_format=strategy(Report))
    report = agent.invoke({"messages": ["Weather in Lima?"]})["structured_response"]
    assert report == Report(city="Lima", temperature=22, conditions="sunny, 22°C")


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("algo al aire libre en Lima por menos de 20 dólares", WANTED),
        ("food in lima under $15", Filters(city="Lima", category="food", max_price=15)),
        ("A museum for 3 people", Filters(category="culture")),
        ("Something to eat, not indoors", Filters(category="food", indoor=False)),
        ("Free hiking near Cusco", Filters(city="Cusco", category="nature", max_price=0)),
        ("Algo bajo techo en Ciudad de México", Filters(city="Ciudad de México", indoor=True)),
        ("Anything fun to do for kids?", Filters()),
        ("Surprise me", Filters()),
        ("algo que no cueste más de 20 dólares", Filters(max_price=20)),
        ("something over 20 dollars", Filters()),
        ("Lima", Filters(city="Lima")),
    ],
)
def test_filters(text, wanted):
    assert FakeModel().with_structured_output(Filters).invoke(text) == wanted


def test_other_schemas_are_filled_by_name_and_description():
    class Person(BaseModel):
        name: str
        n: int = Field(description="Age in years")
        home: str = Field(description="The city where they live")
        email: str | None
        hobbies: list[str]
        languages: list[Literal["Python", "Go", "Rust"]]

    text = (
        "Ana Ruiz, 31 years old, lives in Quito and likes chess and running. She uses Go and Rust."
    )
    assert FakeModel().with_structured_output(Person).invoke(text).model_dump() == {
        "name": "Ana Ruiz",
        "n": 31,
        "home": "Quito",
        "email": None,
        "hobbies": ["chess", "running"],
        "languages": ["Go", "Rust"],
    }


class Address(BaseModel):
    city: str


class Contact(BaseModel):
    name: str
    age: int | None = None
    email: str | None = None


class Resident(Contact):
    address: Address
    parent: "Resident | None" = None


class Team(BaseModel):
    members: list[Contact]


@pytest.mark.parametrize("method", METHODS[:2])
def test_nested_schemas(model, method):
    text = "Extract the contact: John Doe, john@example.com, lives in Quito"
    resident = model.with_structured_output(Resident, method=method).invoke(text)
    assert resident == Resident(
        name="John Doe", email="john@example.com", address={"city": "Quito"}
    )
    team = model.with_structured_output(Team, method=method).invoke("Ana is 31 and Luis is 25")
    assert team.members == [Contact(name="Ana", age=31), Contact(name="Luis", age=25)]


@pytest.mark.parametrize(
    "asked", ["Answer in JSON with `name` and `age` keys.", "Responde en JSON con name y age."]
)
def test_json_mode_gives_the_keys_asked_for(asked):
    parse = FakeModel().with_structured_output(None, method="json_mode")
    assert parse.invoke([("system", asked), "Ana is 31"]) == {"name": "Ana", "age": 31}


@pytest.mark.parametrize("method", ["function_calling", "json_mode"])
def test_include_raw_holds_the_validation_error(model, method):
    parse = model.with_structured_output(Filters, method=method, include_raw=True)
    outcome = parse.invoke([PROMPT, "under 900 dollars"])
    assert outcome["parsed"] is None
    assert "less than or equal to 500" in str(outcome["parsing_error"])


@pytest.mark.parametrize("options", [{}, {"method": "json_schema"}])
def test_the_default_method_raises_in_spite_of_include_raw(model, options):
    parse = model.with_structured_output(Filters, include_raw=True, **options)
    assert parse.invoke(REQUEST)["parsed"] == WANTED
    with pytest.raises(ValidationError):
        parse.invoke("under 900 dollars")


@pytest.mark.parametrize("script", [None, [{"data": {}}]])
def test_json_mode_needs_the_word(script):
    with pytest.raises(ProviderError, match="the word 'json'"):
        FakeModel(script).with_structured_output(Filters, method="json_mode").invoke(REQUEST)


def test_an_agent_corrects_a_value_that_was_refused():
    with pytest.raises(ValidationError):
        FakeModel().with_structured_output(Filters).invoke("under 900 dollars")
    agent = create_agent(FakeModel(), response_format=ToolStrategy(Filters))
    state = agent.invoke({"messages": ["under 900 dollars"]}, {"recursion_limit": 9})
    assert state["structured_response"].max_price == 500


def test_a_parser_s_format_instructions_are_followed():
    parser = PydanticOutputParser(pydantic_object=Filters)
    assert (FakeModel() | parser).invoke(f"{REQUEST}\n{parser.get_format_instructions()}") == WANTED


@pytest.mark.parametrize("method", METHODS)
def test_scripted_data(method):
    model = FakeModel([{"data": {"city": "Oslo"}}])
    assert model.with_structured_output(Filters, method=method).invoke("JSON?").city == "Oslo"
    assert (model.requests[0].schema is None) == (method == "json_mode")
