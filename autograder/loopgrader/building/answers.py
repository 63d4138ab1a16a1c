"""An exercise's known answers, and the notebook that each would be handed in as."""

import ast
import copy
import textwrap
from dataclasses import dataclass
from typing import Any

from loopgrader.building.translation import translated
from loopgrader.content import CONTENT


@dataclass(frozen=True)
class Answer:
    name: str
    parts: tuple[str, ...]
    code: str
    caught_by: str = ""
    """For a wrong answer, the check that must fail, and the code of the mistake it must name."""
    mistake: str = ""
    is_right: bool = True

    @property
    def cells(self) -> dict[str, str]:
        """By grade id. The code goes in the first part's cell, and the others are emptied."""
        return {f"{part}_answer": "" if at else self.code for at, part in enumerate(self.parts)}


SOLUTION = Answer("solution", (), "")


def load_answers(exercise: str, edition: str = "en") -> list[Answer]:
    """The solution, then the entries of the installed `answers.py`."""
    source = translated(CONTENT / "exercises" / exercise / "answers.py", edition)
    return [SOLUTION, *parse_answers(source)]


def parse_answers(source: str) -> list[Answer]:
    """A file of known answers is read and never run."""
    lines = source.splitlines()
    answers = []
    for node in ast.parse(source).body:
        match node:
            case ast.FunctionDef(
                decorator_list=[ast.Call(ast.Name("right" | "wrong" as kind)) as mark]
            ):
                code = textwrap.dedent("\n".join(lines[node.lineno : node.end_lineno]))
                parts = tuple(map(ast.literal_eval, mark.args))
                verdict = {str(key.arg): ast.literal_eval(key.value) for key in mark.keywords}
                answers.append(Answer(node.name, parts, code, is_right=kind == "right", **verdict))
            case ast.FunctionDef():
                raise ValueError(f"{node.name} needs one mark, @right(PART) or @wrong(PART).")
    return answers


def parse_equivalents(source: str) -> dict[str, str]:
    """By a mutant's name, the reason in the `equivalent(reason, *names)` that lists it."""
    reasons: dict[str, str] = {}
    for node in ast.parse(source).body:
        match node:
            case ast.Expr(ast.Call(ast.Name("equivalent"), arguments)):
                reason, *names = map(ast.literal_eval, arguments)
                if not (names and str(reason).strip()):
                    raise ValueError(f"line {node.lineno} needs a reason, then a mutant's name.")
                reasons |= dict.fromkeys(names, reason)
    return reasons


def answered(release: Any, source: Any, answer: Answer) -> Any:
    """The released notebook, filled in with this answer and, elsewhere, with the solution."""
    code = {
        cell.metadata.nbgrader.grade_id: "\n".join(
            line for line in cell.source.splitlines() if not line.endswith(" SOLUTION")
        )
        for cell in source.cells
        if cell.metadata.get("nbgrader", {}).get("solution")
    }
    code |= answer.cells
    notebook = copy.deepcopy(release)
    for cell in notebook.cells:
        cell.source = code.get(cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source)
    return notebook
