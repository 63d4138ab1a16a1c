"""`LOOPLAB_MODEL`, with a second endpoint in the part of the real server."""

import threading

import openai
import pytest
from langchain_openai import ChatOpenAI, OpenAIEmbeddings
from pydantic import BaseModel
from support.sample_tools import calls_in, run

import looplab
from looplab.model import endpoint
from looplab.model.exchange.errors import ProviderError


@pytest.fixture
def provider(workspace):
    """Starts a server that has only some routes, and returns the requests that it answers."""
    server = endpoint.Endpoint()

    def start(settings, routes=endpoint.ROUTES):
        seen = []

        class Handler(server.RequestHandlerClass):
            def _body(self):
                body = super()._body()
                if self.path not in routes:
                    raise ProviderError("Not here.", "not_found")
                seen.append((self.path, body))
                return body

        server.RequestHandlerClass = Handler
        text = f"LOOPLAB_PROVIDER=compatible\nLOOPLAB_BASE_URL={server.url}\n{settings}"
        (workspace / ".env").write_text(text, encoding="utf-8")
        looplab.setup()
        return seen

    yield start
    threading.Thread(target=lambda: (server.shutdown(), server.server_close())).start()


class Trip(BaseModel):
    city: str


@pytest.mark.parametrize("streaming", [False, True])
@pytest.mark.parametrize("cell_uses_responses", [False, True])
@pytest.mark.parametrize(
    ("real", "route"), [("gpt-5.5-pro", "/v1/responses"), ("granite", "/v1/chat/completions")]
)
def test_the_real_model_gets_the_api_that_it_has(
    provider, real, route, cell_uses_responses, streaming
):
    seen = provider(f"LOOPLAB_MODEL={real}", [route])
    settings = {"use_responses_api": cell_uses_responses, "streaming": streaming}
    model = ChatOpenAI(model="gpt-5.4-mini", max_retries=0, **settings)
    messages = run("What is the weather in Lima and Oslo?", model=model)
    assert calls_in(messages) == "get_weather(Lima) + get_weather(Oslo)"
    assert messages[-1].text.endswith("Oslo: sunny, 22°C.")
    assert messages[-1].usage_metadata["output_tokens"] > 0
    assert model.with_structured_output(Trip).invoke("A week in Lima") == Trip(city="Lima")
    assert {(path, body["model"]) for path, body in seen} == {(route, real)}


def test_a_model_that_needs_responses_only_for_tools(provider):
    seen = provider("LOOPLAB_MODEL=gpt-6-luna")
    run("Hello", [], ChatOpenAI(model="gpt-5.4-mini"))
    run("Hello", model=ChatOpenAI(model="gpt-5.4-mini"))
    assert [path for path, _ in seen] == ["/v1/chat/completions", "/v1/responses"]


@pytest.mark.parametrize("real", ["granite-rate-limited", "gpt-5.5-pro-rate-limited"])
def test_a_refusal_comes_back_with_its_headers(provider, real):
    provider(f"LOOPLAB_MODEL={real}")
    with pytest.raises(openai.RateLimitError) as error:
        ChatOpenAI(model="gpt-5.4-mini", max_retries=0).invoke("Hello")
    assert error.value.response.headers["Retry-After-Ms"] == "1"


def test_a_compatible_server_is_asked_for_usage_and_told_the_limit_by_its_old_name(provider):
    seen = provider("LOOPLAB_MODEL=granite")
    ChatOpenAI(model="gpt-5.4-mini", max_tokens=2, streaming=True).invoke("Hello")
    ((_, body),) = seen
    assert (body["max_tokens"], body["stream_options"]) == (2, {"include_usage": True})


@pytest.mark.parametrize("embedder", ["", "minilm"])
def test_embeddings_stay_offline_until_a_model_is_named_for_them(provider, embedder):
    seen = provider(f"LOOPLAB_MODEL=granite\nLOOPLAB_EMBEDDING_MODEL={embedder}")
    assert OpenAIEmbeddings().embed_query("Hello")
    assert [body["model"] for _, body in seen] == [embedder] * bool(embedder)
