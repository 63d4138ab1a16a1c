"""A notebook with our changes and the instructor's, where they are to different cells."""

import json

from loopgrader.building.edition import notebook_bytes
from loopgrader.building.given import Marks, is_same, mark_of, marks_in
from looplab.notebooks.reader import UnreadableNotebook
from looplab.workspace.merging import merge


def combined(key: str, base: Marks, saved: bytes, released: bytes) -> bytes | None:
    """None if both changed one cell, or the instructor reordered them."""
    own, new = marks_in(key, saved), marks_in(key, released)
    try:
        theirs, ours = json.loads(saved, strict=False), json.loads(released)
        cells = ours["cells"]
        if not is_same(own, base):
            changed = _changed(base, new)
            clashes = (own.get(id) != new.get(id) for id in changed & _changed(base, own))
            if any(clashes) or [id for id in own if id in base] != [id for id in base if id in own]:
                return None
            # `merge` gives the order. It would undo a deletion, and an essay cell's points.
            laid = merge(saved, released, lambda cell: base.get(cell.id) == mark_of(cell)).data
            wanted = {c["id"]: c for c in theirs["cells"] if c["id"] in own.keys() - changed}
            wanted |= {c["id"]: c for c in ours["cells"] if c["id"] in changed}
            cells = [wanted.pop(c["id"]) for c in json.loads(laid)["cells"] if c["id"] in wanted]
            if wanted:
                return None
        metadata = {**ours["metadata"], **theirs["metadata"]}
    except (ValueError, KeyError, UnreadableNotebook):
        return None
    return notebook_bytes({**ours, "cells": cells, "metadata": metadata})


def _changed(base: Marks, now: Marks) -> set[str]:
    return {id for id in {*base, *now} if base.get(id) != now.get(id)}
