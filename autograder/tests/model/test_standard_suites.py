"""LangChain's own tests of an integration, run with its OpenAI classes against the endpoint."""

import pytest
from langchain_openai import ChatOpenAI, OpenAIEmbeddings
from langchain_tests.integration_tests import ChatModelIntegrationTests, EmbeddingsIntegrationTests

import looplab


@pytest.fixture(autouse=True)
def offline(workspace):
    looplab.setup()


class TestChatCompletions(ChatModelIntegrationTests):
    supports_json_mode = True

    @property
    def chat_model_class(self):
        return ChatOpenAI

    @property
    def chat_model_params(self):
        return {"model": "gpt-5.4-mini"}

    @property
    def model_override_value(self):
        return "gpt-5.4"

    @pytest.mark.xfail(reason="The suite asks for this mark on any test that is replaced.")
    @pytest.mark.skip(reason="It times a recorded stream, with plugins that are turned off.")
    def test_stream_time(self): ...


class TestResponses(TestChatCompletions):
    @property
    def chat_model_params(self):
        return {"model": "gpt-5.4-mini", "use_responses_api": True}


class TestEmbeddings(EmbeddingsIntegrationTests):
    @property
    def embeddings_class(self):
        return OpenAIEmbeddings

    @property
    def embedding_model_params(self):
        return {"model": "text-embedding-3-small"}
