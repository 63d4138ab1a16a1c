"""What the course gave to everyone, and so how much a mark tells about who wrote it."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from loopgrader.content import files_under
from loopgrader.copying.marks import Mark, marks_in, words_of
from loopgrader.coursedir import Course
from loopgrader.named_files import assignment_files
from looplab.notebooks.companions import CHECKS
from looplab.notebooks.reader import UnreadableNotebook, parse_notebook
from looplab.text import decoded

SOLUTION_MARKER = Mark("comment", ("begin", "solution"))
"""nbgrader takes it out of what students get."""

_RUN = 3
"""Tokens or words that must follow one another, for them to count as given."""
_MOST = {"statement": 4, "text": 8, "comment": 8}
"""So that no single line makes a signal. Tasks dictate much of the code, and none of the words."""
_QUOTED_CODE = re.compile(r"(?s)```\w*\n(.*?)```|`([^`\n]+)`")
_TEXTS = (".ipynb", ".py", ".md", ".txt", ".toml")
_LARGEST = 2**24


class Given:
    def __init__(self, files: Iterable[tuple[str, bytes]]) -> None:
        self._runs: set[tuple[str, ...]] = set()
        self._words: set[str] = set()
        for name, data in files:
            self._learn(name, data)

    def weight(self, mark: Mark) -> int:
        """0 for what could have been taken from the course, and more the more of it is new."""
        if mark == SOLUTION_MARKER:
            return _MOST[mark.kind]
        if mark.kind == "name":
            return int(mark.tokens[0] not in self._words)
        new = sum(run not in self._runs for run in _runs_in(mark.tokens))
        return min(new, _MOST[mark.kind])

    def _learn(self, name: str, data: bytes) -> None:
        if name.endswith(".ipynb"):
            with suppress(UnreadableNotebook):
                cells = parse_notebook(data).cells
                code = [cell.source for cell in cells if cell.kind == "code"]
                self._learn_from(code, "\n".join(cell.source for cell in cells))
        else:
            text = decoded(data)
            self._learn_from([text] if name.endswith(".py") else [], text)

    def _learn_from(self, code: list[str], text: str) -> None:
        words = words_of(text)
        self._words.update(words)
        self._runs.update(_runs_in(words))
        for place in marks_in(code):
            self._runs.update(_runs_in(place.mark.tokens))
        # Statements and hints quote pieces of code, whose variables they never set.
        quoted = [textwrap.dedent(one or other) for one, other in _QUOTED_CODE.findall(text)]
        variables = {name for piece in quoted for name in re.findall(r"\b[a-z_]\w*\b(?!\()", piece)}
        for place in marks_in(quoted, variables):
            self._runs.update(_runs_in(place.mark.tokens))


def given_by(course: Course) -> Given:
    """The lessons, and each exercise's notebook, hints and files as they were released."""
    return Given(_files(course))


def _files(course: Course) -> Iterator[tuple[str, bytes]]:
    places = [course.root / name for name in ("lessons", *course.syllabus.files)]
    for exercise, unit in course.syllabus.exercises.items():
        release = course.release(unit)
        places += [release / f"{exercise}.ipynb", release / CHECKS / f"{exercise}.py"]
    paths: list[Path] = []
    for place in places:
        paths += files_under(place) if place.is_dir() else [place]
    for path in paths:
        if path.suffix in _TEXTS and path.is_file() and path.stat().st_size < _LARGEST:
            yield path.name, path.read_bytes()
    for unit in course.syllabus.assignments:
        files = assignment_files(course, unit).items()
        yield from ((name, data) for name, data in files if name.endswith(_TEXTS))


def _runs_in(tokens: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    return zip(*(tokens[start:] for start in range(_RUN)), strict=False)
