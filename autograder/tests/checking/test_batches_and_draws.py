import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_openai import ChatOpenAI
from pydantic import BaseModel, Field
from support.in_process import run_cell, student_namespace, transport_to

from looplab.checking import Student, expect, mistakes
from looplab.checking.draws import Draw
from looplab.checking.mistakes import Failure
from looplab.model.endpoint import Endpoint
from looplab.model.fake import FakeModel

TOOL = """
TABLE = {"a": "one", "b": "two"}
def find(key: str):
    "Find."
    return TABLE[key]
"""


@pytest.fixture
def notebook():
    with student_namespace() as namespace:
        run_cell(TOOL, namespace)
        transport, requests = transport_to(namespace), []
        yield Student(lambda request: requests.append(request) or transport(request)), requests


def test_a_table_takes_one_exchange_and_fails_at_its_own_row(notebook):
    student, requests = notebook
    cases = [(key, "one", mistakes.WRONG_VALUE) for key in "abz"]
    with pytest.raises(Failure) as raised:
        expect.tool_table(student, "find", cases)
    assert (raised.value.mistake, student.last.asked) == (mistakes.WRONG_VALUE, "find('b')")
    assert len(requests) == 1


def test_an_error_stays_with_its_own_call(notebook):
    runs = notebook[0].attempt_each("find", [("z",), {"key": "a"}])
    assert [(run.value, bool(run.error)) for run in runs] == [(None, True), ("one", False)]


def test_added_rows_are_gone_afterwards_even_if_the_call_raises(notebook):
    student = notebook[0]
    with student.rows_added(TABLE={"a": "new", "c": "three"}):
        assert list(student.use_tool_on("find", "abc")) == ["new", "two", "three"]
        assert student.attempt("find", "z").error
    assert student.get("TABLE") == {"a": "one", "b": "two"}


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.integers())
def test_draws_are_awkward_for_any_secret(seed):
    draw = Draw(random.Random(seed))
    text, name, amount = draw.text(), draw.name(), draw.cents(1, 5)
    assert text not in (text.strip(), text.lower(), text[:300])
    assert not any(letter.isdigit() or letter == "$" for letter in text)
    with pytest.raises(KeyError):
        text.format()
    assert len({name, *draw.lookalikes(name)}) == 6
    assert 1 < amount < 5
    assert round(amount, 1) != amount == round(amount, 2)


class Stay(BaseModel):
    guests: int | None = Field(None, le=8, description="How many people will stay")


@pytest.fixture(scope="module")
def chat_openai():
    return ChatOpenAI(model="gpt-4.1-mini", api_key="none", base_url=Endpoint().url)


@pytest.mark.parametrize("include_raw", [False, True])
@pytest.mark.parametrize("method", [None, "json_schema", "function_calling"])
def test_the_checks_model_treats_a_misfit_as_chat_openai_does(chat_openai, method, include_raw):
    def outcome(model):
        options = {"include_raw": include_raw} | ({"method": method} if method else {})
        try:
            return model.with_structured_output(Stay, **options).invoke("For 40 people")["parsed"]
        except ValueError as error:
            return type(error)

    assert outcome(FakeModel([{"data": {"guests": 40}}])) == outcome(chat_openai)
