"""Pick each exercise's notebook from a student's files, and say why each other file is left."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from loopgrader.coursedir import Course
from loopgrader.intake.archives import Entry, Parts, may_be_notebook
from loopgrader.intake.attempts import digest
from loopgrader.intake.placing import places_beside
from loopgrader.submissions.recogniser import Recogniser, Unfinished
from loopgrader.submissions.work import BOOKKEEPING
from looplab.notebooks import companions
from looplab.notebooks.reader import MAX_BYTES as MAX_NOTEBOOK
from looplab.notebooks.reader import UnreadableNotebook, parse_notebook, read_notebook

_OTHER_ARCHIVE = re.compile(r"(?i)\.(rar|7z|tar|tgz|gz|bz2|xz|zst)\Z")
_ONLINE_TEXT = re.compile(r"(onlinetext|_text|_link)\.html\Z")
_CLUTTER = "checkpoint, environment or system file"
_MATERIAL = "course material"

Kind = Literal["placed", "routine", "notable"]


@dataclass(frozen=True)
class Fate:
    entry: Entry
    kind: Kind
    text: str
    """Where it went, or why it was left."""


@dataclass(frozen=True)
class Candidate:
    entry: Entry
    exercise: str | None
    digest: str
    untouched: bool
    left: Unfinished
    is_foreign: bool
    """It has code, and is none of the course's notebooks."""


@dataclass
class Sorted:
    chosen: dict[str, Entry] = field(default_factory=dict)
    """By the file name that it gets in `submitted/`."""
    digests: dict[str, str] = field(default_factory=dict)
    untouched: list[str] = field(default_factory=list)
    left: list[Fate] = field(default_factory=list)
    unusable: dict[Entry, str] = field(default_factory=dict)
    """What may hold an exercise that seems to be missing, which then must not count as 0."""
    other_files: list[str] = field(default_factory=list)
    """The same, for files that give no sign of it."""


class Sorter:
    def __init__(self, course: Course, assignment: str, spool: Path) -> None:
        self.spool = spool
        """Files wait here under their digests, so that memory does not grow with the class."""
        self._syllabus, self._assignment = course.syllabus, assignment
        self._recogniser = Recogniser(course)
        self._candidates: dict[Entry, Candidate] = {}
        self._others: dict[Entry, str] = {}
        """The digests of files that are no notebooks, and that a notebook may use."""

    def most_bytes(self, path: Parts) -> int:
        """How large a file of this name may be, and still be of use."""
        if may_be_notebook(path[-1]):
            return MAX_NOTEBOOK
        return -1 if self._recogniser.is_course_file(path[1:] or path) else companions.MAX_BYTES

    def examine(self, entry: Entry, data: bytes) -> None:
        candidate = self._as_notebook(entry, data) if may_be_notebook(entry.path[-1]) else None
        if candidate:
            self._candidates[entry] = candidate
            if self._is_assigned(candidate.exercise):
                (self.spool / candidate.digest).write_bytes(data)
        elif len(data) <= companions.MAX_BYTES:
            self._others[entry] = digest(data)
            (self.spool / self._others[entry]).write_bytes(data)

    def sort(self, entries: Mapping[Entry, Parts], carried: Collection[str]) -> Sorted:
        """`carried` names the files that this student's earlier attempts have placed."""
        result, copies = Sorted(), defaultdict(list)
        for entry in entries:
            candidate = self._candidates.get(entry)
            if candidate and self._is_assigned(candidate.exercise):
                copies[f"{candidate.exercise}.ipynb"].append(candidate)
        for file, candidates in copies.items():
            best = max(candidates, key=_rank)
            result.chosen[file], result.digests[file] = best.entry, best.digest
            result.untouched += [file] if best.untouched else []
            result.left += [_outranked(other, best) for other in candidates if other is not best]
        for file, entry in self._companions(entries, result, carried).items():
            result.chosen[file], result.digests[file] = entry, self._others[entry]
        done = {*result.chosen.values(), *(fate.entry for fate in result.left)}
        for entry in (entry for entry in entries if entry not in done):
            self._leave(entry, entries[entry], result)
        return result

    def _as_notebook(self, entry: Entry, data: bytes) -> Candidate | None:
        name, recogniser = entry.path[-1], self._recogniser
        try:
            notebook = parse_notebook(data)
        except UnreadableNotebook:
            exercise, left = recogniser.exercise_of_damaged(data, name), Unfinished(damaged=True)
            is_meant = ".ipynb" in name.lower()
            return Candidate(entry, exercise, digest(data), False, left, True) if is_meant else None
        if (exercise := recogniser.exercise_of(notebook, name)) is None:
            is_foreign = bool(notebook.code.strip()) and not recogniser.is_course_notebook(notebook)
            return Candidate(entry, None, digest(data), False, Unfinished(), is_foreign)
        left = recogniser.unfinished(notebook, exercise)
        untouched = self._is_assigned(exercise) and recogniser.is_untouched(notebook, exercise)
        return Candidate(entry, exercise, digest(data), untouched, left, False)

    def _companions(
        self, entries: Mapping[Entry, Parts], notebooks: Sorted, carried: Collection[str]
    ) -> dict[str, Entry]:
        """By their place beside the notebooks: the files that these name, and any module."""
        recogniser = self._recogniser
        own = {
            entry: path
            for entry, path in entries.items()
            if entry in self._others
            if not (recogniser.is_course_file(path) or recogniser.named_in(path[-1]))
        }
        places = places_beside(own, {entries[entry][:-1] for entry in notebooks.chosen.values()})

        def read(name: str) -> bytes:
            return (self.spool / self._others[places[name]]).read_bytes()

        # A module may be a correction for a notebook of an earlier attempt.
        wanted = {*carried, *[n for n in places if n.endswith(".py")][: companions.MAX_FILES]}
        for content in notebooks.digests.values() if places else ():
            with suppress(UnreadableNotebook):
                code = read_notebook(self.spool / content).code
                wanted |= companions.companions(code, places, read).keys()
        return {name: entry for name, entry in places.items() if name in wanted}

    def _is_assigned(self, exercise: str | None) -> bool:
        return exercise in self._syllabus.assignments[self._assignment].exercises

    def _leave(self, entry: Entry, path: Parts, result: Sorted) -> None:
        notebook, name = self._candidates.get(entry), path[-1]
        kind: Kind = "routine"
        if entry.problem:
            kind, text = "notable", entry.problem
        elif entry.clutter or name.startswith("."):
            text = _CLUTTER
        elif notebook and notebook.exercise:
            text = f"an exercise of {self._syllabus.exercises[notebook.exercise]}"
        elif self._recogniser.is_course_file(path) or name in BOOKKEEPING:
            text = _MATERIAL
        else:
            kind, text = "notable", _why_not(name, notebook)
        result.left.append(Fate(entry, kind, text))
        if kind == "routine" or (notebook and not notebook.is_foreign):
            return
        is_damaged = entry.problem or (notebook and notebook.left.damaged)
        if (
            is_damaged
            or _OTHER_ARCHIVE.search(name)
            or self._is_assigned(self._recogniser.named_in(name))
        ):
            result.unusable[entry] = text
        else:
            result.other_files.append(name)


def _why_not(name: str, notebook: Candidate | None) -> str:
    if notebook:
        return "an unreadable notebook" if notebook.left.damaged else "none of the exercises"
    if _OTHER_ARCHIVE.search(name):
        return "an archive that is not a zip"
    return "online text or a link" if _ONLINE_TEXT.search(name) else "not a notebook"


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
