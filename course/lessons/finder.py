"""The finished activity finder, as lessons 9, 11 and 13 build it."""

from typing import Any, Literal

from activities import matching
from langchain.chat_models import BaseChatModel
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import interrupt
from pydantic import BaseModel, Field
from typing_extensions import TypedDict  # on Python 3.11, Studio cannot read typing's

MAX_REFINEMENTS = 2


class Filters(BaseModel):
    """What the user wants from an activity. Leave out whatever they do not say."""

    city: str | None = Field(None, description="The city, without its country")
    category: Literal["food", "culture", "nature"] | None = Field(
        None,
        description="food: dinner, lunch, tasting; culture: museum, art; nature: hike, walk",
    )
    max_price: float | None = Field(None, ge=0, description="The highest price, in dollars")


class Request(TypedDict):
    request: str


class State(Request):
    filters: dict[str, Any]
    matches: list[str]
    refinements: int


def find(state: State) -> dict[str, Any]:
    return {"matches": matching(**state["filters"])}


def refine(state: State) -> dict[str, Any]:
    """Give up the price first, then the category, and never the city."""
    dropped = "max_price" if state["filters"]["max_price"] is not None else "category"
    return {"filters": state["filters"] | {dropped: None}, "refinements": state["refinements"] + 1}


def disambiguate(state: State) -> dict[str, Any]:
    choice = None
    while choice not in state["matches"]:
        choice = interrupt({"question": "Which one?", "options": state["matches"]})
    return {"matches": [choice]}


def after_find(state: State) -> str:
    if len(state["matches"]) > 1:
        return "disambiguate"
    if not state["matches"] and state["refinements"] < MAX_REFINEMENTS:
        return "refine"
    return END


def build_finder(
    model: BaseChatModel, checkpointer: BaseCheckpointSaver[Any] | None = None
) -> CompiledStateGraph[State, None, Request, State]:
    parser = model.with_structured_output(Filters)

    def parse(state: State) -> dict[str, Any]:
        # A thread keeps its state, so each new request starts the count again.
        return {"filters": dict(parser.invoke(state["request"])), "refinements": 0}

    builder = StateGraph(State, input_schema=Request)
    builder.add_node("parse", parse)
    builder.add_node("find", find)
    builder.add_node("refine", refine)
    builder.add_node("disambiguate", disambiguate)
    builder.add_edge(START, "parse")
    builder.add_edge("parse", "find")
    builder.add_conditional_edges("find", after_find, ["refine", "disambiguate", END])
    builder.add_edge("refine", "find")
    builder.add_edge("disambiguate", END)
    return builder.compile(checkpointer=checkpointer, name="finder")
