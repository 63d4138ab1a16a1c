"""A compiled graph as an SVG picture, drawn with no service and no script."""

from collections.abc import Collection
from itertools import pairwise
from typing import Any

from markupsafe import Markup

from looplab.i18n import _
from looplab.views.layout import NODE_HEIGHT, Edge, Point, lay_out
from looplab.views.markup import tag, view

START, END = "__start__", "__end__"

_LABELS = {START: "START", END: "END"}
_CHARACTER_WIDTH = 7.3
_MARGIN = 24
_ARROW = 7


class Diagram:
    def __init__(self, graph: Any) -> None:
        drawable = graph.get_graph()
        self._conditional = {(e.source, e.target): e.conditional for e in drawable.edges}
        self._labels = {node: _LABELS.get(node, node) for node in drawable.nodes}
        self._widths = {
            node: max(64, len(label) * _CHARACTER_WIDTH + 28)
            for node, label in self._labels.items()
        }
        self._layout = lay_out(self._widths, list(self._conditional), last=END)

    def html(self, active: Collection[str] = (), came_from: Collection[str] = ()) -> Markup:
        """The `active` nodes are lit, and so are the edges by which the run reached them."""
        edges = (
            self._edge(edge, edge[0] in came_from and edge[1] in active)
            for edge in self._conditional
        )
        nodes = (self._node(node, node in active) for node in self._labels)
        width, height = round(self._layout.width) + 2 * _MARGIN, self._layout.height + 8
        links = ", ".join(" → ".join(map(self._labels.__getitem__, e)) for e in self._conditional)
        in_words = _("The graph: {edges}").format(edges=links)
        picture = tag(
            "svg",
            "",
            edges,
            nodes,
            viewBox=f"{-_MARGIN} -4 {width} {height}",
            width=width,
            role="img",
            aria_label=in_words,
            fill="none",
            text_anchor="middle",
        )
        # An untrusted notebook loses both SVG and styles, and then shows only the words.
        return view("graph", tag("div", "", picture, hidden="hidden"), tag("p", "", in_words))

    def _node(self, node: str, lit: bool) -> Markup:
        x, y = self._layout.centres[node]
        width = self._widths[node]
        box = tag(
            "rect",
            x=round(x - width / 2),
            y=round(y - NODE_HEIGHT / 2),
            width=round(width),
            height=NODE_HEIGHT,
            rx=15 if node in _LABELS else 6,
            stroke="currentColor",
        )
        label = tag("text", "", self._labels[node], x=round(x), y=round(y + 4), fill="currentColor")
        return tag("g", "lit" if lit else "", box, label, " ")

    def _edge(self, edge: Edge, lit: bool) -> Markup:
        line, head = (
            self._loop(edge[0]) if edge[0] == edge[1] else _arrow(self._layout.routes[edge])
        )
        dashes = {"stroke_dasharray": "4 3"} if self._conditional[edge] else {}
        return tag(
            "g",
            "lit" if lit else "",
            tag("path", d=line, stroke="currentColor", **dashes),
            tag("path", d=head, fill="currentColor"),
        )

    def _loop(self, node: str) -> tuple[str, str]:
        x, y = self._layout.centres[node]
        x += self._widths[node] / 2
        return f"M{x:.0f} {y - 8:.0f}c24-8 24 16 {_ARROW} 16", f"M{x:.0f} {y + 8:.0f}l{_ARROW}-4v8z"


def _arrow(route: list[Point]) -> tuple[str, str]:
    """The path data of a smooth line along the route, and of the head at its end."""
    tip_x, tip_y = route[-1]
    back = -_ARROW if tip_y > route[-2][1] else _ARROW
    line = f"M{route[0][0]:.0f} {route[0][1]:.0f}"
    for (x0, y0), (x1, y1) in pairwise([*route[:-1], (tip_x, tip_y + back)]):
        middle = (y0 + y1) / 2
        line += f"C{x0:.0f} {middle:.0f} {x1:.0f} {middle:.0f} {x1:.0f} {y1:.0f}"
    return line, f"M{tip_x:.0f} {tip_y:.0f}l-4 {back}h8z"
