import os
import subprocess
import sys

import httpx
import openai
import pytest
from langchain.agents import create_agent
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_openai import ChatOpenAI
from openai.types.responses import Response
from pydantic import BaseModel
from support.sample_tools import TOOLS, calls_in, get_weather, run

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


class Trip(BaseModel):
    city: str


def test_the_openai_client_on_the_responses_api():
    client = openai.OpenAI()
    whole = client.responses.create(model="m", input="Hello", instructions="Be brief.")
    assert Response.model_validate(whole.to_dict()).output_text == "Hello!"
    with client.responses.stream(model="m", input="A week in Lima", text_format=Trip) as stream:
        deltas = [event.delta for event in stream if event.type == "response.output_text.delta"]
        assert stream.get_final_response().output_parsed == Trip(city="Lima")
    assert "".join(deltas) == '{"city": "Lima"}'
    cut = client.responses.create(model="m", input="Hello", max_output_tokens=2)
    assert (cut.output_text, cut.status) == ("Hello! How", "incomplete")

    tools = [{"type": "function", **convert_to_openai_tool(get_weather)["function"]}]
    asked = [{"role": "user", "content": "Weather in Lima?"}]
    with client.responses.stream(model="m", input=asked, tools=tools) as stream:
        (call,) = stream.get_final_response().output
    result = {"type": "function_call_output", "call_id": call.call_id, "output": "fog"}
    answer = client.responses.create(model="m", input=[*asked, call, result], tools=tools)
    assert answer.output_text.endswith("Lima: fog.")
    with pytest.raises(openai.BadRequestError, match="did not have response"):
        client.responses.create(model="m", input=[*asked, call], tools=tools)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"previous_response_id": "resp_1"}, "stores no responses"),
        ({"tools": [{"type": "web_search"}]}, "web_search"),
    ],
)
def test_what_the_responses_route_lacks_is_named(options, reason):
    with pytest.raises(openai.BadRequestError, match=reason):
        openai.OpenAI().responses.create(model="m", input="Hello", **options)


def test_the_openai_client_on_embeddings():
    create = openai.OpenAI().embeddings.create
    texts = ["How do I return an item?", "Items are returned by post.", "We open at nine.", ""]
    question, near, far, empty = (one.embedding for one in create(model="m", input=texts).data)

    def cosine(other):
        return sum(a * b for a, b in zip(question, other, strict=True))

    assert cosine(question) == pytest.approx(1)
    assert cosine(near) > 0.5 > 0.1 > max(cosine(far), cosine(empty))
    (short,) = create(model="m", input="Hi", dimensions=8, encoding_format="float").data
    assert len(short.embedding) == 8
    with pytest.raises(openai.BadRequestError, match="cannot read tokens"):
        create(model="m", input=[[1, 2]])


def test_embeddings_need_no_tokenizer_in_a_new_process():
    program = """
import sys, looplab
looplab.setup()
assert "langchain_openai" not in sys.modules
import tiktoken
from langchain.embeddings import init_embeddings
del tiktoken.encoding_for_model, tiktoken.get_encoding
print(len(init_embeddings("openai:text-embedding-3-small").embed_query("Hello")))
"""
    assert subprocess.check_output([sys.executable, "-c", program]).split()[-1] == b"1536"


@pytest.mark.parametrize("responses", [False, True])
@pytest.mark.parametrize("streaming", [False, True])
def test_an_agent_runs_as_it_does_on_the_fake_model(streaming, responses):
    question = "¿Qué tiempo hace en São Paulo y en Lima, y cuánto es 3**8?"
    model = ChatOpenAI(model="gpt-5.4-mini", streaming=streaming, use_responses_api=responses)
    served = run(question, model=model)
    direct = run(question)
    assert calls_in(served) == "get_weather(São Paulo) + get_weather(Lima) + calculator(3**8)"
    assert [m.text for m in served] == [m.text for m in direct]
    assert served[-1].usage_metadata["total_tokens"] == direct[-1].usage_metadata["total_tokens"]


async def test_the_string_form_streams_tokens():
    agent = create_agent("openai:gpt-5.4-mini", TOOLS)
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
        ({"model": "m-broken", "use_responses_api": True}, openai.InternalServerError),
    ],
)
def test_failures(settings, error):
    with pytest.raises(error):
        ChatOpenAI(max_retries=0, **settings).invoke("Hello")


def test_a_flaky_model_answers_the_retry():
    assert ChatOpenAI(model="m-flaky", max_retries=1).invoke("Hello").text == GREETING
