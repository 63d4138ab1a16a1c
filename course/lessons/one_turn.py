"""One turn of a saved conversation: python one_turn.py DATABASE THREAD MESSAGE"""

import sys

from langchain.agents import create_agent
from langgraph.checkpoint.sqlite import SqliteSaver

import looplab

looplab.setup()
database, thread_id, message = sys.argv[1:]

with SqliteSaver.from_conn_string(database) as checkpointer:
    agent = create_agent("openai:gpt-5.4-mini", checkpointer=checkpointer)
    result = agent.invoke(
        {"messages": [("user", message)]}, {"configurable": {"thread_id": thread_id}}
    )
print(result["messages"][-1].text)
