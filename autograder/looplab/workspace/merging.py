"""A newer release of a notebook, with all that the student wrote in the older one."""

import json
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from looplab.notebooks.reader import DAMAGED, Cell, UnreadableNotebook, parse_notebook
from looplab.notebooks.repair import identify
from looplab.notebooks.template import Slot, template_of

RawCell = dict[str, Any]


@dataclass(frozen=True)
class Merged:
    data: bytes
    clashes: int
    """Cells that both the student and the course changed. Both versions are there."""


def merge(saved: bytes, released: bytes, is_given: Callable[[Cell], bool]) -> Merged:
    """`is_given` tells a cell that is exactly as some earlier release had it."""
    cells, fresh = parse_notebook(saved).cells, parse_notebook(released)
    own, new = json.loads(saved, strict=False), json.loads(released)
    if "cells" not in own:
        raise UnreadableNotebook(DAMAGED)
    template = template_of(fresh, fresh)
    places = _places(cells, identify(cells, template))
    # Each of the student's cells stays under the course's cell that it stood under.
    groups: dict[Slot | None, list[RawCell]] = {None: []}
    groups |= {slot: [new["cells"][slot.position]] for slot in template}
    above, clashes = None, 0
    for position, (cell, raw) in enumerate(zip(cells, own["cells"], strict=True)):
        is_theirs = not (is_given(cell) or cell.fits_checksum)
        if (slot := places.get(position)) is None:
            groups[above] += [_as_added(raw)] if is_theirs else []
            continue
        above, (latest,) = slot, groups[slot]
        is_same = (cell.kind, cell.source) == (slot.cell.kind, slot.cell.source)
        if is_same or (is_theirs and (slot.role == "answer" or is_given(slot.cell))):
            metadata = {**raw.get("metadata", {}), **latest["metadata"]}
            groups[slot] = [{**raw, "id": latest.get("id"), "metadata": metadata}]
        elif is_theirs:
            # As in grading, a given cell has the last word over an edited copy of it.
            groups[slot].insert(slot.role != "given", _as_added({**raw, "id": None}))
            clashes += 1
    merged = _with_own_ids([raw for group in groups.values() for raw in group])
    metadata = {**new["metadata"], **own.get("metadata", {})}
    content = {**new, "cells": merged, "metadata": metadata, "nbformat_minor": 5}
    if content == own:
        return Merged(saved, 0)
    text = json.dumps(content, indent=1, ensure_ascii=False) + "\n"
    return Merged(text.encode(errors="backslashreplace"), clashes)


def _places(cells: tuple[Cell, ...], slots: list[Slot | None]) -> dict[int, Slot]:
    """By position, the one cell that stands for each slot. Any other is a copy."""
    chosen: dict[Slot, int] = {}
    for position, slot in enumerate(slots):
        if slot and (slot not in chosen or cells[position].id == slot.cell.id):
            chosen[slot] = position
    return {position: slot for slot, position in chosen.items()}


def _as_added(raw: RawCell) -> RawCell:
    locks = ("nbgrader", "editable", "deletable")
    metadata = {key: value for key, value in raw.get("metadata", {}).items() if key not in locks}
    return {**raw, "metadata": metadata}


def _with_own_ids(cells: list[RawCell]) -> list[RawCell]:
    seen = set()
    for cell in cells:
        if not cell.get("id") or cell["id"] in seen:
            cell["id"] = str(uuid.uuid4())
        seen.add(cell["id"])
    return cells
