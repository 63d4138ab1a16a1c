"""The course's source, as this installation carries it."""

from functools import cache
from pathlib import Path

from looplab.syllabus import Syllabus, load_syllabus

_PACKAGE = Path(__file__).parent
_INSTALLED = (_PACKAGE / "_course").is_dir()

CONTENT = _PACKAGE / "_course" if _INSTALLED else _PACKAGE.parents[1] / "course"
"""Holds the solutions and the hidden checks."""
PINS = (_PACKAGE if _INSTALLED else CONTENT.parent) / "requirements.txt"
TEMPLATES = _PACKAGE / "building" / "templates"


@cache
def installed_syllabus() -> Syllabus:
    return load_syllabus(CONTENT)


def files_under(folder: Path) -> list[Path]:
    """A folder's files, without caches, checkpoints and private settings such as `.env`."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(
            part.startswith(".") or part == "__pycache__" for part in path.relative_to(folder).parts
        )
    )
