"""Record the support agent on the model that .env names: python record_runs.py FILE"""

import json
import sys
from pathlib import Path

from langchain.agents import create_agent
from langchain_core.messages import convert_to_openai_messages
from shop import ARTICLES
from shop_tools import Caller, article_search, get_order

import looplab

PROMPT = "You are the support agent of a shop. Use your tools, and answer briefly."
QUESTIONS = [
    "What is the status of order 102?",
    "How long does the warranty last?",
    "When will order 102 arrive?",
    "What is the status of order 103?",
    "How much does standard shipping cost?",
    "How much is shipping to Canada?",
    "What is your phone number?",
    "How much did orders 101 and 102 cost together?",
    "How long is the warranty on a teapot?",
    "Please cancel order 102.",
    "What are your opening hours?",
    "How many days do I have to return an item?",
]

looplab.setup()
agent = create_agent(
    "openai:gpt-5.4-mini", [get_order, article_search(ARTICLES)], system_prompt=PROMPT
)
results = [
    agent.invoke({"messages": [question]}, {"recursion_limit": 12}, context=Caller("Ana"))
    for question in QUESTIONS
]
runs = [convert_to_openai_messages(result["messages"]) for result in results]
Path(sys.argv[1]).write_text(json.dumps(runs, indent=1, ensure_ascii=False) + "\n", "utf-8")
