"""Tell which exercise a notebook is, whatever its file is called."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from loopgrader.coursedir import Course
from loopgrader.exercises import read_source
from looplab.notebooks.answered import has_answers
from looplab.notebooks.companions import CHECKS
from looplab.notebooks.reader import MAX_SOURCE, Notebook
from looplab.notebooks.template import Template, template_of
from looplab.syntax import defined_names
from looplab.text import decoded

_KIT_CALL = re.compile(r"""\b(?:check|check_hidden|hint)\(\s*\\?["'](\w+)""")
_LESSON_CALL = re.compile(r"\blooplab\.(?:quiz|start)\(")
_EMPTY_BODY = re.compile(r"(?m)^[ \t]+raise NotImplementedError\(\)")
_TELLING_LINES = 3
_COURSE_FOLDERS = {"lessons", CHECKS, "kit", "feedback"}
_COURSE_FILES = {"start.ipynb", "course.toml", "requirements.txt", "README.md"}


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
        if self.is_course_notebook(notebook):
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

    def is_course_notebook(self, notebook: Notebook) -> bool:
        """A lesson, the start page or an exercise, also one that the course has dropped."""
        return bool(_LESSON_CALL.search(notebook.code) or _KIT_CALL.search(notebook.code))

    def is_course_file(self, path: Sequence[str]) -> bool:
        """By its name and folders, something that came with the handout or from nbgrader."""
        syllabus = self._course.syllabus
        named = [
            *syllabus.files,
            *(n for unit in syllabus.assignments.values() for n in unit.files),
        ]
        return (
            not _COURSE_FOLDERS.isdisjoint(path[:-1])
            or path[-1] in _COURSE_FILES
            or any(lesson in path[-1] for lesson in syllabus.lessons)
            or any(f"/{name}/" in "/".join(["", *path, ""]) for name in named)
        )

    def is_untouched(self, notebook: Notebook, exercise: str) -> bool:
        """Whether it holds no answer, even if it was run, annotated or saved elsewhere."""
        template = self._templates.get(exercise)
        is_complete = self._required[exercise] and not self.unfinished(notebook, exercise).parts
        return bool(template and not is_complete and not has_answers(notebook, template))

    def exercise_of_damaged(self, data: bytes, file_name: str) -> str | None:
        """The exercise that an unreadable file was meant to be, if its name or remains say."""
        calls = _KIT_CALL.findall(decoded(data[:MAX_SOURCE]))
        named = self.named_in(file_name)
        return self._most(calls, named) or named

    def named_in(self, file_name: str) -> str | None:
        words = re.sub(r"[\W_]+", "_", file_name.lower())
        return max((name for name in self._exercises if name in words), key=len, default=None)

    def is_numbered_as(self, file_name: str, exercise: str) -> bool:
        """As in `Exercise 3.pdf`. It is a sign, and no proof: the number may be a unit's."""
        own = re.match(r"\d{1,9}", exercise)
        numbers = map(int, re.findall(r"\d{1,9}", PurePosixPath(file_name).stem))
        return bool(own and int(own[0]) in numbers)

    def _most(self, mentions: Iterable[str], preferred: str | None) -> str | None:
        votes = Counter(name for name in mentions if name in self._exercises)
        return max(votes, key=lambda name: (votes[name], name == preferred), default=None)

    def _answered_in(self, notebook: Notebook) -> str | None:
        defined = defined_names(notebook.code)
        whole = [name for name, names in self._required.items() if names and names <= defined]
        return max(whole, key=lambda name: len(self._required[name]), default=None)

    @cached_property
    def _templates(self) -> dict[str, Template]:
        templates = {}
        for name, unit in self._exercises.items():
            folders = self._course.release(unit), self._course.source(unit)
            paths = [folder / f"{name}.ipynb" for folder in folders]
            if all(path.is_file() for path in paths):
                templates[name] = template_of(*(read_source(self._course, p) for p in paths))
        return templates

    @cached_property
    def _required(self) -> dict[str, set[str]]:
        """By exercise, the names that its starters ask for and do not define."""
        required: dict[str, set[str]] = {name: set() for name in self._exercises}
        for name, template in self._templates.items():
            for slot in (slot for slot in template if slot.role == "answer"):
                required[name] |= set(slot.names) - defined_names(slot.cell.source)
        return required

    @cached_property
    def _line_owners(self) -> dict[str, str]:
        """Each line that only one exercise has, with its id; with "" if only lessons have it."""
        course = self._course
        files = [
            (course.root / "lessons" / f"{name}.ipynb", "") for name in course.syllabus.lessons
        ]
        files += [
            (course.release(unit) / f"{name}.ipynb", name) for name, unit in self._exercises.items()
        ]
        owners: dict[str, set[str]] = {}
        for path, owner in files:
            for line in read_source(course, path).lines if path.is_file() else ():
                owners.setdefault(line, set()).add(owner)
        return {
            line: min(names) for line, names in owners.items() if len(names) == 1 and len(line) > 15
        }
