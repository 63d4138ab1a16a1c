"""Find each exercise's notebook among the files that a student handed in."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from loopgrader.storage import digest_of
from loopgrader.submissions.receipt import RECEIPT, read_receipt
from loopgrader.submissions.recogniser import Recogniser, Unfinished
from loopgrader.submissions.timestamps import TIMESTAMP
from looplab.errors import UserError
from looplab.i18n import N_
from looplab.notebooks.companions import MAX_BYTES, companions, files_in, is_notebook_name, read_own
from looplab.notebooks.note import Note
from looplab.notebooks.reader import Notebook, UnreadableNotebook, parse_notebook
from looplab.text import printable

SECRET = "submission_secret.txt"
"""nbgrader's exchange returns feedback by it."""
BOOKKEEPING = (TIMESTAMP, SECRET, RECEIPT)

RENAMED = N_("The file {file} was recognised as this exercise.")
SEVERAL_FILES = N_("Several files hold this exercise. {file} was graded, and not {others}.")
NOT_A_FILE = N_("The file is a link, or it could not be opened.")
NOT_A_NOTEBOOK = N_("No notebook was found for this exercise, and {file} could not be used.")

_ARCHIVE = re.compile(r"(?i)\.(zip|rar|7z|tar|tgz|gz)\Z")


@dataclass(frozen=True)
class Found:
    """One exercise's file: a notebook, or the reason why it is none."""

    file: str
    digest: str = ""
    notebook: Notebook | None = None
    problem: Note | None = None
    repairs: tuple[Note, ...] = ()
    companions: dict[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Work:
    found: dict[str, Found]
    """By exercise id. One that was not handed in is absent."""
    ignored: tuple[str, ...]


def work_digest(folder: Path) -> str:
    """Changes whenever anything that bears on the grade changes, and is quick to take."""

    def content(name: str) -> bytes:
        with suppress(OSError):
            if not is_notebook_name(name) and (folder / name).stat().st_size > MAX_BYTES:
                return b"too large to be used"
        return read_own(folder / name) or b""

    names = [name for name in files_in(folder) if name != RECEIPT]
    contents = (part for name in names for part in (os.fsencode(name), content(name)))
    return digest_of([digest_of(contents).encode(), ascii(_not_imported(folder)).encode()])


def find_work(folder: Path, exercises: Iterable[str], recogniser: Recogniser) -> Work:
    names = [name for name in files_in(folder) if name not in BOOKKEEPING]
    candidates: dict[str | None, list[Found]] = defaultdict(list)
    for name in filter(is_notebook_name, names):
        exercise, candidate = _examine(folder, name, names, recogniser)
        candidates[exercise].append(candidate)
    doubts = _doubts(folder, names, candidates, recogniser)
    exercises = list(exercises)
    has_any = any(exercise in candidates for exercise in exercises)
    found = {}
    for exercise in exercises:
        if exercise in candidates:
            best = found[exercise] = _choose(exercise, candidates.pop(exercise), recogniser)
            # A starter does not show that the answers are not in `Exercise 3.pdf`.
            suspects = [doubt for doubt in doubts if doubt.points_at(exercise, recogniser)]
            if not (
                suspects and best.notebook and recogniser.is_untouched(best.notebook, exercise)
            ):
                continue
        else:
            suspects = [d for d in doubts if recogniser.named_in(d.name) in (exercise, None)]
            # With no notebook at all, `no_notebook` says more than a doubt about each exercise.
            suspects = [d for d in suspects if has_any or d.is_likely]
        if suspects:
            file = max(
                suspects, key=lambda d: (d.points_at(exercise, recogniser), d.is_likely)
            ).name
            found[exercise] = Found(file, problem=Note(NOT_A_NOTEBOOK, {"file": file}))
    ignored = {item.file for rest in candidates.values() for item in rest}
    return Work(found, tuple(sorted(ignored | {d.name for d in doubts if not d.is_likely})))


class _Doubt(NamedTuple):
    """A file that cannot be graded, and may hold an exercise that seems to be missing."""

    name: str
    is_likely: bool
    """It is damaged, or an archive, or named after an exercise."""

    def points_at(self, exercise: str, recogniser: Recogniser) -> bool:
        if named := recogniser.named_in(self.name):
            return named == exercise
        return not self.is_likely and recogniser.is_numbered_as(self.name, exercise)


def _doubts(
    folder: Path,
    names: list[str],
    candidates: dict[str | None, list[Found]],
    recogniser: Recogniser,
) -> list[_Doubt]:
    """Every file that is not accounted for."""
    used = {
        posixpath.join(posixpath.dirname(item.file), name)
        for items in candidates.values()
        for item in items
        for name in item.companions
    }
    unknown = [name for name in names if not is_notebook_name(name) and name not in used]
    unknown += [
        item.file
        for item in candidates[None]
        if item.notebook and item.notebook.code.strip()
        if not recogniser.is_course_notebook(item.notebook)
    ]
    unusable, others = _not_imported(folder)
    doubts = [_Doubt(item.file, True) for item in candidates[None] if item.problem]
    doubts += [
        _Doubt(name, bool(recogniser.named_in(name) or _ARCHIVE.search(name))) for name in unknown
    ]
    doubts = [doubt for doubt in doubts if not recogniser.is_course_file(doubt.name.split("/"))]
    doubts += [_Doubt(name, True) for name in unusable]
    doubts += [_Doubt(name, False) for name in others if name not in used]
    return [_Doubt(printable(name), is_likely) for name, is_likely in doubts]


def _not_imported(folder: Path) -> tuple[list[str], list[str]]:
    try:
        receipt = read_receipt(folder)
    except UserError:
        return [RECEIPT], []
    return (sorted(receipt.unusable), receipt.other_files) if receipt else ([], [])


def _examine(
    folder: Path, name: str, names: list[str], recogniser: Recogniser
) -> tuple[str | None, Found]:
    data, shown = read_own(folder / name), printable(name)
    if data is None:
        return recogniser.named_in(shown), Found(shown, problem=Note(NOT_A_FILE))
    prefix = name[: name.rfind("/") + 1]
    beside = [other.removeprefix(prefix) for other in names if other.startswith(prefix)]
    try:
        notebook = parse_notebook(data)
        files = companions(notebook.code, beside, lambda one: read_own(folder / (prefix + one)))
    except UnreadableNotebook as error:
        return recogniser.exercise_of_damaged(data, shown), Found(shown, problem=Note(str(error)))
    digest = digest_of([data, *(part for n in files for part in (os.fsencode(n), files[n]))])
    return recogniser.exercise_of(notebook, shown), Found(shown, digest, notebook, companions=files)


def _choose(exercise: str, candidates: list[Found], recogniser: Recogniser) -> Found:
    """The copy with the fewest parts left to do; then the proper name; then the highest number."""
    proper = f"{exercise}.ipynb"

    def rank(item: Found) -> tuple[Unfinished, bool, list[int]]:
        left = (
            recogniser.unfinished(item.notebook, exercise)
            if item.notebook
            else Unfinished(damaged=True)
        )
        return left, item.file != proper, [-int(n) for n in re.findall(r"\d+", item.file)] + [0]

    best = min(candidates, key=rank) if len(candidates) > 1 else candidates[0]
    others = [item.file for item in candidates if item is not best]
    repairs = [Note(RENAMED, {"file": best.file})] if best.file != proper else []
    if others:
        repairs = [Note(SEVERAL_FILES, {"file": best.file, "others": ", ".join(others)})]
    return replace(best, repairs=tuple(repairs))
