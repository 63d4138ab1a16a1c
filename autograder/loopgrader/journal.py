"""Change a course's files and its gradebook together, or not at all, even if killed.

Each file's original is put by before it changes. The gradebook's commit decides: if it was not
reached, `settle` puts the originals back, at once or when the course is next opened.
"""

import errno
import json
import logging
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from loopgrader.commit_stamp import has_stamp, new_stamp
from loopgrader.outline import outline_in, read_outline
from looplab.disk import digest_of, write_whole

SET_ASIDE = "set_aside"
_FOLDER = ".changing"
_LOG = f"{_FOLDER}/log"


class Journal:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._numbers: dict[Path, int] = {}
        self.emptied: set[Path] = set()
        """Folders to remove in the end, if nothing is left in them."""

    def write(self, path: Path, data: bytes) -> None:
        """A file that holds this already is left alone."""
        if path.is_file() and path.read_bytes() == data:
            return
        for folder in reversed([folder for folder in path.parents if not folder.exists()]):
            self._log(made=self._name(folder))
            folder.mkdir()
        self._prepare(path, digest_of([data]))
        (new := self._root / _FOLDER / "new").write_bytes(data)
        if path.is_file():
            shutil.copymode(path, new)
        _replace(new, path)

    def delete(self, path: Path) -> None:
        self._prepare(path, "")
        path.unlink()
        self.emptied.add(path.parent)

    def move(self, path: Path, target: Path) -> None:
        self.write(target, path.read_bytes())
        self.delete(path)

    def adopt(self, path: Path) -> Path:
        """A new file that was written without the journal, and is to go if the rest does."""
        self._log(file=self._name(path), number=-1, digest=_digest(path), existed=False)
        return path

    def commit(self, gradebook: Any, assignments: Collection[str]) -> None:
        """The last step. These assignments' outlines will tell whether it was taken."""
        outline = outline_in(gradebook)
        self._log(outlines={name: outline.digest(name) for name in assignments})
        gradebook.db.commit()

    def commit_stamped(self, gradebook: Any) -> None:
        """The last step, where no outline changes."""
        if self._numbers:
            self._log(stamp=new_stamp(gradebook))
        gradebook.db.commit()

    def _prepare(self, path: Path, digest: str) -> None:
        """Note what the file is about to hold, and the first time put its original by."""
        is_original = path not in self._numbers and (path.exists() or path.is_symlink())
        number = self._numbers.setdefault(path, len(self._numbers))
        self._log(file=self._name(path), number=number, digest=digest, existed=is_original)
        if is_original:
            kept = self._root / _FOLDER / str(number)
            try:
                os.link(path, kept, follow_symlinks=False)
            except (OSError, NotImplementedError):
                shutil.copy2(path, partial := kept.with_name("partial"), follow_symlinks=False)
                partial.rename(kept)

    def _name(self, path: Path) -> str:
        """The course may be moved before it is settled."""
        return str(path.relative_to(self._root) if path.is_relative_to(self._root) else path)

    def _log(self, **entry: object) -> None:
        (self._root / _FOLDER).mkdir(mode=0o700, exist_ok=True)
        with (self._root / _LOG).open("a", encoding="ascii") as log:
            log.write(json.dumps(entry) + "\n")


@contextmanager
def journalled(root: Path) -> Iterator[Journal]:
    """Hold `Course.alone` around it."""
    journal = Journal(root)
    try:
        yield journal
    except BaseException:
        _settle(root)
        raise
    _forget(root)
    for folder in sorted(journal.emptied, reverse=True):
        with suppress(OSError):
            folder.rmdir()


def is_unsettled(root: Path) -> bool:
    return (root / _FOLDER).exists()


def settle(root: Path) -> None:
    """Deal with what a killed command left. Hold the course's lock around it."""
    if is_unsettled(root) and _settle(root):
        logging.getLogger(__name__).warning(
            "An earlier command was cut short. Its changes have been taken back."
        )


def _settle(root: Path) -> bool:
    """Whether anything was taken back. It may itself be killed, and run again."""
    log = root / _LOG
    lines = log.read_text(encoding="ascii").split("\n")[:-1] if log.is_file() else []
    entries = [json.loads(line) for line in lines]
    if entries and (wanted := entries[-1].get("outlines")):
        outline = read_outline(root)
        entries = [] if all(outline.digest(name) == wanted[name] for name in wanted) else entries
    if entries and "stamp" in entries[-1] and has_stamp(root, entries[-1]["stamp"]):
        entries = []
    changes: dict[str, list[dict[str, Any]]] = {}
    for entry in filter(lambda entry: "file" in entry, entries):
        changes.setdefault(entry["file"], []).append(entry)
    for name, steps in changes.items():
        _take_back(root, root / name, steps)
    for entry in filter(lambda entry: "made" in entry, reversed(entries)):
        with suppress(OSError):
            (root / entry["made"]).rmdir()
    _forget(root)
    return bool(changes)


def _take_back(root: Path, path: Path, steps: list[dict[str, Any]]) -> None:
    """A file that someone has edited since is theirs, and stays."""
    kept = root / _FOLDER / str(steps[0]["number"])
    digest = _digest(path)
    is_ours = digest in ("", *(step["digest"] for step in steps))
    if not steps[0]["existed"]:
        if is_ours:
            path.unlink(missing_ok=True)
    elif kept.exists() or kept.is_symlink():
        if not is_ours:
            if digest == (original := _digest(kept)):
                return
            path = root / SET_ASIDE / f"interrupted-{original[:8]}" / path.name
        path.parent.mkdir(parents=True, exist_ok=True)
        _replace(kept, path)


def _digest(path: Path) -> str:
    return digest_of([path.read_bytes()]) if path.is_file() else ""


def _replace(new: Path, path: Path) -> None:
    try:
        new.replace(path)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        write_whole(path, new.read_bytes())  # The settings put this folder on another disk.
        new.unlink()


def _forget(root: Path) -> None:
    (root / _LOG).unlink(missing_ok=True)
    shutil.rmtree(root / _FOLDER, ignore_errors=True)
