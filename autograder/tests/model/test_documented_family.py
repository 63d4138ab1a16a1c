"""Run the examples of docs/fake-model.md."""

import doctest
from pathlib import Path

import pytest
from support.sample_tools import calls_in, run

from looplab import FakeModel

PAGE = Path(__file__).parents[3] / "docs" / "fake-model.md"


def table(header):
    rows = PAGE.read_text(encoding="utf-8").split(header)[1].split("\n\n")[0].splitlines()[2:]
    assert rows
    return [[cell.strip(" `") for cell in row.strip("|").split("|")] for row in rows]


@pytest.mark.parametrize(("question", "calls"), table("| Question | Calls |"))
def test_question(question, calls):
    assert calls_in(run(question)) == calls


@pytest.mark.parametrize(
    ("prompt", "question", "answer"), table("| System prompt | Question | Answer |")
)
def test_system_prompt(prompt, question, answer):
    assert FakeModel().invoke([("system", prompt), question]).text == answer


def test_code_examples():
    outcome = doctest.testfile(
        str(PAGE), module_relative=False, encoding="utf-8", optionflags=doctest.ELLIPSIS
    )
    assert outcome.attempted > 0
    assert outcome.failed == 0
