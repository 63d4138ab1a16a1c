"""An exercise's notebook as it was handed out, with each cell's role."""

import json
import re
from dataclasses import asdict, dataclass
from typing import Literal

from looplab.notebooks.reader import Cell, Notebook
from looplab.syntax import bound_names, defined_names

Role = Literal["given", "answer", "test", "extra", "text"]
"""`extra` is a code cell that nbgrader ignores, such as a hint; `text` is any other Markdown."""


@dataclass(frozen=True, eq=False)
class Slot:
    """One cell of the released notebook."""

    position: int
    role: Role
    cell: Cell
    names: tuple[str, ...]
    """What an answer must define, or what a given or extra cell sets."""


Template = tuple[Slot, ...]


def template_json(template: Template) -> bytes:
    """A workspace keeps each template, since the student edits the notebook itself."""
    return json.dumps(list(map(asdict, template)), ensure_ascii=False).encode()


def template_from(data: bytes) -> Template:
    return tuple(
        Slot(slot["position"], slot["role"], Cell(**slot["cell"]), tuple(slot["names"]))
        for slot in json.loads(data)
    )


def template_of(released: Notebook, solved: Notebook) -> Template:
    """It tells nothing of the solution that the released notebook does not."""
    solutions = {cell.grade_id: cell.source for cell in solved.cells}
    slots = []
    for position, cell in enumerate(released.cells):
        role, names = role_of(cell), set[str]()
        if role == "answer":
            names = asked_names(cell.source, solutions.get(cell.grade_id, ""))
        elif cell.kind == "code" and role != "test":
            names = (defined_names if role == "given" else bound_names)(cell.source)
        slots.append(Slot(position, role, cell, tuple(sorted(names))))
    return tuple(slots)


def role_of(cell: Cell) -> Role:
    """A cell that is graded and is also an answer is graded by hand."""
    if cell.marks.get("solution"):
        return "answer"
    if cell.marks.get("grade"):
        return "test"
    if cell.grade_id:
        return "given"
    return "extra" if cell.kind == "code" else "text"


def asked_names(starter: str, solution: str) -> set[str]:
    return defined_names(solution) & set(re.findall(r"\w+", starter))
