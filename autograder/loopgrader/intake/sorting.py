"""Pick each exercise's notebook from a student's files, and say why each other file is left."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from loopgrader.coursedir import Course
from loopgrader.intake.archives import Entry
from loopgrader.intake.attempts import digest
from loopgrader.submissions.recogniser import Recogniser, Unfinished
from looplab.notebooks.reader import UnreadableNotebook, parse_notebook, read_notebook

_NOTEBOOK_NAME = re.compile(r"(?is).*(\.ipynb.*|\.json|\.txt)|[^.]*")
_OTHER_ARCHIVE = re.compile(r"(?i)\.(rar|7z|tar|tgz|gz|bz2|xz|zst)\Z")
_ONLINE_TEXT = re.compile(r"(onlinetext|_text|_link)\.html\Z")
_COURSE_FOLDERS = {"lessons", "checks", "kit"}
_COURSE_FILE = re.compile(r"(\A|_)(start\.ipynb|course\.toml|requirements\.txt|README\.md)\Z")
_CLUTTER = "checkpoint, environment or system file"
_MATERIAL = "course material"


@dataclass(frozen=True)
class Fate:
    entry: Entry
    kind: Literal["placed", "routine", "notable"]
    text: str
    """Where it went, or why it was left."""


@dataclass(frozen=True)
class Candidate:
    entry: Entry
    exercise: str | None
    digest: str
    untouched: bool
    left: Unfinished


@dataclass
class Sorted:
    chosen: dict[str, Candidate] = field(default_factory=dict)
    """By the file name that it gets in `submitted/`."""
    left: list[Fate] = field(default_factory=list)
    unusable: dict[Entry, str] = field(default_factory=dict)
    """What may hold an exercise that seems to be missing, which then must not count as 0."""


def may_be_notebook(name: str) -> bool:
    """Browsers add `.json` or `.txt` to a notebook's name, and people drop its extension."""
    return bool(_NOTEBOOK_NAME.fullmatch(name))


class Sorter:
    def __init__(self, course: Course, assignment: str, spool: Path) -> None:
        self.spool = spool
        """Notebooks wait here under their digests, so that memory does not grow with the class."""
        self._syllabus, self._assignment = course.syllabus, assignment
        self._recogniser = Recogniser(course)
        starters = course.release(assignment).glob("*.ipynb")
        self._starters = {read_notebook(path).code for path in starters}
        self._candidates: dict[Entry, Candidate] = {}

    def examine(self, entry: Entry, data: bytes) -> None:
        name = entry.path[-1]
        try:
            notebook = parse_notebook(data)
        except UnreadableNotebook:
            if ".ipynb" not in name.lower():
                return
            exercise = self._recogniser.exercise_of_damaged(data, name)
            untouched, left = False, Unfinished(damaged=True)
        else:
            exercise = self._recogniser.exercise_of(notebook, name)
            untouched = notebook.code in self._starters
            left = self._recogniser.unfinished(notebook, exercise) if exercise else Unfinished()
        candidate = Candidate(entry, exercise, digest(data), untouched, left)
        self._candidates[entry] = candidate
        if self._is_assigned(exercise):
            (self.spool / candidate.digest).write_bytes(data)

    def sort(self, entries: list[Entry]) -> Sorted:
        result, copies = Sorted(), defaultdict(list)
        for entry in entries:
            candidate = self._candidates.get(entry)
            if candidate and self._is_assigned(candidate.exercise):
                copies[f"{candidate.exercise}.ipynb"].append(candidate)
                continue
            fate, may_be_work = self._leave(entry, candidate)
            result.left.append(fate)
            if may_be_work:
                result.unusable[entry] = fate.text
        for file, candidates in copies.items():
            best = result.chosen[file] = max(candidates, key=_rank)
            result.left += [_outranked(other, best) for other in candidates if other is not best]
        return result

    def _is_assigned(self, exercise: str | None) -> bool:
        return exercise in self._syllabus.assignments[self._assignment].exercises

    def _leave(self, entry: Entry, notebook: Candidate | None) -> tuple[Fate, bool]:
        name = entry.path[-1]
        if entry.problem:
            return Fate(entry, "notable", entry.problem), True
        if entry.clutter or name.startswith("."):
            return Fate(entry, "routine", _CLUTTER), False
        if notebook and notebook.exercise:
            unit = self._syllabus.exercises[notebook.exercise]
            return Fate(entry, "routine", f"an exercise of {unit}"), False
        is_lesson = notebook and any(lesson in name for lesson in self._syllabus.lessons)
        if is_lesson or _COURSE_FOLDERS & set(entry.path[1:-1]) or _COURSE_FILE.search(name):
            return Fate(entry, "routine", _MATERIAL), False
        if notebook:
            reason = "an unreadable notebook" if notebook.left.damaged else "none of the exercises"
            return Fate(entry, "notable", reason), notebook.left.damaged
        if _OTHER_ARCHIVE.search(name):
            return Fate(entry, "notable", "an archive that is not a zip"), True
        reason = "online text or a link" if _ONLINE_TEXT.search(name) else "not a notebook"
        return Fate(entry, "notable", reason), self._is_assigned(self._recogniser.named_in(name))


def stray(entry: Entry) -> Fate:
    if entry.clutter:
        return Fate(entry, "routine", _CLUTTER)
    return Fate(entry, "notable", "its name or folder does not say whose it is")


def _rank(copy: Candidate) -> tuple[object, ...]:
    numbers = [int(digits) for digits in re.findall(r"\d{1,20}", str(copy.entry))]
    return (
        not copy.untouched,
        [-n for n in copy.left],
        copy.entry.modified,
        numbers,
        str(copy.entry),
    )


def _outranked(copy: Candidate, best: Candidate) -> Fate:
    if copy.digest == best.digest:
        return Fate(copy.entry, "routine", "an identical copy")
    if copy.untouched:
        return Fate(copy.entry, "routine", "an untouched starter beside the student's own copy")
    return Fate(copy.entry, "notable", f"another copy; {best.entry.path[-1]} is used")
