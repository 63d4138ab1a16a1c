"""Line a submitted notebook up with the released one, and mend ordinary damage on the way."""

import ast
import re
from dataclasses import dataclass, replace

from looplab.checking.exercise import HIDDEN_PART
from looplab.i18n import N_
from looplab.notebooks.note import Note
from looplab.notebooks.reader import Cell, Notebook
from looplab.notebooks.template import Slot, Template
from looplab.syntax import defined_names, line_span, needed_names, parsed

NO_METADATA = N_("Cells had lost their metadata, and were recognised by their content.")
RESTORED = N_("The cell {cell} was missing, and was put back.")
EDITED = N_("The read-only cell {cell} was edited. The original was used.")
COPIED = N_("The cell {cell} was there more than once.")
MOVED = N_("The cell {cell} was out of order, and was moved back.")
NOT_CODE = N_("The cell {cell} had been turned into text, and was run as code.")
RAISE_LEFT = N_("The line `raise NotImplementedError()` was left above some code, and was skipped.")

_FIXED = ("given", "answer", "test")
_STUB = re.compile(r"(?m)^raise NotImplementedError\b(\(\))?[ \t]*(#.*)?$")
_CODE_LINE = re.compile(r"(?m)^[^\s#]")
_CHECK_CALL = re.compile(r"""(?m)^looplab\.check\(\s*["']\w+["'],\s*["'](\w+)["']\s*\)\s*$""")


@dataclass(frozen=True, eq=False)
class Placed:
    """A cell of the mended notebook."""

    kind: str
    source: str
    slot: Slot | None = None
    """None for a cell that the student added."""
    code: str = ""
    """What is run for it, if anything."""
    is_of_a_release: bool = False
    """Whether it is as nbgrader released it, though perhaps in an earlier handout."""

    @property
    def role(self) -> str:
        return self.slot.role if self.slot else "added"

    @property
    def is_untouched(self) -> bool:
        return self.slot is not None and _same(self.source, self.slot.cell.source)


def repair(notebook: Notebook, template: Template) -> tuple[list[Placed], list[Note]]:
    """Every given, answer and test cell appears once. No code of the student's is dropped."""
    slots = _identify(notebook.cells, template)
    pairs = list(zip(notebook.cells, slots, strict=True))
    cells = [
        Placed(cell.kind, cell.source, slot, is_of_a_release=cell.fits_checksum)
        for cell, slot in pairs
    ]
    notes = []
    if any(slot and slot.role == "answer" for slot in slots) and not any(
        cell.grade_id for cell in notebook.cells
    ):
        notes.append(Note(NO_METADATA))
    fixed = [slot for slot in template if slot.role in _FIXED]
    for mend in (_keep_one, _put_back, _put_in_order):
        for slot in fixed:
            for message in mend(cells, slot):
                notes.append(Note(message, {"cell": slot.cell.grade_id}))
    if any(map(_has_code_below_its_stub, cells)):
        notes.append(Note(RAISE_LEFT))
    return _with_code(cells, template), notes


def part_checked_by(cell: Cell) -> str:
    """The part whose visible checks this cell runs, if any."""
    call = _CHECK_CALL.search(cell.source) if cell.kind == "code" else None
    return call[1] if call else ""


def _same(one: str, other: str) -> bool:
    return one.split() == other.split()


def _identify(cells: tuple[Cell, ...], template: Template) -> list[Slot | None]:
    by_grade_id = {slot.cell.grade_id: slot for slot in template if slot.cell.grade_id}
    by_id = {slot.cell.id: slot for slot in template if slot.cell.id}
    by_source = {slot.cell.source.strip(): slot for slot in template}
    slots = [
        by_grade_id.get(cell.grade_id) or by_source.get(cell.source.strip()) or by_id.get(cell.id)
        for cell in cells
    ]
    for position, cell in enumerate(cells):
        if not slots[position] and (part := part_checked_by(cell)):
            test = by_grade_id.get(part)
            slots[position] = test if test and test.role == "test" and test not in slots else None
    lost = (slot for role in ("answer", "given") for slot in template if slot.role == role)
    for wanted in (slot for slot in lost if slot not in slots):
        # Code before text, since a note of the student's may quote a definition.
        likeness = {
            position: (cell.kind == "code", len(shared))
            for position, cell in enumerate(cells)
            if not slots[position]
            and (shared := defined_names(cell.source).intersection(wanted.names))
            and (cell.kind == "code" or parsed(cell.source))
        }
        if likeness:
            slots[max(likeness, key=likeness.__getitem__)] = wanted
    return slots


def _keep_one(cells: list[Placed], slot: Slot) -> list[str]:
    """Other copies, and edits to a read-only cell, become cells that the student added."""
    copies = [cell for cell in cells if cell.slot is slot]
    if not copies:
        return []
    messages = [COPIED] if len(copies) > 1 else []
    if slot.role == "answer":
        kept = max(copies, key=lambda cell: (not cell.is_untouched, cell.kind == slot.cell.kind))
        mended = [replace(kept, kind=slot.cell.kind)]
        messages += [NOT_CODE] if kept.kind != slot.cell.kind == "code" else []
    else:
        kept = copies[-1 if slot.role == "test" else 0]
        mended = [_as_released(slot)]
        if not kept.is_untouched:
            mended.insert(0, replace(kept, slot=None))
            messages += [] if kept.is_of_a_release else [EDITED]
        elif kept.kind != slot.cell.kind:
            messages.append(NOT_CODE)
    others = {
        cell: [] if cell.is_untouched else [replace(cell, slot=None)]
        for cell in copies
        if cell is not kept
    }
    changes = {kept: mended, **others}
    cells[:] = [new for cell in cells for new in changes.get(cell, [cell])]
    return messages


def _as_released(slot: Slot) -> Placed:
    return Placed(slot.cell.kind, slot.cell.source, slot)


def _put_back(cells: list[Placed], slot: Slot) -> list[str]:
    """A given cell goes as early as it can, and the others after the student's cells nearby."""
    if any(cell.slot is slot for cell in cells):
        return []
    order = [cell.slot.position if cell.slot else None for cell in cells]
    earlier = [n for n, at in enumerate(order) if at is not None and at < slot.position]
    place = max(earlier, default=-1) + 1
    while slot.role != "given" and place < len(cells) and order[place] is None:
        place += 1
    cells.insert(place, _as_released(slot))
    return [RESTORED]


def _put_in_order(cells: list[Placed], slot: Slot) -> list[str]:
    """A given cell comes before the answers that follow it, and a test after those before it."""
    here = next(n for n, cell in enumerate(cells) if cell.slot is slot)
    others = [(n, cell.slot) for n, cell in enumerate(cells) if cell.slot and cell.role in _FIXED]
    place = here
    if slot.role == "given":
        later = (
            n for n, other in others if other.position > slot.position and other.role != "test"
        )
        place = min([here, *later])
    elif slot.role == "test":
        place = max([here, *(n for n, other in others if other.position < slot.position)])
    cells.insert(place, cells.pop(here))
    # The hidden checks run last, wherever their cell is.
    return [MOVED] if place != here and slot.cell.grade_id != HIDDEN_PART else []


def _with_code(cells: list[Placed], template: Template) -> list[Placed]:
    """Decide what runs. An untouched extra cell does only if other code needs what it sets."""
    planned = []
    defined: set[str] = set()
    for cell in cells:
        code = cell.source if cell.kind == "code" and cell.role != "test" else ""
        if "NotImplementedError" in code and defined & defined_names(code):
            code = _without_starters(code, defined, template)
        if not cell.is_untouched:
            defined |= defined_names(code)
        planned.append(replace(cell, code=code))
    optional = [cell for cell in planned if cell.role == "extra" and cell.is_untouched]
    offered = {name for cell in optional if cell.slot for name in cell.slot.names}
    needed = {
        name
        for cell in planned
        if cell not in optional and any(name in cell.code for name in offered)
        for name in needed_names(cell.code)
    }
    skipped = set()
    for cell in reversed(optional):
        if cell.slot and needed.intersection(cell.slot.names):
            needed |= needed_names(cell.code)
        else:
            skipped.add(cell)
    return [replace(cell, code="") if cell in skipped else cell for cell in planned]


def _has_code_below_its_stub(cell: Placed) -> bool:
    stub = _STUB.search(cell.source) if cell.kind == "code" and not cell.is_untouched else None
    return bool(stub and _CODE_LINE.search(cell.source, stub.end()))


def _without_starters(code: str, answered: set[str], template: Template) -> str:
    """A definition left as it came must not overwrite the answer that an earlier cell gave."""
    trees = (parsed(slot.cell.source) for slot in template if slot.role == "answer")
    starters = {ast.dump(part) for tree in trees if tree for part in tree.body}
    lines = code.split("\n")
    tree = parsed(code)
    for part in tree.body if tree else ():
        if getattr(part, "name", "") in answered and ast.dump(part) in starters:
            span = line_span(part)
            lines[span] = [""] * len(lines[span])
    return "\n".join(lines)
