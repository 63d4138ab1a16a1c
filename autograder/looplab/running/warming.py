"""Run a throwaway agent, so that imports and first-use costs are paid once and not per notebook.

Children inherit this memory, so nothing here may come from a solution or a check.
"""

import json
from typing import Any

from looplab.checking.student import Student
from looplab.model.script import call
from looplab.running.runner import CellRunner

_CELLS = (
    '''
import operator
import sqlite3
from dataclasses import dataclass
from typing import Annotated, Literal, TypedDict

import langchain.agents.middleware
import langchain.agents.structured_output
import langchain.chat_models
import langchain.messages
from langchain.agents import create_agent
from langchain.tools import tool
from langchain_core.output_parsers import StrOutputParser
from langchain_core.prompts import ChatPromptTemplate
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command, interrupt
from pydantic import BaseModel, Field


@tool
def echo(text: str, times: int = 1) -> str:
    """Repeat a text."""
    return text * times


class Reply(BaseModel):
    text: str = Field(description="A text.")


def agent(model):
    return create_agent(model, [echo], system_prompt="Echo.")


def paused(model):
    graph = StateGraph(MessagesState)
    graph.add_node("wait", lambda state: {"messages": [interrupt("Go on?")]})
    graph.add_node("chain", lambda state: {"messages": [(prompt | model).invoke({"a": "b"})]})
    graph.add_edge(START, "wait")
    graph.add_conditional_edges("wait", lambda state: "chain", ["chain", END])
    return graph.compile(checkpointer=InMemorySaver())


prompt = ChatPromptTemplate.from_messages([("human", "{a}")])
looplab.show, looplab.step
print(echo.name)
Reply(text="echo")
''',
    "!true\nraise NotImplementedError()",
)


def warm_runner(edition: str, rounds: int = 3) -> CellRunner:
    """Python specialises code once it has run a few times, which a child would repeat."""
    runner = CellRunner()
    for _ in range(rounds):
        for source in (f"import looplab\nlooplab.setup({edition!r})", *_CELLS):
            output = runner.run(source)
            if output.error_kind not in ("", "NotImplementedError"):
                raise RuntimeError(f"{output.error_kind}: {output.error_message}")
        _exercise(runner)
        runner.reset()
    return runner


def _exercise(runner: CellRunner) -> None:
    def transport(request: dict[str, Any]) -> Any:
        return json.loads(json.dumps(runner.observe(json.loads(json.dumps(request)))))

    student = Student(transport)
    script = [call("echo", text="a"), "${result}"]
    student.use_tool("echo", "a")
    student.run(student.call("agent", student.model(script)), "Echo a.")
    student.run(student.agent(script, student.tool("echo", "$text", text="string")), "Echo a.")
    student.attempt("agent")
    graph = student.call("paused", student.model(["Done."]))
    thread = {"configurable": {"thread_id": "1"}}
    student.run(graph, "Wait.", thread)
    student.run(graph, student.make("langgraph.types:Command", resume="Yes."), thread)
