"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("finder")
def a_node_for_each_source():
    from typing import Annotated, TypedDict

    from langgraph.graph import END, StateGraph
    from langgraph.types import Command, interrupt

    class Search(TypedDict, total=False):
        request: str
        city: str | None
        max_price: float | None
        hits: Annotated[list, collect]
        left: int
        choice: dict | None

    def build_finder(model, sources, checkpointer):
        def read(state):
            parser = model.with_structured_output(Filters, method="json_schema")
            stated = parser.invoke([("system", "Be brief."), ("user", state["request"])])
            known = {key: state.get(key) if new is None else new for key, new in stated}
            return known | {"hits": None, "left": 2}

        def searcher(source):
            return lambda state: {"hits": source.search(state["city"], state["max_price"])}

        def decide(state):
            hits = state["hits"]
            if not hits and state["max_price"] is not None and state["left"]:
                wider = {"max_price": 2 * state["max_price"], "left": state["left"] - 1}
                return Command(update=wider, goto=names)
            if len(hits) > 1:
                wanted = interrupt({"question": "?", "options": [hit["name"] for hit in hits]})
                hits = [hit for hit in hits if hit["name"] == wanted]
            return Command(update={"choice": hits[0] if hits else None}, goto=END)

        names = [f"source_{number}" for number in range(len(sources))]
        builder = StateGraph(Search).add_node(read).add_node(decide).set_entry_point("read")
        for name, source in zip(names, sources, strict=True):
            builder.add_node(name, searcher(source)).add_edge("read", name)
        return builder.add_edge(names, "decide").compile(checkpointer)


@right("reducer")
def a_plain_loop():
    def collect(old, new):
        best = {}
        for activity in [] if new is None else old + new:
            if activity["price"] < best.setdefault(activity["name"], activity)["price"]:
                best[activity["name"]] = activity
        return list(best.values())


@wrong("reducer", caught_by="any_results", mistake="wrong_collection")
def hard_coded():
    def collect(old, new):
        names = [activity["name"] for activity in new or [] if activity["price"] == 15]
        return [] if new is None else [one for one in old if one["name"] not in names] + new


@wrong("reducer", caught_by="keeps_the_cheapest", mistake="not_cleared")
def an_empty_list_clears():
    def collect(old, new):
        return list({one["name"]: one for one in old + new}.values()) if new else []


@wrong("finder", caught_by="searches_every_source", mistake="not_parallel")
def one_node_searches_everything():
    from langgraph.graph import StateGraph

    def build_finder(model, sources, checkpointer):
        def find(state):
            filters = dict(model.with_structured_output(Filters).invoke(state["request"]))
            return {"found": [one for source in sources for one in source.search(**filters)]}

        return StateGraph(dict).add_node(find).set_entry_point("find").compile(checkpointer)


@wrong("finder", caught_by="searches_every_source", mistake="parallel_writes")
def results_without_a_reducer():
    from typing import TypedDict

    from langgraph.graph import StateGraph
    from langgraph.types import Send

    class Search(TypedDict):
        request: str
        found: list

    def build_finder(model, sources, checkpointer):
        builder = StateGraph(Search)
        builder.add_node("search", lambda at: {"found": sources[at].search(None, None)})
        builder.set_conditional_entry_point(
            lambda _: [Send("search", at) for at in range(len(sources))]
        )
        return builder.compile(checkpointer)


@wrong("finder", caught_by="searches_every_source", mistake="source_in_state")
def sends_the_source_itself():
    from langgraph.graph import StateGraph
    from langgraph.types import Send

    def build_finder(model, sources, checkpointer):
        builder = StateGraph(dict).add_node("search", lambda task: None)
        builder.set_conditional_entry_point(lambda _: [Send("search", one) for one in sources])
        return builder.compile(checkpointer)


@wrong("finder", caught_by="refines_twice_at_most", mistake="runaway")
def refines_for_ever():
    from langgraph.graph import END, StateGraph

    def build_finder(model, sources, checkpointer):
        def parse(state):
            return dict(model.with_structured_output(Filters).invoke(state["request"]))

        def refine(filters):
            return filters | {"max_price": filters["max_price"] or 0}

        builder = StateGraph(dict).add_sequence([parse, refine]).set_entry_point("parse")
        builder.add_conditional_edges(
            "refine", lambda f: END if sources[0].search(**f) else "refine"
        )
        return builder.compile()


@wrong("finder", caught_by="remembers_the_filters", mistake="stale_results")
def never_clears_the_results():
    from typing import Annotated, TypedDict

    from langgraph.graph import StateGraph
    from langgraph.types import interrupt

    class Search(TypedDict):
        request: str
        found: Annotated[list, collect]
        filters: dict
        choice: dict

    def build_finder(model, sources, checkpointer):
        def find(state):
            stated = model.with_structured_output(Filters).invoke(state["request"])
            filters = state.get("filters", dict(stated)) | stated.model_dump(exclude_none=True)
            found = [one for source in sources for one in source.search(**filters)]
            return {"filters": filters, "found": found}

        def choose(state):
            options = {one["name"]: one for one in state["found"]}
            names = {"options": list(options)}
            name = interrupt(names) if len(options) > 1 else min(options, default=None)
            return {"choice": options.get(name)}

        builder = StateGraph(Search).add_sequence([find, choose])
        return builder.set_entry_point("find").compile(checkpointer)


@wrong("finder", caught_by="remembers_the_filters", mistake="filters_forgotten")
def every_request_stands_alone():
    from langgraph.graph import StateGraph

    def build_finder(model, sources, checkpointer):
        def find(state):
            stated = model.with_structured_output(Filters).invoke(state["request"])
            return {"choice": next(iter(sources[0].search(stated.city, stated.max_price)), None)}

        return StateGraph(dict).add_node(find).set_entry_point("find").compile(checkpointer)


@wrong("finder", caught_by="nothing_to_refine", mistake="filters_forgotten")
def a_price_of_zero_counts_as_unstated():
    from typing import Annotated, TypedDict

    from langgraph.graph import StateGraph
    from langgraph.types import Command, Send, interrupt

    class Search(TypedDict):
        request: str
        city: str | None
        max_price: float | None
        hits: Annotated[list, collect]
        left: int
        choice: dict | None

    def build_finder(model, sources, checkpointer):
        def searches(update):
            return Command(update=update, goto=[Send("ask", (at, update)) for at in positions])

        def read(state):
            stated = model.with_structured_output(Filters).invoke(state["request"])
            known = {key: new or state.get(key) for key, new in stated}
            return searches(known | {"hits": None, "left": 2})

        def ask(task):
            at, filters = task
            return {"hits": sources[at].search(filters["city"], filters["max_price"])}

        def decide(state):
            hits = {hit["name"]: hit for hit in state["hits"]}
            if not hits and state["max_price"] and state["left"]:
                wider = {"max_price": 2 * state["max_price"], "left": state["left"] - 1}
                return searches(wider | {"city": state["city"]})
            name = interrupt({"options": list(hits)}) if len(hits) > 1 else min(hits, default=None)
            return {"choice": hits.get(name)}

        positions = range(len(sources))
        builder = StateGraph(Search).add_node(read).add_sequence([ask, decide])
        return builder.set_entry_point("read").compile(checkpointer)


@wrong("finder", caught_by="a_whole_conversation", mistake="wrong_refinement")
def giving_up_uses_up_the_refinements():
    from typing import Annotated, TypedDict

    from langgraph.graph import StateGraph
    from langgraph.types import Command, Send, interrupt

    class Search(TypedDict):
        request: str
        filters: dict
        hits: Annotated[list, collect]
        tries: Annotated[int, lambda _, new: new]
        choice: dict | None

    def build_finder(model, sources, checkpointer):
        def read(state):
            stated = model.with_structured_output(Filters).invoke(state["request"])
            filters = state.get("filters", dict(stated)) | stated.model_dump(exclude_none=True)
            asks = [Send("ask", (at, filters)) for at in range(len(sources))]
            return Command(update={"filters": filters, "hits": None}, goto=asks)

        def ask(task):
            return {"hits": sources[task[0]].search(**task[1])}

        def decide(state):
            hits, filters = {hit["name"]: hit for hit in state["hits"]}, state["filters"]
            if not hits and filters["max_price"] is not None and state["tries"] < 2:
                filters = filters | {"max_price": 2 * filters["max_price"]}
                update = {"filters": filters, "tries": state["tries"] + 1}
                asks = [Send("ask", (at, filters)) for at in range(len(sources))]
                return Command(update=update, goto=asks)
            name = interrupt({"options": list(hits)}) if len(hits) > 1 else min(hits, default=None)
            return {"choice": hits.get(name), "tries": 0 if hits else state["tries"]}

        builder = StateGraph(Search).add_node(read).add_sequence([ask, decide])
        return builder.set_entry_point("read").compile(checkpointer)


@wrong("finder", caught_by="a_whole_conversation", mistake="not_parallel")
def refines_in_one_node():
    from typing import Annotated, TypedDict

    from langgraph.graph import StateGraph
    from langgraph.types import Command, Send, interrupt

    class Search(TypedDict):
        request: str
        filters: dict
        hits: Annotated[list, collect]
        tries: int
        choice: dict | None

    def build_finder(model, sources, checkpointer):
        def read(state):
            stated = model.with_structured_output(Filters).invoke(state["request"])
            filters = state.get("filters", dict(stated)) | stated.model_dump(exclude_none=True)
            asks = [Send("ask", (at, filters)) for at in range(len(sources))]
            return Command(update={"filters": filters, "hits": None, "tries": 0}, goto=asks)

        def ask(task):
            return {"hits": sources[task[0]].search(**task[1])}

        def decide(state):
            hits, filters = {hit["name"]: hit for hit in state["hits"]}, state["filters"]
            if not hits and filters["max_price"] is not None and state["tries"] < 2:
                filters = filters | {"max_price": 2 * filters["max_price"]}
                update = {"filters": filters, "tries": state["tries"] + 1}
                update["hits"] = [hit for source in sources for hit in source.search(**filters)]
                return Command(update=update, goto="decide")
            name = interrupt({"options": list(hits)}) if len(hits) > 1 else min(hits, default=None)
            return {"choice": hits.get(name)}

        builder = StateGraph(Search).add_node(read).add_sequence([ask, decide])
        return builder.set_entry_point("read").compile(checkpointer)


equivalent(
    "A `Send` names its node, so the list only serves drawings.",
    "build_finder: without 'search'",
    "build_finder: without 'search' #2",
)
