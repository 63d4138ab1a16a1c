"""A notebook with our changes and the instructor's, where they are to different cells."""

import json
from typing import Any

from loopgrader.building.edition import notebook_bytes
from loopgrader.building.given import Marks, is_same, mark_of, marks_in
from looplab.notebooks.reader import UnreadableNotebook
from looplab.workspace.merging import merge


def combined(key: str, base: Marks, saved: bytes, released: bytes) -> bytes | None:
    """None if both changed one cell, or the instructor reordered them."""
    own, new = marks_in(key, saved), marks_in(key, released)
    try:
        theirs, ours = json.loads(saved, strict=False), json.loads(released)
        cells = _cells(base, own, new, saved, released)
        metadata = {**ours["metadata"], **theirs["metadata"]}
    except (ValueError, KeyError, UnreadableNotebook):
        return None
    if cells is None and not is_same(own, base):
        return None
    return notebook_bytes({**ours, "cells": cells or ours["cells"], "metadata": metadata})


def _cells(base: Marks, own: Marks, new: Marks, saved: bytes, released: bytes) -> list[Any] | None:
    changed, kept = _changed(base, new), [id for id in own if id in base]
    if not kept or kept != [id for id in base if id in own]:
        return None
    if any(own.get(id) != new.get(id) for id in changed & _changed(base, own)):
        return None
    theirs = {cell.get("id"): cell for cell in json.loads(saved, strict=False)["cells"]}
    wanted = {id: theirs[id] for id in own.keys() - changed}
    for cell in (cell for cell in json.loads(released)["cells"] if cell["id"] in changed):
        tags = theirs.get(cell["id"], {}).get("metadata", {})
        tags.pop("nbgrader", None)
        wanted[cell["id"]] = {**cell, "metadata": tags | cell["metadata"]}
    # `merge` gives the order. It would undo a deletion, and take away an essay cell's points.
    laid = merge(saved, released, lambda cell: base.get(cell.id) == mark_of(cell)).data
    cells = [wanted.pop(cell["id"]) for cell in json.loads(laid)["cells"] if cell["id"] in wanted]
    return None if wanted else cells


def _changed(base: Marks, now: Marks) -> set[str]:
    return {id for id in {*base, *now} if base.get(id) != now.get(id)}
