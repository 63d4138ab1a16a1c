import os

import httpx
import openai
import pytest
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from support.sample_tools import TOOLS, calls_in, run

import looplab
from looplab.model import endpoint

HELLO = [{"role": "user", "content": "Hello"}]
GREETING = "Hello! How can I help you today?"


@pytest.fixture(autouse=True)
def offline(workspace):
    looplab.setup()


@pytest.fixture
def complete():
    with openai.OpenAI() as client:
        yield client.chat.completions.create


def test_the_openai_client(complete):
    whole = complete(model="m", messages=HELLO)
    *chunks, last = complete(
        model="m", messages=HELLO, stream=True, stream_options={"include_usage": True}
    )
    assert whole.choices[0].message.content == GREETING
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == GREETING
    assert (last.choices, last.usage) == ([], whole.usage)


@pytest.mark.parametrize("streaming", [False, True])
def test_an_agent_runs_as_it_does_on_the_fake_model(streaming):
    question = "¿Qué tiempo hace en São Paulo y en Lima, y cuánto es 3**8?"
    served = run(question, model=ChatOpenAI(model="gpt-4.1-mini", streaming=streaming))
    direct = run(question)
    assert calls_in(served) == "get_weather(São Paulo) + get_weather(Lima) + calculator(3**8)"
    assert [m.text for m in served] == [m.text for m in direct]
    assert served[-1].usage_metadata["total_tokens"] == direct[-1].usage_metadata["total_tokens"]


async def test_the_string_form_streams_tokens():
    agent = create_agent("openai:gpt-4.1-mini", TOOLS)
    stream = agent.astream({"messages": HELLO}, stream_mode="messages")
    assert [chunk.text async for chunk, _ in stream if chunk.text][:2] == ["Hello!", " How"]


def test_max_tokens_cuts_the_answer():
    reply = ChatOpenAI(model="m", max_tokens=2).invoke("Hello")
    assert (reply.text, reply.response_metadata["finish_reason"]) == ("Hello! How", "length")


@pytest.mark.parametrize("stream", [False, True])
def test_a_malformed_history_gets_a_400(complete, stream):
    orphan = {"role": "tool", "content": "x", "tool_call_id": "a"}
    with pytest.raises(openai.BadRequestError, match="must be a response to a preceding") as error:
        complete(model="m", messages=[*HELLO, orphan], stream=stream)
    assert error.value.code == "unknown_call"


@pytest.mark.parametrize(
    "body",
    [
        "{",
        "[]",
        "{}",
        '{"model": "m", "messages": 3}',
        '{"model": "m", "messages": [{"role": "robot"}]}',
        '{"model": "m", "messages": [{"role": "user"}], "tools": [{"function": {}}]}',
    ],
)
def test_a_malformed_body_gets_a_400(body):
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    answer = httpx.post(url, content=body, verify=False)  # plain HTTP: skip loading certificates
    assert answer.status_code == 400
    assert answer.json()["error"]["type"] == "invalid_request_error"


def test_an_oversized_request_is_refused(complete):
    huge = [{"role": "user", "content": "x" * endpoint.MAX_REQUEST_BYTES}]
    with pytest.raises(openai.APIStatusError, match="16 MiB") as error:
        complete(model="m", messages=huge)
    assert error.value.status_code == 413


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ({"model": "m-rate-limited"}, openai.RateLimitError),
        ({"model": "m-broken"}, openai.InternalServerError),
        ({"model": "m-flaky"}, openai.InternalServerError),
        ({"model": "m-slow", "timeout": 0.05}, openai.APITimeoutError),
        ({"model": "m", "use_responses_api": True}, openai.NotFoundError),
    ],
)
def test_failures(settings, error):
    with pytest.raises(error):
        ChatOpenAI(max_retries=0, **settings).invoke("Hello")


def test_a_flaky_model_answers_the_retry():
    assert ChatOpenAI(model="m-flaky", max_retries=1).invoke("Hello").text == GREETING
