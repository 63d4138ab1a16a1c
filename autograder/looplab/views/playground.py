"""An agent to play with: change the question, the tools or the limit, and see the run change."""

from collections.abc import Sequence
from typing import Any

from langchain.agents import create_agent
from langchain_core.tools import BaseTool, tool
from markupsafe import Markup

from looplab.host import is_grading
from looplab.i18n import _
from looplab.model.fake import FakeModel
from looplab.views.conversation import trace_html, trace_text
from looplab.views.markup import facts, tag, view
from looplab.views.present import bundle_of, present
from looplab.views.recording import Recording, record
from looplab.views.scenes import ending, usage
from looplab.views.state import messages_in
from looplab.views.stepper import gauge, news_html, scene_text

_SLIDER_END = 25


def playground(
    tools: Sequence[Any], question: str = "", model: Any = None, *, recursion_limit: int = 10
) -> None:
    """Build an agent from `tools` and run it again whenever a control changes.

    `model` is anything that `create_agent` takes; by default it is the offline model.
    """
    if is_grading():
        return
    tools = [item if isinstance(item, BaseTool) else tool(item) for item in tools]
    model = model or FakeModel()
    question = question or _("Hello!")
    run = _ask(model, tools, question, recursion_limit)
    title = _("Playground: run this cell to change the question, the tools and the limit.")
    text = [
        title,
        trace_text(messages_in(run.last)),
        scene_text(ending(run)),
        usage(run, run.steps),
    ]
    offered = facts((item.name, item.description) for item in tools)
    html = view("steps", tag("div", "frame", tag("p", "dim", title), offered, _run_html(run)))
    present(bundle_of("\n".join(text), html), lambda: _widget(model, tools, question, run))


def _ask(model: Any, tools: Sequence[BaseTool], question: str, limit: int) -> Recording:
    agent = create_agent(model, tools=tools)
    return record(agent, {"messages": [("user", question)]}, {"recursion_limit": limit})


def _run_html(run: Recording) -> Markup:
    trace = trace_html(messages_in(run.last))
    return trace + news_html(ending(run)) + gauge(run, run.steps)


def _widget(model: Any, tools: Sequence[BaseTool], question: str, first_run: Recording) -> Any:
    import ipywidgets as widgets

    # Without continuous updates a run starts on Enter or on leaving a control, not at each key.
    settings = {"continuous_update": False, "style": {"description_width": "initial"}}
    wide = {"flex": "1 1 16em", "width": "auto"}
    asked = widgets.Text(question, description=_("Question"), layout=wide, **settings)
    again = widgets.Button(description=_("Run"), button_style="primary")
    limit = widgets.IntSlider(
        first_run.limit,
        min=1,
        max=max(_SLIDER_END, first_run.limit),
        description="recursion_limit",
        layout=wide,
        **settings,
    )
    switches = [
        widgets.Checkbox(True, description=item.name, indent=False, layout={"width": "13em"})
        for item in tools
    ]
    descriptions = [
        widgets.Textarea(
            item.description,
            rows=2,
            tooltip=_("What the model is told about {tool}").format(tool=item.name),
            layout=wide,
            **settings,
        )
        for item in tools
    ]
    stage = widgets.HTML()

    def draw(run: Recording) -> None:
        stage.value = view("steps", tag("div", "frame", _run_html(run)))

    def rerun(event: Any) -> None:
        offered = [
            item.model_copy(update={"description": description.value})
            for item, switch, description in zip(tools, switches, descriptions, strict=True)
            if switch.value
        ]
        draw(_ask(model, offered, asked.value, limit.value))

    draw(first_run)
    again.on_click(rerun)
    for control in (asked, limit, *switches, *descriptions):
        control.observe(rerun, "value")
    rows = [(asked, again), *zip(switches, descriptions, strict=True), (limit,)]
    return widgets.VBox([widgets.VBox(list(map(widgets.HBox, rows))).add_class("ll-panel"), stage])
