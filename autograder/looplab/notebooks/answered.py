"""Tell a notebook with an answer in it from one that was only opened, run or annotated."""

import ast

from looplab.notebooks.reader import Notebook
from looplab.notebooks.repair import Placed, repair
from looplab.notebooks.template import Template
from looplab.syntax import bound_names, defined_names, parsed

_DEFINING = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign


def has_answers(notebook: Notebook, template: Template) -> bool:
    """An answer sets a name that is asked for, anywhere, or defines anything in an answer cell."""
    slots = [slot for slot in template if slot.role == "answer"]
    asked = {name for slot in slots for name in slot.names}
    starters = (parsed(slot.cell.source) for slot in slots)
    given = {ast.dump(statement) for tree in starters if tree for statement in tree.body}

    def is_answer(cell: Placed) -> bool:
        if cell.is_untouched or cell.is_of_a_release:
            return False
        is_in_place = cell.role == "answer"
        if (tree := parsed(cell.source) if cell.kind == "code" else None) is None:
            return is_in_place or (cell.kind == "code" and bool(asked & defined_names(cell.source)))
        return any(
            (is_in_place and any(isinstance(part, _DEFINING) for part in ast.walk(statement)))
            or asked & bound_names(ast.unparse(statement))
            for statement in tree.body
            if ast.dump(statement) not in given
        )

    try:
        return any(map(is_answer, repair(notebook, template)[0]))
    except RecursionError:  # No starter is nested so deeply.
        return True
