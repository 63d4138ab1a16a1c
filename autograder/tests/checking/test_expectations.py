import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from looplab.checking import Run, answer, asks, call, expect, human, result, wire
from looplab.checking.mistakes import Failure
from looplab.checking.student import Sent
from looplab.checking.wording import mentions
from looplab.trace import Message, ToolCall

LIMA, OSLO = ToolCall("weather", {"city": "Lima"}, "a"), ToolCall("weather", {"city": "Oslo"}, "b")
QUESTION, REQUEST = Message("human", "Weather?"), Message("ai", calls=(LIMA, OSLO))
SUN, SNOW = Message("tool", "sun, 22", call_id="a"), Message("tool", "snow, -3", call_id="b")
ANSWER = Message("ai", "Done.")
EXPECTED = (
    human(),
    asks(call("weather", city="Oslo"), call("weather", place="Lima")),
    result("weather"),
    result("weather", "sun", 22),
    answer("done"),
)


def run_of(*messages):
    first = Sent(
        messages[:1] + messages[1:2] * (messages[0].role == "system"), {"weather": {}}, None
    )
    last = Sent(messages[:-1], {"weather": {}}, None)
    return Run(value={"messages": list(messages)}, sent=(first, last))


def failure_of(expectation, *args):
    with pytest.raises(Failure) as raised:
        expectation(*args)
    return raised.value


@pytest.mark.parametrize("results", [(SUN, SNOW), (SNOW, SUN)])
@pytest.mark.parametrize("prompt", [(), (Message("system", "Be brief."),)])
def test_parallel_calls_match_in_any_order_with_or_without_a_prompt(prompt, results):
    assert expect.sequence(run_of(*prompt, QUESTION, REQUEST, *results, ANSWER), *EXPECTED) is None


def test_the_first_difference_is_marked():
    rain = Message("tool", "rain", call_id="a")
    run = run_of(QUESTION, REQUEST, rain, SNOW, ANSWER)
    steps = failure_of(expect.sequence, run, *EXPECTED).evidence.steps
    assert [step.matches for step in steps] == [True, True, True, False, True]


def test_other_arguments_are_another_call():
    pattern = asks(call("weather", city="Lima"), call("weather", city="Lima"))
    assert not pattern.matches(REQUEST)


@pytest.mark.parametrize(
    ("results", "code"),
    [
        ((SUN,), "unanswered_call"),
        ((SUN, SUN), "wrong_call_id"),
        ((SUN, Message("tool", "snow", call_id="z")), "wrong_call_id"),
    ],
)
def test_ids_must_pair(results, code):
    run = run_of(QUESTION, REQUEST, *results, ANSWER)
    assert failure_of(expect.paired, run).mistake.code == code


def test_a_made_up_trace_is_no_run():
    run = Run(value=[QUESTION, REQUEST, SUN, SNOW, ANSWER])
    assert failure_of(expect.sequence, run, *EXPECTED).mistake.code == "never_ran"


def test_how_a_run_ended():
    run = run_of(QUESTION, REQUEST, SUN, SNOW)
    expect.ended(run, "tool")
    assert failure_of(expect.ended, run, "answer").evidence.got == "a tool's result"


@pytest.mark.parametrize(
    ("text", "wanted", "found"),
    [
        ("47 million", 47, True),
        ("147 million", 47, False),
        ("47.5", 47, False),
        ("47,0 millones.", 47, True),
        ("47,000,000", 47_000_000, True),
        ("47.000.000", 47_000_000, True),
        ("47 000 000", 47_000_000, True),
        ("in 2024 47 million", 47, True),
        ("-3", 3, False),
        ("1.375e-11", 1.375e-11, True),
        ("Spain-47 million", 47, True),
        ("1.000000002e+14", 100_000_000_200_001, False),
        ("it is -3", -3, True),
        ("4.70e+07", 47_000_000, True),
        ("4,7E7 habitantes", 47_000_000, True),
        ("-2.5e-01", -0.25, True),
        ("4.70e+07", 7, False),
        ("1.57251e+08", 157_251_409, False),
        ("1e999", 1, False),
        (r'{"report": "sunny, 28 \u00b0C"}', "sunny, 28 °C", True),
        (r'"M\u00e9xico \ud83c\udf1e"', "Mexico 🌞", True),
        (r'"say \"hi\""', 'say "hi"', True),
        (r'"47\u00a0000\u00a0000"', 47_000_000, True),
        (r'"Per\u0047"', 47, False),
        ("MÉXICO", "Mexico", True),
        ("Peru", ("Chile", "Perú"), True),
    ],
)
def test_text_is_read_as_a_teacher_would(text, wanted, found):
    assert mentions(text, wanted) is found


scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(scalars, inner),
    max_leaves=12,
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(values)
def test_values_cross_the_wire_unchanged(value):
    value = [value, REQUEST, SUN]
    assert wire.decode(json.loads(json.dumps(wire.encode(value)))) == value
