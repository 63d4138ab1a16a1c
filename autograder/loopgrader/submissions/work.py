"""Find each exercise's notebook among the files that a student handed in."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from loopgrader.storage import digest_of
from loopgrader.submissions.receipt import RECEIPT, read_receipt
from loopgrader.submissions.recogniser import Recogniser, Unfinished
from loopgrader.submissions.timestamps import TIMESTAMP
from looplab.errors import UserError
from looplab.i18n import N_
from looplab.notebooks.note import Note
from looplab.notebooks.reader import Notebook, UnreadableNotebook, parse_notebook, read_limited
from looplab.text import printable

RENAMED = N_("The file {file} was recognised as this exercise.")
SEVERAL_FILES = N_("Several files hold this exercise. {file} was graded, and not {others}.")
NOT_A_FILE = N_("The file is a link, or it could not be opened.")
NOT_A_NOTEBOOK = N_("No notebook was found for this exercise, and {file} could not be used.")

_NOTEBOOK_NAME = re.compile(r"(?i)\.ipynb(\.(txt|json))?$")


@dataclass(frozen=True)
class Found:
    """One exercise's file: a notebook, or the reason why it is none."""

    file: str
    digest: str = ""
    notebook: Notebook | None = None
    problem: Note | None = None
    repairs: tuple[Note, ...] = ()


@dataclass(frozen=True)
class Work:
    found: dict[str, Found]
    """By exercise id. One that was not handed in is absent."""
    ignored: tuple[str, ...]


def work_digest(folder: Path) -> str:
    """Changes whenever anything that bears on the grade changes."""
    names = [name for name in _files(folder) if _NOTEBOOK_NAME.search(name)] + [TIMESTAMP]
    contents = (
        part for name in names for part in (os.fsencode(name), read_own(folder / name) or b"")
    )
    return digest_of([digest_of(contents).encode(), ascii(_unusable(folder)).encode()])


def find_work(folder: Path, exercises: Iterable[str], recogniser: Recogniser) -> Work:
    candidates: dict[str | None, list[Found]] = defaultdict(list)
    for name in filter(_NOTEBOOK_NAME.search, _files(folder)):
        exercise, candidate = _examine(folder / name, printable(name), recogniser)
        candidates[exercise].append(candidate)
    # Any of these may be the exercise that seems to be missing.
    doubtful = [item.file for item in candidates[None] if item.problem] + _unusable(folder)
    doubtful += [printable(name) for name in _files(folder) if _is_other_format(name, recogniser)]
    found = {}
    for exercise in exercises:
        suspects = [name for name in doubtful if recogniser.named_in(name) in (exercise, None)]
        if exercise in candidates:
            found[exercise] = _choose(exercise, candidates.pop(exercise), recogniser)
        elif suspects:
            problem = Note(NOT_A_NOTEBOOK, {"file": suspects[0]})
            found[exercise] = Found(suspects[0], problem=problem)
    return Work(found, tuple(sorted(item.file for rest in candidates.values() for item in rest)))


def _files(folder: Path) -> list[str]:
    """Without checkpoints and the shadows that macOS adds. Links to folders are not followed."""
    names = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__"))]
        prefix = parent[len(str(folder)) + 1 :].replace(os.sep, "/")
        names += [f"{prefix}/{name}".lstrip("/") for name in files if not name.startswith(".")]
    return sorted(names)


def read_own(path: Path) -> bytes | None:
    # A link could point at the solution, or at a classmate's work.
    try:
        return read_limited(path) if path.is_file() and not path.is_symlink() else None
    except OSError:
        return None


def _unusable(folder: Path) -> list[str]:
    try:
        receipt = read_receipt(folder)
    except UserError:
        return [RECEIPT]
    return sorted(map(printable, receipt.unusable)) if receipt else []


def _is_other_format(name: str, recogniser: Recogniser) -> bool:
    """An export or an archive, handed in instead of a notebook."""
    if _NOTEBOOK_NAME.search(name) or "checks/" in name:
        return False
    return bool(recogniser.named_in(name)) or name.lower().endswith((".zip", ".rar", ".7z"))


def _examine(path: Path, name: str, recogniser: Recogniser) -> tuple[str | None, Found]:
    data = read_own(path)
    if data is None:
        return recogniser.named_in(name), Found(name, problem=Note(NOT_A_FILE))
    try:
        notebook = parse_notebook(data)
    except UnreadableNotebook as error:
        problem = Note(str(error))
        return recogniser.exercise_of_damaged(data, name), Found(name, problem=problem)
    return recogniser.exercise_of(notebook, name), Found(name, digest_of([data]), notebook)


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
    return Found(best.file, best.digest, best.notebook, best.problem, tuple(repairs))
