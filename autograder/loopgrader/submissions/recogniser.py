"""Tell which exercise a notebook is, whatever its file is called."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from loopgrader.coursedir import Course
from looplab.notebooks.reader import MAX_SOURCE, Notebook, read_notebook
from looplab.notebooks.template import asked_names
from looplab.syntax import defined_names
from looplab.text import decoded

_KIT_CALL = re.compile(r"""\b(?:check|check_hidden|hint)\(\s*\\?["'](\w+)""")
_LESSON_CALL = re.compile(r"\blooplab\.(?:quiz|start)\(")
_EMPTY_BODY = re.compile(r"(?m)^[ \t]+raise NotImplementedError\(\)")
_TELLING_LINES = 3


class Unfinished(NamedTuple):
    """Sorts the copies of one exercise, the best first."""

    parts: int = 0
    damaged: bool = False
    """It may be complete, so it comes before a copy that is known not to be."""
    made_afresh: bool = False


class Recogniser:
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

    def unfinished(self, notebook: Notebook, exercise: str) -> Unfinished:
        code = notebook.code
        missing = self._required[exercise] - defined_names(code)
        parts = len(missing) + len(_EMPTY_BODY.findall(code))
        return Unfinished(parts, made_afresh=not _KIT_CALL.search(code))

    def exercise_of_damaged(self, data: bytes, file_name: str) -> str | None:
        """The exercise that an unreadable file was meant to be, if its name or remains say."""
        calls = _KIT_CALL.findall(decoded(data[:MAX_SOURCE]))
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
                    asked = asked_names(starter, solved.get(part, ""))
                    required[name] |= asked - defined_names(starter)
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
