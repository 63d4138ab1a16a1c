"""The offline model as a LangChain chat model."""

import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any
from weakref import WeakKeyDictionary

from langchain_core.callbacks import CallbackManagerForLLMRun
from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.output_parsers import JsonOutputParser, PydanticOutputParser
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable, RunnableLambda, RunnableMap, RunnablePassthrough
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel, Field

from looplab.model.exchange.chat import Chat, Json, Reply
from looplab.model.respond import latency, respond
from looplab.model.script import Script
from looplab.trace import trace_of

_described: WeakKeyDictionary[type, dict[tuple[str, ...], Json]] = WeakKeyDictionary()


@dataclass
class Request:
    """What the model was sent in one call."""

    messages: list[BaseMessage]
    tools: list[Json]
    schema: Json | None


class FakeModel(BaseChatModel):
    """A deterministic chat model: it plays `script`, or with none it reads the question."""

    script: Script | None = Field(default=None, repr=False)
    model: str = "looplab-fake"
    max_tokens: int | None = None
    requests: list[Any] = Field(default_factory=list, exclude=True, repr=False)
    """A `Request` for each call, including the calls that were refused."""

    def __init__(self, script: Script | None = None, **settings: Any) -> None:
        super().__init__(**{"script": script, **settings})

    @property
    def _llm_type(self) -> str:
        return "looplab-fake"

    def __repr__(self) -> str:
        """LangChain asks for it at each model's first call, and Pydantic's is slow."""
        return f"{type(self).__name__}(model={self.model!r})"

    def bind_tools(
        self, tools: Sequence[Any], *, tool_choice: Any = None, **kwargs: Any
    ) -> Runnable[LanguageModelInput, AIMessage]:
        if tool_choice:
            kwargs["tool_choice"] = "required" if tool_choice in ("any", True) else tool_choice
        return self.bind(tools=[_describe(tool) for tool in tools], **kwargs)

    def with_structured_output(
        self,
        schema: Json | type | None = None,
        *,
        method: str = "json_schema",
        include_raw: bool = False,
        **kwargs: Any,
    ) -> Runnable[LanguageModelInput, Any]:
        if method not in ("function_calling", "json_schema", "json_mode"):
            raise ValueError(
                f"Unrecognized method {method!r}. "
                "Expected 'function_calling', 'json_schema' or 'json_mode'."
            )
        if method == "json_mode":
            response_format: Json = {"type": "json_object"}
        elif schema is None:
            raise ValueError("schema must be specified when method is not 'json_mode'.")
        elif method == "function_calling":
            return super().with_structured_output(schema, include_raw=include_raw, **kwargs)
        else:
            function = _describe(schema)["function"]
            named = {"name": function["name"], "schema": function["parameters"]}
            response_format = {"type": "json_schema", "json_schema": named}
        model = self.bind(response_format=response_format)
        if not (isinstance(schema, type) and issubclass(schema, BaseModel)):
            return _parsed(model, JsonOutputParser(), include_raw)
        parser = PydanticOutputParser(pydantic_object=schema)
        checked = model | _validator(schema) if method == "json_schema" else model
        return _parsed(checked, parser, include_raw)

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=self._reply(messages, stop, kwargs))])

    def _stream(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> Iterator[ChatGenerationChunk]:
        whole = self._reply(messages, stop, kwargs)
        for piece in Reply(whole.text).pieces:
            yield ChatGenerationChunk(message=AIMessageChunk(content=piece))
        calls = [
            tool_call_chunk(
                name=call["name"], args=json.dumps(call["args"]), id=call["id"], index=at
            )
            for at, call in enumerate(whole.tool_calls)
        ]
        yield ChatGenerationChunk(
            message=AIMessageChunk(
                content="",
                tool_call_chunks=calls,
                usage_metadata=whole.usage_metadata,
                response_metadata=whole.response_metadata,
                chunk_position="last",
            )
        )

    def _reply(
        self, messages: list[BaseMessage], stop: list[str] | None, kwargs: Json
    ) -> AIMessage:
        options = {"model": self.model, "max_tokens": self.max_tokens, "stop": stop, **kwargs}
        chat = Chat.from_options(trace_of(messages), options)
        self.requests.append(Request(list(messages), chat.tools, chat.schema))
        if seconds := latency(chat):
            time.sleep(seconds)
        reply = respond(chat, self.script)
        read, written = reply.input_tokens, reply.output_tokens
        return AIMessage(
            reply.text,
            tool_calls=reply.calls,
            usage_metadata={
                "input_tokens": read,
                "output_tokens": written,
                "total_tokens": read + written,
            },
            response_metadata={"model_name": chat.model, "finish_reason": reply.finish_reason},
        )


def _describe(tool: Any) -> Json:
    """A tool in OpenAI's form. It is remembered, since an agent rebinds its tools at every step."""
    is_tool = isinstance(tool, BaseTool)
    schema = tool.args_schema if is_tool else tool
    if not isinstance(schema, type):
        return convert_to_openai_tool(tool)
    known = _described.setdefault(schema, {})
    key = (tool.name, tool.description) if is_tool else ()
    if key not in known:
        known[key] = convert_to_openai_tool(tool)
    return known[key]


def _validator(schema: type[BaseModel]) -> Runnable[AIMessage, AIMessage]:
    """OpenAI's client validates a reply inside the call, before `include_raw` can catch it."""

    def validated(reply: AIMessage) -> AIMessage:
        schema.model_validate_json(reply.text)
        return reply

    return RunnableLambda(validated)


def _parsed(
    model: Runnable[LanguageModelInput, AIMessage], parser: Runnable[Any, Any], include_raw: bool
) -> Runnable[LanguageModelInput, Any]:
    if not include_raw:
        return model | parser
    parse = RunnablePassthrough.assign(
        parsed=itemgetter("raw") | parser, parsing_error=lambda _: None
    )
    give_up = RunnablePassthrough.assign(parsed=lambda _: None)
    return RunnableMap(raw=model) | parse.with_fallbacks([give_up], exception_key="parsing_error")
