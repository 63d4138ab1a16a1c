"""The known answers that apply to an exercise as a course directory has it."""

import ast
from dataclasses import dataclass, field

from loopgrader.building.answers import Answer, parse_answers, parse_equivalents
from loopgrader.building.translation import translated
from loopgrader.content import CONTENT
from loopgrader.coursedir import Course
from loopgrader.exercises import Released
from looplab.errors import UserError
from looplab.notebooks.reader import Notebook, parse_notebook
from looplab.notebooks.template import role_of
from looplab.syntax import parsed
from looplab.text import decoded


@dataclass(frozen=True)
class Known:
    answers: list[Answer] = field(default_factory=list)
    equivalents: dict[str, str] = field(default_factory=dict)
    """By a mutant's name, why it is no wrong answer."""
    is_exact: bool = False
    """Whether they were written for these very checks, whose names and mistakes they may cite."""


def known_for(course: Course, released: Released) -> Known:
    own = course.hidden_checks(released.id).parent / "answers" / f"{released.id}.py"
    if own.is_file():
        try:
            source = decoded(own.read_bytes())
            return Known(parse_answers(source), parse_equivalents(source), is_exact=True)
        except (SyntaxError, ValueError, TypeError) as error:
            raise UserError(f"{course.shown(own)} cannot be read: {error}") from error
    folder = CONTENT / "exercises" / released.id
    if not folder.is_dir():
        return Known()
    source, checks, hidden, notebook = (
        translated(folder / name, course.edition)
        for name in ("answers.py", "checks.py", "hidden.py", f"{released.id}.ipynb")
    )
    if _program(parse_notebook(notebook.encode())) != _program(released.solution):
        return Known(equivalents=parse_equivalents(source))
    files = course.visible_checks(released.id), course.hidden_checks(released.id)
    is_exact = [path.read_text(encoding="utf-8") for path in files] == [checks, hidden]
    return Known(parse_answers(source), parse_equivalents(source), is_exact)


def _program(notebook: Notebook) -> list[str]:
    """The given code and the solution, whatever their comments and layout."""
    cells = [c for c in notebook.cells if c.kind == "code" and role_of(c) in ("given", "answer")]
    return [ast.dump(tree) if (tree := parsed(cell.source)) else cell.source for cell in cells]
