import pytest
from support.in_process import run_cell, student_namespace, transport_to

from looplab.checking import call, expect, hidden, visible
from looplab.views.verdicts import results_bundle


def judged(code, function, declare=None):
    with student_namespace() as namespace:
        run_cell(code, namespace)
        return (declare or visible("part", points=1))(function).run(transport_to(namespace), "s")


def gives_one(student):
    expect.equal(student.call("f"), 1)


@pytest.mark.parametrize(
    ("code", "mistake"),
    [
        ("def f(): return 1", ""),
        ("def f(): return True", "wrong_value"),
        ("def f(): print(1)", "returns_nothing"),
        ("def f(:", "syntax_error"),
        ("def f(): raise SystemExit", "raised"),
        ("def f():\n    loop = []\n    loop += [loop, loop]\n    return loop", "raised"),
        ("def f(): return g()", "missing_name"),
        ("def f():\n    raise NotImplementedError()", "not_started"),
        ("# Define f(x) here.\nraise NotImplementedError()", "not_started"),
        ("def f(): return x\n# Define g(x) here.\nraise NotImplementedError()", "missing_name"),
        (
            "from langchain.messages import HumanMessage\ndef f(): HumanMessage('').tool_calls",
            "not_an_ai_message",
        ),
    ],
)
def test_diagnoses(code, mistake):
    assert judged(code, gives_one).mistake == mistake


def test_an_error_points_at_the_students_line_and_not_the_librarys():
    error = judged("import json\ndef f():\n    return json.loads('{')", gives_one).evidence.error
    assert (error.line, error.line_number, error.function) == ("return json.loads('{')", 3, "f")


def test_a_runaway_is_stopped_even_if_it_swallows_exceptions():
    def runs(student):
        tool = student.tool("again", "more", query="string")
        student.call("f", student.agent([call("again", query="x")], tool))

    code = """
def f(agent):
    while True:
        try:
            agent.invoke({"messages": "go"})
        except Exception:
            pass
"""
    assert judged(code, runs).mistake == "runaway"


def test_a_real_model_is_stopped_before_it_is_called():
    code = """
from langchain_openai import ChatOpenAI
def f():
    ChatOpenAI(api_key="k", base_url="offline://nowhere").invoke("hi")
"""
    result = judged(code, gives_one)
    assert (result.mistake, result.evidence.error.kind) == ("model_ignored", "ForeignModel")


def test_a_hidden_input_never_reaches_the_result():
    drawn = []

    def echoes(student):
        drawn.append(student.word())
        student.call("f", drawn[0])

    result = judged("def f(word): raise ValueError(word)", echoes, hidden(points=1))
    assert result.status == "failed"
    assert drawn[0] not in repr(result) + repr(results_bundle([result]))


@pytest.mark.parametrize("reply", [None, [], {"value": 1}, {"error": 3, "value": {"x": 1}}])
def test_a_garbled_reply_fails_the_check(reply):
    assert visible("part", points=1)(gives_one).run(lambda request: reply).mistake == "garbled"


def test_a_stand_in_tool_takes_a_bare_string_as_a_real_one_does():
    def echoes(student):
        expect.equal(student.call("f", student.tool("echo", "$text!", text="string")), "hi!")

    assert judged("def f(tool): return tool.invoke('hi')", echoes).status == "passed"
