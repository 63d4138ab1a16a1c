"""`loopgrader verify` in a course directory. `make verify` runs it on every exercise."""

import pytest
from support.system import CAN_CONFINE
from typer.testing import CliRunner

from loopgrader.cli import app
from loopgrader.verifying.mutants import mutants_of

EXERCISE = "03_inspect_flow"
WEAK = """
from looplab.checking import expect, hidden

@hidden(points=4)
def counts_nothing(student):
    expect.equal(student.call("count_tool_calls", []), 0)
"""


@pytest.fixture
def verify(course, monkeypatch):
    monkeypatch.chdir(course.root)

    def verify(*options, answers=None):
        if answers is not None:
            path = course.root / "hidden" / "answers" / f"{EXERCISE}.py"
            path.parent.mkdir(exist_ok=True)
            path.write_text(answers, encoding="utf-8")
        options += () if CAN_CONFINE else ("--unconfined",)
        result = CliRunner().invoke(app, ["verify", EXERCISE, *options])
        return result.exit_code, result.output

    return verify


def test_the_course_as_installed_has_no_hole(verify):
    code, output = verify()
    assert (code, output[:2]) == (0, "ok"), output


def test_a_weakened_check_lets_mutants_and_known_answers_through(course, verify):
    course.hidden_checks(EXERCISE).write_text(WEAK, encoding="utf-8")
    code, output = verify()
    assert code == 1
    assert "The known answer hard_coded gets full marks." in output
    assert 'Survivor "describe: messages -> messages[:10]"' in output
    assert "+    messages = messages[:10]" in output


def test_own_answers_and_marks_are_held_to_their_word(verify):
    answers = """
@right("count")
def always_one():
    def count_tool_calls(messages):
        return 1

@wrong("count", caught_by="any_count", mistake="runaway")
def always_two():
    def count_tool_calls(messages):
        return 2

@wrong("sum")
def for_another_exercise():
    pass

equivalent("It is not.", "describe: messages -> messages[:10]", "describe: gone")
"""
    code, output = verify(answers=answers)
    assert code == 1
    for problem in (
        "always_one fails calls_over_rounds",
        "always_two must fail any_count with runaway",
        "for_another_exercise is for the cell sum_answer",
        'The equivalent mutant "describe: messages -> messages[:10]" fails',
        'No mutant is named "describe: gone"',
    ):
        assert problem in output


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("pass", "The starter earns points from counts_nothing"),
        ("expect.equal(1, 2)", "The solution fails counts_nothing"),
        ("'text'.lowr()", "The solution gets no verdict"),
    ],
)
def test_a_check_that_judges_nothing_is_a_hole(course, verify, body, problem):
    source = WEAK.replace(WEAK.splitlines()[-1].strip(), body)
    course.hidden_checks(EXERCISE).write_text(source, encoding="utf-8")
    code, output = verify("--no-mutants", answers="")
    assert (code, problem in output) == (1, True), output


@pytest.mark.parametrize("answers", ["def unmarked(): pass", "equivalent('a mutant')", "def ("])
def test_an_unreadable_file_of_answers_is_named(verify, answers):
    code, output = verify(answers=answers)
    assert (code, f"{EXERCISE}.py cannot be read" in output) == (1, True), output


def test_mutations_fit_the_values_that_the_probe_saw():
    def probe(cells):
        namespace = {}
        exec(cells["cell"], namespace)
        namespace["pays"]("Acme Ltd", 19.99, 3, ["a"])
        return namespace["_kinds_seen"]

    source = "def pays(payee, amount, tries: int, log):\n    return payee == 'Acme Ltd'"
    names = {mutant.name.removeprefix("pays: ") for mutant in mutants_of({"cell": source}, probe)}
    assert names >= {
        "payee -> payee.strip()",
        "payee == ... -> ... in payee",
        "payee == ... -> payee != ...",
        "amount -> round(amount)",
        "tries keeps its first value",
        "log -> log[-10:]",
    }
    assert not names & {"amount -> amount.strip()", "tries -> round(tries)"}
