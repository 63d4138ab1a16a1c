"""Read a notebook as students really hand it in, and tell which exercise it is."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from loopgrader.coursedir import Course
from loopgrader.errors import UserError
from loopgrader.syntax import defined_names
from looplab.i18n import N_

MAX_BYTES = 50 * 2**20
MAX_CELLS = 2000
MAX_SOURCE = 2 * 2**20
"""Characters in all cells together, without their outputs."""
MAX_ITEMS = 3_000_000
"""JSON values, outputs included. Each takes many times its bytes in memory."""

EMPTY = N_("The file is empty.")
DAMAGED = N_("The file is cut short or damaged, or it is not a notebook.")
TOO_LARGE = N_(
    "The file is over 50 MB, or it has over 2,000 cells, 2 MB of code and text, "
    "or 3 million items of output."
)

_KIT_CALL = re.compile(r"""\b(?:check|check_hidden|hint)\(\s*\\?["'](\w+)""")
_LESSON_CALL = re.compile(r"\blooplab\.(?:quiz|start)\(")
_EMPTY_BODY = re.compile(r"(?m)^[ \t]+raise NotImplementedError\(\)")
_TELLING_LINES = 3


class UnreadableNotebook(UserError):
    """Its message is `EMPTY`, `DAMAGED` or `TOO_LARGE`; pass it through `_` for a student."""


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    id: str = ""
    grade_id: str = ""


@dataclass(frozen=True)
class Notebook:
    """Outputs are left behind: nothing that a student saved is trusted or shown."""

    cells: tuple[Cell, ...]
    claimed_exercise: str = ""

    @property
    def code(self) -> str:
        return "\n".join(cell.source for cell in self.cells if cell.kind == "code")

    @property
    def lines(self) -> set[str]:
        return {line.strip() for cell in self.cells for line in cell.source.splitlines()}


def read_notebook(path: Path) -> Notebook:
    return parse_notebook(read_limited(path))


def read_limited(path: Path) -> bytes:
    """The file's bytes, or just enough of them to show that it is too large."""
    with path.open("rb") as file:
        return file.read(min(path.stat().st_size, MAX_BYTES) + 1)


def parse_notebook(data: bytes) -> Notebook:
    if len(data) > MAX_BYTES or sum(map(data.count, (b",", b"[", b"{"))) > MAX_ITEMS:
        raise UnreadableNotebook(TOO_LARGE)
    if not data.strip():
        raise UnreadableNotebook(EMPTY)
    try:
        content = json.loads(data, strict=False)
        if len(content["cells"]) > MAX_CELLS:
            raise UnreadableNotebook(TOO_LARGE)
        cells = tuple(map(_cell, content["cells"]))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UnreadableNotebook(DAMAGED) from None
    if sum(len(cell.source) for cell in cells) > MAX_SOURCE:
        raise UnreadableNotebook(TOO_LARGE)
    return Notebook(cells, _text_at(content, "metadata", "looplab", "exercise"))


def _cell(cell: dict[str, Any]) -> Cell:
    source = "".join(cell.get("source") or "").replace("\r\n", "\n")
    return Cell(
        kind=_text_at(cell, "cell_type") or "code",
        source=source.encode(errors="replace").decode(),  # JSON allows half a surrogate pair
        id=_text_at(cell, "id") or _text_at(cell, "metadata", "id"),
        grade_id=_text_at(cell, "metadata", "nbgrader", "grade_id"),
    )


def _text_at(value: Any, *keys: str) -> str:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""


class Recogniser:
    """Tells a course's exercises apart, whatever their files are called."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self._exercises = course.syllabus.exercises

    def exercise_of(self, notebook: Notebook, file_name: str = "") -> str | None:
        """The exercise's id, of any assignment. None for a lesson or any other notebook."""
        named = self.named_in(file_name)
        if called := self._most(_KIT_CALL.findall(notebook.code), named):
            return called
        if notebook.claimed_exercise in self._exercises:
            return notebook.claimed_exercise
        if _LESSON_CALL.search(notebook.code):
            return None
        owners = [self._line_owners[line] for line in notebook.lines & self._line_owners.keys()]
        owner, count = Counter(sorted(owners)).most_common(1)[0] if owners else ("", 0)
        # A notebook made afresh may borrow a few lines from a lesson.
        if count >= _TELLING_LINES * (1 if owner else 5):
            return owner or None
        return named or self._answered_in(notebook)

    def parts_left(self, notebook: Notebook, exercise: str) -> float:
        """Ranks copies of one exercise. At a draw, one made afresh yields to the real notebook."""
        code = notebook.code
        missing = self._required[exercise] - defined_names(code)
        afresh = 0 if _KIT_CALL.search(code) else 0.25
        return len(missing) + len(_EMPTY_BODY.findall(code)) + afresh

    def exercise_of_damaged(self, data: bytes, file_name: str) -> str | None:
        """The exercise that an unreadable file was meant to be, if its name or remains say."""
        calls = _KIT_CALL.findall(data[:MAX_SOURCE].decode(errors="replace"))
        named = self.named_in(file_name)
        return self._most(calls, named) or named

    def named_in(self, file_name: str) -> str | None:
        words = re.sub(r"[\W_]+", "_", file_name.lower())
        return max((name for name in self._exercises if name in words), key=len, default=None)

    def _most(self, mentions: Iterable[str], preferred: str | None) -> str | None:
        votes = Counter(name for name in mentions if name in self._exercises)
        return max(votes, key=lambda name: (votes[name], name == preferred), default=None)

    def _answered_in(self, notebook: Notebook) -> str | None:
        defined = defined_names(notebook.code)
        whole = [name for name, names in self._required.items() if names and names <= defined]
        return max(whole, key=lambda name: len(self._required[name]), default=None)

    @cached_property
    def _required(self) -> dict[str, set[str]]:
        """By exercise, the names that its starters ask for and its solution defines."""
        required: dict[str, set[str]] = {name: set() for name in self._exercises}
        for name, unit in self._exercises.items():
            folders = self._course.source(unit), self._course.release(unit)
            paths = [folder / f"{name}.ipynb" for folder in folders]
            if all(path.is_file() for path in paths):
                solved, released = (
                    {cell.grade_id: cell.source for cell in read_notebook(path).cells}
                    for path in paths
                )
                for part, starter in released.items():
                    written = defined_names(solved.get(part, "")) - defined_names(starter)
                    required[name] |= written & set(re.findall(r"\w+", starter))
        return required

    @cached_property
    def _line_owners(self) -> dict[str, str]:
        """Each line that only one exercise has, with its id; with "" if only lessons have it."""
        course = self._course
        files = [(path, "") for path in course.root.glob("lessons/*.ipynb")]
        files += [
            (course.release(unit) / f"{name}.ipynb", name) for name, unit in self._exercises.items()
        ]
        owners: dict[str, set[str]] = {}
        for path, owner in files:
            for line in read_notebook(path).lines if path.is_file() else ():
                owners.setdefault(line, set()).add(owner)
        return {
            line: min(names) for line, names in owners.items() if len(names) == 1 and len(line) > 15
        }
