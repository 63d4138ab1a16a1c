import io
import re
import subprocess
import sys

import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

import looplab
from looplab.checking.results import CheckResult, Evidence, Step, StudentError
from looplab.trace import Message, ToolCall
from looplab.views.conversation import trace_html, trace_text
from looplab.views.hints import hints_html, show_hints
from looplab.views.present import present
from looplab.views.verdicts import results_bundle, results_html, results_text

MARKUP = '<img src=x onerror="go()">'


def asking(*cities):
    calls = [{"name": "weather", "args": {"city": city}, "id": f"id{city}"} for city in cities]
    usage = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
    return AIMessage("", tool_calls=calls, usage_metadata=usage)


def test_each_result_stands_under_its_call_whatever_their_order(outputs):
    quito = ToolMessage("no data", tool_call_id="idQuito", status="error")
    lima = ToolMessage("19 °C", tool_call_id="idLima")
    messages = [HumanMessage("Hot?"), asking("Lima", "Quito"), quito, lima, AIMessage("No.")]
    looplab.show({"messages": messages})
    assert outputs[0]["text/plain"].splitlines() == [
        "[0] HumanMessage   Hot?",
        "[1] AIMessage      Round 1: 2 tool calls in parallel",
        "                   → weather(city='Lima')",
        "[3] ToolMessage    ← 19 °C",
        "                   → weather(city='Quito')",
        "[2] ToolMessage    ✗ error: no data",
        "[4] AIMessage      No.",
        "5 messages · 1 round · 2 tool calls · 1 error · 15 tokens",
    ]
    assert re.search("Lima.*19 °C.*Quito.*✗ error.*no data", outputs[0]["text/html"])


def test_a_wrong_call_id_is_named_on_both_sides(outputs):
    looplab.show([asking("Lima"), ToolMessage("19 °C", tool_call_id="other")])
    for form in outputs[0].values():
        assert "No result answers this call." in form
        assert "answers no call" in form


def test_a_paused_result_says_so(outputs):
    looplab.show({"messages": [asking("Lima")], "__interrupt__": ["Approve?"]})
    assert all("waits for an answer" in form for form in outputs[0].values())


@pytest.mark.parametrize("thing", [42, {"query": "jazz"}, None])
def test_show_says_what_it_takes(outputs, thing):
    with pytest.raises(TypeError, match="result or a list of messages"):
        looplab.show(thing)


def test_a_huge_message_is_cut_and_says_so():
    trace = (Message("human", "x" * 1_000_000),)
    for form in (trace_text(trace), trace_html(trace)):
        assert len(form) < 5000
        assert "1000000 characters in all" in form


def failure(**fields):
    return CheckResult("name", "It answers", "part", 3, "failed", **fields)


def test_a_failure_gives_the_first_difference_the_cause_and_the_next_step():
    steps = (Step("a question", "Spain?", True), Step("47", "null", False), Step("end", "", False))
    evidence = Evidence(asked="Spain?", steps=steps)
    results = [failure(why="No result.", next_step="Use `return`.", evidence=evidence)]
    assert [" ".join(line.split()) for line in results_text(results).splitlines()] == [
        "✗ It answers 0 / 3",
        "Asked Spain?",
        "Step 2 expected 47",
        "got null",
        "Why No result.",
        "Next Use `return`.",
        "0 of 1 check passed 0 / 3",
    ]
    html = results_html(results)
    assert re.findall("<td>(\\w+)<div><b>▲ first difference", html) == ["null"]
    assert "Use <code>return</code>." in html


def test_not_started_is_calm_and_said_once():
    results = [CheckResult(n, n, "part", 1, "not_started", why="Not begun.") for n in "ab"]
    for form in (results_text(results), results_html(results)):
        assert "Not started yet" in form
        assert form.count("Not begun.") == 1
        assert "✗" not in form


def test_markup_stays_text_in_every_field():
    call = ToolCall(MARKUP, {MARKUP: MARKUP}, MARKUP)
    trace = (Message("ai", MARKUP, (call,)), Message("tool", MARKUP, (), MARKUP, MARKUP))
    error = StudentError(MARKUP, MARKUP, MARKUP, 1, f"f{MARKUP}")
    evidence = Evidence(MARKUP, MARKUP, MARKUP, (Step(MARKUP, MARKUP, False),), trace, error)
    result = CheckResult("n", MARKUP, "p", 1, "failed", False, "", f"`{MARKUP}`", MARKUP, evidence)
    for html in (results_html([result]), hints_html([MARKUP])):
        assert "<img" not in html
        assert "&lt;img" in html


def test_an_output_carries_only_the_styles_it_uses():
    html = results_bundle([CheckResult("n", "Fine", "p", 1, "passed")])["text/html"]
    assert ".ll-results" in html
    assert ".ll-trace" not in html
    assert len(html) < 2500


def test_hints_open_one_at_a_time(outputs):
    hints = ["Think of a hat.", "Think of a cat."]
    show_hints(hints)
    show_hints(hints)
    assert ["cat" in output["text/plain"] for output in outputs] == [False, True]
    assert re.search("<details>.*hat.*<details>.*cat.*</details></details>", hints_html(hints))


def test_a_console_that_is_not_utf8_gets_the_text(monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setattr("looplab.views.present.ipython_shell", lambda: None)
    monkeypatch.setattr(sys, "stdout", console)
    present(results_bundle([failure(why="Perú")]))
    console.seek(0)
    assert "Perú" in console.read()


def test_results_and_the_start_page_load_no_heavy_library():
    code = "import sys, looplab.views.verdicts, looplab.views.start; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert "looplab.views.verdicts" in loaded
    assert not {"langchain_core", "IPython", "ipywidgets"} & set(loaded)
