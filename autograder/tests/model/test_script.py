import pytest
from langchain_core.messages import AIMessage, ToolMessage
from langchain_tests.unit_tests import ChatModelUnitTests
from langgraph.errors import GraphRecursionError
from support.sample_tools import calls_in, run, search

from looplab import FakeModel
from looplab.model import ProviderError
from looplab.model.figures import figure
from looplab.model.script import call

ASKS = AIMessage("", tool_calls=[{"name": "search", "args": {}, "id": "a"}])
ANSWER = ToolMessage("x", tool_call_id="a")


class TestStandardSuite(ChatModelUnitTests):
    @property
    def chat_model_class(self):
        return FakeModel

    @pytest.mark.xfail(reason="The suite asks for this mark on any test that is replaced.")
    @pytest.mark.skip(reason="It only times the constructor, with a plugin that is turned off.")
    def test_init_time(self): ...


def test_turns_quote_the_real_results():
    script = [
        [call("search", q="Japan"), call("search", q="Spain")],
        {"say": "Adding.", "calls": [call("calculator", e="${number1} + ${number2}")]},
        "${result} from ${result1} for $5 ${result9}",
    ]
    messages = run("?", model=FakeModel(script))
    assert calls_in(messages) == "search(Japan) + search(Spain) → calculator(125 + 47000000)"
    assert messages[-1].text == "47000125 from Japan has 125 million inhabitants. for $5 ${result9}"


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("In 2020: 125,000,000.", "125000000"),
        ("125.000.000 personas", "125000000"),
        ("125 000 000", "125000000"),
        ("1.234,5 km", "1234.5"),
        ("3.125", "3.125"),
        ("47,5 millones", "47.5"),
        ("-4°C", "-4"),
        ("none", None),
    ],
)
def test_figures(text, number):
    assert figure(text) == number


def test_each_question_has_its_turns_and_ids_stay_distinct():
    model = FakeModel({"a": [call("search", q="1"), "A"], "*": [call("search", q="2"), "other"]})
    messages = run("b", model=model, history=run("a", model=model))
    assert [m.tool_call_id for m in messages if m.type == "tool"] == ["call_1", "call_2"]
    assert (messages[3].text, messages[-1].text) == ("A", "other")


def test_the_last_turn_repeats():
    with pytest.raises(GraphRecursionError):
        run("?", model=FakeModel([call("search", q="x")]))


def test_an_unbound_tool_is_called_only_by_force():
    assert "no tool named ghost" in run("?", model=FakeModel([call("ghost")]))[-1].text
    forced = run("?", model=FakeModel([call("ghost") | {"force": True}, "${result}"]))
    assert "not a valid tool" in forced[-1].text


@pytest.mark.parametrize(
    ("history", "code"),
    [
        ([], "empty_messages"),
        (["q", ASKS], "unanswered_call"),
        (["q", ASKS, "again"], "unanswered_call"),
        (["q", ANSWER], "unknown_call"),
        (["q", ASKS, ANSWER, ANSWER], "duplicate_call"),
    ],
)
def test_a_bad_history_is_recorded_and_refused(history, code):
    model = FakeModel(["ok"])
    with pytest.raises(ProviderError) as refusal:
        model.bind_tools([search]).invoke(history)
    assert (refusal.value.status, refusal.value.code) == (400, code)
    assert len(model.requests[0].messages) == len(history)


def test_an_injected_failure_reaches_the_fallback():
    failing = FakeModel([{"error": "rate_limit"}])
    with pytest.raises(ProviderError, match=r"^Rate limit"):
        failing.invoke("?")
    assert failing.with_fallbacks([FakeModel(["spare"])]).invoke("?").text == "spare"


def test_an_edited_description_is_sent():
    model, tool = FakeModel(["ok"]), search.model_copy()
    model.bind_tools([tool]).invoke("?")
    tool.description = "New."
    model.bind_tools([tool]).invoke("?")
    assert [r.tools[0]["description"] for r in model.requests] == ["Search for facts.", "New."]


@pytest.mark.parametrize("question", ["Hello", "Search for Japan"])
async def test_a_stream_adds_up_to_the_whole_reply(question):
    model = FakeModel().bind_tools([search])
    first, *rest = [chunk async for chunk in model.astream(question)]
    streamed, whole = sum(rest, first), await model.ainvoke(question)
    for part in ("text", "tool_calls", "usage_metadata"):
        assert getattr(streamed, part) == getattr(whole, part)


def test_a_missing_tool_is_reported_in_the_questions_language():
    reply = FakeModel([call("atlas", query="x")]).invoke("¿Cuál es la capital de Perú?")
    assert reply.text.startswith("No tengo ninguna tool llamada atlas")
