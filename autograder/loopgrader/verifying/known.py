"""The known answers that apply to an exercise as a course directory has it."""

import ast
from dataclasses import dataclass, field
from pathlib import Path

from loopgrader.building.answers import Answer, parse_answers, parse_equivalents
from loopgrader.building.given import marks_in
from loopgrader.building.translation import translated
from loopgrader.content import CONTENT
from loopgrader.coursedir import Course
from loopgrader.exercises import Released, answers_file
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
    """Ours were written for our solution and our checks, which the instructor may have edited."""
    own, folder = answers_file(course, released.id), CONTENT / "exercises" / released.id
    if own.is_file() and not _is_installed(own, folder / "answers.py", course.edition):
        try:
            source = decoded(own.read_bytes())
            return Known(parse_answers(source), parse_equivalents(source), is_exact=True)
        except (SyntaxError, ValueError, TypeError) as error:
            raise UserError(f"{course.shown(own)} cannot be read: {error}") from error
    if not folder.is_dir():
        return Known()
    source, notebook = (
        translated(folder / name, course.edition) for name in ("answers.py", f"{released.id}.ipynb")
    )
    if _program(parse_notebook(notebook.encode())) != _program(released.solution):
        return Known(equivalents=parse_equivalents(source))
    files = {
        "checks": course.visible_checks(released.id),
        "hidden": course.hidden_checks(released.id),
    }
    is_exact = all(_is_installed(files[n], folder / f"{n}.py", course.edition) for n in files)
    return Known(parse_answers(source), parse_equivalents(source), is_exact)


def _is_installed(own: Path, installed: Path, edition: str) -> bool:
    ours = translated(installed, edition).encode() if installed.is_file() else None
    return ours is not None and marks_in("", own.read_bytes()) == marks_in("", ours)


def _program(notebook: Notebook) -> list[str]:
    """The given code and the solution, whatever their comments and layout."""
    cells = [c for c in notebook.cells if c.kind == "code" and role_of(c) in ("given", "answer")]
    return [ast.dump(tree) if (tree := parsed(cell.source)) else cell.source for cell in cells]
