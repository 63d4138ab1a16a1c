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

    @property
    def is_right(self) -> bool:
        return not self.caught_by


SOLUTION = Answer("solution", (), "")


def load_answers(exercise: str, edition: str = "en") -> list[Answer]:
    """The solution, then the entries of `answers.py`, which is read and never run."""
    source = translated(CONTENT / "exercises" / exercise / "answers.py", edition)
    lines = source.splitlines()
    answers = [SOLUTION]
    for node in ast.parse(source).body:
        match node:
            case ast.FunctionDef(decorator_list=[ast.Call() as mark]):
                code = textwrap.dedent("\n".join(lines[node.lineno : node.end_lineno]))
                parts = tuple(map(ast.literal_eval, mark.args))
                verdict = {str(key.arg): ast.literal_eval(key.value) for key in mark.keywords}
                answers.append(Answer(node.name, parts, code, **verdict))
    return answers


def answered(release: Any, source: Any, answer: Answer) -> Any:
    """The released notebook, filled in with this answer and, elsewhere, with the solution."""
    code = {
        cell.metadata.nbgrader.grade_id: "\n".join(
            line for line in cell.source.splitlines() if not line.endswith(" SOLUTION")
        )
        for cell in source.cells
        if cell.metadata.get("nbgrader", {}).get("solution")
    }
    for position, part in enumerate(answer.parts):
        code[f"{part}_answer"] = "" if position else answer.code
    notebook = copy.deepcopy(release)
    for cell in notebook.cells:
        cell.source = code.get(cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source)
    return notebook
