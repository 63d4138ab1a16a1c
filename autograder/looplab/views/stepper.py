"""A run, one step at a time, beside a picture of its graph."""

from textwrap import indent
from typing import Any

from markupsafe import Markup

from looplab.host import is_grading
from looplab.i18n import _
from looplab.trace import trace_of
from looplab.views.conversation import excerpt_html, trace_html
from looplab.views.diagram import Diagram
from looplab.views.markup import clip, facts, foldable, join, prose, table, tag, view
from looplab.views.present import bundle_of, present
from looplab.views.recording import Recording, arecord, record
from looplab.views.scenes import Scene, request_summary, scenes_of, usage
from looplab.views.state import messages_in, values_in
from looplab.views.verdicts import error_html, error_text


def step(graph: Any, question_or_input: Any, config: Any = None, **options: Any) -> None:
    """Run a compiled graph or an agent once, then walk through the run forwards and back.

    Text is asked as a question. Anything else is the graph's input, as `invoke` takes it, and
    `options` such as `context=` go to the graph too.
    """
    if not is_grading():
        _present(graph, record(graph, _input_for(graph, question_or_input), config, **options))


async def astep(graph: Any, question_or_input: Any, config: Any = None, **options: Any) -> None:
    """`step` for a graph with async nodes or tools. Write `await` before it."""
    if not is_grading():
        graph_input = _input_for(graph, question_or_input)
        _present(graph, await arecord(graph, graph_input, config, **options))


def _input_for(graph: Any, question_or_input: Any) -> Any:
    if not hasattr(graph, "stream_channels"):
        raise TypeError(_("step() needs an agent or a compiled graph. Did you call .compile()?"))
    if isinstance(question_or_input, str) and "messages" in graph.channels:
        return {"messages": [("user", question_or_input)]}
    return question_or_input


def _present(graph: Any, run: Recording) -> None:
    stepper = Stepper(run, Diagram(graph))
    present(bundle_of(stepper.text(), stepper.html()), stepper.widget)


class Stepper:
    def __init__(self, run: Recording, diagram: Diagram) -> None:
        self._run = run
        self._diagram = diagram
        self._scenes = scenes_of(run)

    def text(self) -> str:
        return "\n".join([*map(scene_text, self._scenes), usage(self._run, self._run.steps)])

    def html(self) -> Markup:
        """Every step at once, each with only what it added, so that the size is linear."""
        walk = (tag("li", f"frame {scene.tone}", _overview(scene)) for scene in self._scenes)
        return self._beside_graph(len(self._scenes) - 1, tag("ul", "walk", walk))

    def html_at(self, position: int) -> Markup:
        scene = self._scenes[position]
        return self._beside_graph(position, tag("div", f"frame {scene.tone}", _close_up(scene)))

    def widget(self) -> Any:
        import ipywidgets as widgets

        last = len(self._scenes) - 1
        back = widgets.Button(description="← " + _("Back"))
        forward = widgets.Button(description=_("Forward") + " →", button_style="primary")
        slider = widgets.IntSlider(max=last, readout=False, tooltip=_("Position in the run"))
        slider.layout = {"flex": "1 1 8em", "width": "auto"}
        stage = widgets.HTML(self.html_at(0))

        def draw(change: Any) -> None:
            stage.value = self.html_at(change["new"])

        # The slider keeps itself in range. A button disabled at its end would lose the focus.
        back.on_click(lambda button: slider.set_trait("value", slider.value - 1))
        forward.on_click(lambda button: slider.set_trait("value", slider.value + 1))
        slider.observe(draw, "value")
        return widgets.VBox([widgets.HBox([back, forward, slider]), stage])

    def _beside_graph(self, position: int, body: Markup) -> Markup:
        scene = self._scenes[position]
        came_from = self._scenes[position - 1].nodes if position else ()
        picture = self._diagram.html(scene.nodes, came_from)
        left = tag("div", "", picture, gauge(self._run, scene.steps))
        return view("steps", tag("div", "panes", left, body))


def gauge(run: Recording, steps: int) -> Markup:
    label = usage(run, steps)
    warning = {"high": run.limit - 0.5, "optimum": 0}
    meter = tag("meter", value=run.used(steps), max=run.limit, aria_label=label, **warning)
    return tag("div", "gauge dim", meter, label)


def news_html(scene: Scene) -> Markup:
    error = error_html(scene.error) if scene.error else None
    news = tag("div", f"news {scene.tone}", prose(scene.news), error) if scene.news else None
    return join(news, (tag("p", "", prose(note)) for note in scene.notes))


def scene_text(scene: Scene) -> str:
    lines = [
        scene.news,
        error_text(scene.error) if scene.error else "",
        *scene.notes,
        *map(request_summary, scene.requests),
        *(clip(str(message)) for message in scene.written),
        *(f"{key}: {' → '.join(filter(None, change))}" for key, change in scene.changes.items()),
    ]
    return "\n".join([scene.title, *(indent(line, "    ") for line in lines if line)])


def _overview(scene: Scene) -> Markup:
    return join(
        tag("div", "", tag("b", "", scene.title)),
        news_html(scene),
        (tag("p", "dim", request_summary(request)) for request in scene.requests),
        excerpt_html(scene.written) if scene.written else None,
        _changes_html(scene),
    )


def _close_up(scene: Scene) -> Markup:
    messages, values = messages_in(scene.state), values_in(scene.state)
    requests = (
        foldable(request_summary(request), trace_html(trace_of(request.messages), partial=True))
        for request in scene.requests
    )
    # The box is laid out from the bottom, so that a long conversation shows its latest messages.
    so_far = tag("div", "recent", trace_html(messages, partial=True), tabindex=0)
    return join(
        tag("div", "", tag("b", "", scene.title)),
        news_html(scene),
        _changes_html(scene),
        foldable(_("The whole state"), _values_html(values)) if values and scene.steps else None,
        requests,
        join(tag("p", "dim", _("Messages so far")), so_far) if messages else None,
    )


def _changes_html(scene: Scene) -> Markup | None:
    if not scene.steps:
        return _values_html(values_in(scene.state))
    rows = [
        tag("tr", "", tag("td", "", key), tag("td", "dim", old or "–"), tag("td", "", new))
        for key, (old, new) in scene.changes.items()
    ]
    return table((_("State"), _("Before"), _("After")), rows) if rows else None


def _values_html(values: dict[str, str]) -> Markup | None:
    return facts((key, tag("code", "", text)) for key, text in values.items()) if values else None
