"""The graph that langgraph.json names. It is offline unless .env says otherwise."""

from finder import build_finder
from langchain.chat_models import init_chat_model

import looplab

looplab.setup()

# No checkpointer: the LangGraph server brings its own.
graph = build_finder(init_chat_model("openai:gpt-5.4-mini"))
