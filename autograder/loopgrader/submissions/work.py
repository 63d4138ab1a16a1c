"""Find each exercise's notebook among the files that a student handed in."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from loopgrader.submissions.doubts import Doubt, among, not_imported
from loopgrader.submissions.receipt import RECEIPT
from loopgrader.submissions.recogniser import Recogniser, Unfinished
from loopgrader.submissions.timestamps import TIMESTAMP
from looplab.disk import digest_of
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
MAY_BE_ELSEWHERE = N_("The answers may be in {file}, which could not be used for this exercise.")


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
    return digest_of([digest_of(contents).encode(), ascii(not_imported(folder)).encode()])


def find_work(folder: Path, exercises: Iterable[str], recogniser: Recogniser) -> Work:
    names = [name for name in files_in(folder) if name not in BOOKKEEPING]
    candidates: dict[str | None, list[Found]] = defaultdict(list)
    for name in filter(is_notebook_name, names):
        exercise, candidate = _examine(folder, name, names, recogniser)
        candidates[exercise].append(candidate)
    doubts = _doubts(folder, names, candidates, recogniser)
    wanted = list(exercises)
    chosen = {e: _choose(e, candidates.pop(e), recogniser) for e in wanted if e in candidates}
    # With no notebook at all, `no_notebook` says more than a doubt about each exercise.
    weighty = [doubt for doubt in doubts if chosen or doubt.is_likely]
    found = dict(chosen)
    for exercise in wanted:
        if file := _rival(exercise, chosen, weighty, recogniser):
            found[exercise] = Found(file, problem=Note(MAY_BE_ELSEWHERE, {"file": file}))
    ignored = {item.file for rest in candidates.values() for item in rest}
    return Work(found, tuple(sorted(ignored | {d.file for d in doubts if not d.is_likely})))


def _rival(
    exercise: str, chosen: dict[str, Found], doubts: list[Doubt], recogniser: Recogniser
) -> str | None:
    """A file that may hold the answers that count, where no notebook is known to."""
    suspects = [doubt for doubt in doubts if recogniser.may_hold(doubt.file, exercise)]
    merged = [
        item.file
        for other, item in chosen.items()
        if other != exercise
        and item.notebook
        and recogniser.also_holds(item.notebook, other, exercise)
    ]
    if not (suspects or merged):
        return None
    best = chosen.get(exercise)
    if best is None or (best.notebook and recogniser.is_untouched(best.notebook, exercise)):
        return merged[0] if merged else max(suspects, key=lambda doubt: doubt.is_likely).file
    return next((doubt.file for doubt in suspects if best.file in doubt.newer_than), None)


def _doubts(
    folder: Path,
    names: list[str],
    candidates: dict[str | None, list[Found]],
    recogniser: Recogniser,
) -> list[Doubt]:
    used = {
        posixpath.join(posixpath.dirname(item.file), name)
        for items in candidates.values()
        for item in items
        for name in item.companions
    }
    unknown = [name for name in names if not is_notebook_name(name) and name not in used]
    unknown += [
        i.file for i in candidates[None] if i.notebook and recogniser.is_foreign(i.notebook)
    ]
    damaged = [item.file for item in candidates[None] if item.problem]
    left = [doubt for doubt in not_imported(folder) if doubt.file not in used]
    return [*among(unknown, damaged, recogniser), *left]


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
