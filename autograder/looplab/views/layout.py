"""Place a small directed graph in rows, with every edge routed around the nodes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

NODE_HEIGHT = 30
ROW_PITCH = 70
GAP = 22

Edge = tuple[str, str]
Point = tuple[float, float]
Slot = str | tuple[Edge, int]
"""What takes room in a row: a node, or an edge on its way through that row."""


@dataclass(frozen=True)
class Layout:
    width: float
    height: float
    centres: dict[str, Point]
    routes: dict[Edge, list[Point]]
    """From the source's border to the target's. An edge from a node to itself has no route."""


def lay_out(widths: Mapping[str, float], edges: Sequence[Edge], last: str) -> Layout:
    """The first node goes on top, and `last` in the bottom row."""
    edges = [edge for edge in edges if edge[0] != edge[1]]
    row_of = _rows_of_nodes(list(widths), edges, last)
    chains = {edge: _chain(edge, row_of) for edge in edges}
    rows: list[list[Slot]] = [[] for _row in range(max(row_of.values()) + 1)]
    for node, row in row_of.items():
        rows[row].append(node)
    for chain in chains.values():
        for slot in chain:
            if isinstance(slot, tuple):
                rows[slot[1]].append(slot)
    x = _columns(rows, widths, list(chains.values()))
    width = max(x[slot] + _width(slot, widths) / 2 for slot in x)
    y = {slot: n * ROW_PITCH + NODE_HEIGHT / 2 for n, row in enumerate(rows) for slot in row}
    centres = {node: (x[node], y[node]) for node in widths}
    routes = _routes(chains, widths, x, y)
    return Layout(width, (len(rows) - 1) * ROW_PITCH + NODE_HEIGHT, centres, routes)


def _rows_of_nodes(nodes: list[str], edges: Sequence[Edge], last: str) -> dict[str, int]:
    """Each node goes below all that lead to it, leaving out the edges that close a loop."""
    targets = defaultdict(list)
    for source, target in edges:
        targets[source].append(target)
    finished: list[str] = []
    seen: set[str] = set()
    stack = [(node, False) for node in reversed(nodes)]
    while stack:
        node, explored = stack.pop()
        if explored:
            finished.append(node)
        elif node not in seen:
            seen.add(node)
            stack += [(node, True), *((target, False) for target in reversed(targets[node]))]
    order = {node: position for position, node in enumerate(reversed(finished))}
    row_of = {node: int(node != nodes[0]) for node in nodes}
    for node in order:
        for target in targets[node]:
            if order[target] > order[node]:
                row_of[target] = max(row_of[target], row_of[node] + 1)
    if last in row_of:
        row_of[last] = max(row_of.values())
    return row_of


def _chain(edge: Edge, row_of: Mapping[str, int]) -> list[Slot]:
    """The slots that an edge passes, from top to bottom whichever way it points."""
    top, bottom = sorted(edge, key=row_of.__getitem__)
    return [top, *((edge, row) for row in range(row_of[top] + 1, row_of[bottom])), bottom]


def _width(slot: Slot, widths: Mapping[str, float]) -> float:
    return widths[slot] if isinstance(slot, str) else 0


def _columns(
    rows: list[list[Slot]], widths: Mapping[str, float], chains: list[list[Slot]]
) -> dict[Slot, float]:
    """Sweep down and up, pulling each slot towards its neighbours in the row before."""
    above, below = defaultdict(list), defaultdict(list)
    for chain in chains:
        for upper, lower in pairwise(chain):
            above[lower].append(upper)
            below[upper].append(lower)
    x: dict[Slot, float] = {slot: 0 for row in rows for slot in row}
    for sweep, neighbours in [(rows, above), (rows[::-1], below), (rows, above)]:
        for row in filter(None, sweep):
            wanted = {slot: fmean(x[near] for near in neighbours[slot] or [slot]) for slot in row}
            row.sort(key=wanted.__getitem__)
            x[row[0]] = wanted[row[0]]
            for left, right in pairwise(row):
                room = (_width(left, widths) + _width(right, widths)) / 2 + GAP
                x[right] = max(wanted[right], x[left] + room)
            drift = fmean(x[slot] - wanted[slot] for slot in row)
            x.update({slot: x[slot] - drift for slot in row})
    left_edge = min(x[slot] - _width(slot, widths) / 2 for slot in x)
    return {slot: position - left_edge for slot, position in x.items()}


def _routes(
    chains: Mapping[Edge, list[Slot]],
    widths: Mapping[str, float],
    x: Mapping[Slot, float],
    y: Mapping[Slot, float],
) -> dict[Edge, list[Point]]:
    half = NODE_HEIGHT / 2
    sides = defaultdict(list)
    for edge, chain in chains.items():
        sides[chain[0], half].append((x[chain[1]], edge))
        sides[chain[-1], -half].append((x[chain[-2]], edge))
    # The edges at one side of a node are spread along it, so that no two arrows overlap.
    ports = {}
    for (node, side), arriving in sides.items():
        pitch = min(18, (_width(node, widths) - 16) / len(arriving))
        for position, (_far, edge) in enumerate(sorted(arriving)):
            offset = (position - (len(arriving) - 1) / 2) * pitch
            ports[edge, side] = (x[node] + offset, y[node] + side)
    routes = {}
    for edge, chain in chains.items():
        through = [(x[slot], y[slot] + side) for slot in chain[1:-1] for side in (-half, half)]
        points = [ports[edge, half], *through, ports[edge, -half]]
        routes[edge] = points if chain[0] == edge[0] else points[::-1]
    return routes
