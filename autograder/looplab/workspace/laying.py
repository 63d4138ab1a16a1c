"""Bring a workspace into line with the originals in its kit, and keep the student's work.

A handout holds no file where the student works, so unzipping one cannot overwrite an answer.
"""

from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from pathlib import Path

from looplab.disk import write_whole
from looplab.errors import UserError
from looplab.i18n import _
from looplab.notebooks.companions import CHECKS, companions_in
from looplab.notebooks.reader import UnreadableNotebook, parse_notebook
from looplab.syllabus import MANIFEST, load_syllabus
from looplab.workspace.folder import BACKUPS, ORIGINALS
from looplab.workspace.merging import merge
from looplab.workspace.received import Received, cell_mark, file_mark, marks_of


@dataclass
class Laid:
    """What was done, by each file's name in the workspace."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    clashed: list[str] = field(default_factory=list)
    """Notebooks that now hold both versions of a cell."""
    replaced: list[str] = field(default_factory=list)
    """Other files that the student had changed."""
    unreadable: list[str] = field(default_factory=list)
    backup: str = ""
    is_first: bool = False


def lay_out(root: Path, restore: bool = False) -> Laid:
    """A file that the student has removed, or perhaps renamed, comes back only with `restore`."""
    if not (root / ORIGINALS / MANIFEST).is_file():
        return Laid()
    try:
        return _Laying(root, restore).run()
    except OSError as error:
        message = _("{file} could not be written: {reason}")
        raise UserError(message.format(file=error.filename, reason=error.strerror)) from error


def originals_in(root: Path) -> dict[str, bytes]:
    folder = root / ORIGINALS
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    named = {path.relative_to(folder): path for path in paths}
    return {
        name.as_posix(): path.read_bytes()
        for name, path in named.items()
        if not {".ipynb_checkpoints", "__pycache__", ".DS_Store"} & set(name.parts)
    }


def back_up(root: Path, name: str, laid: Laid) -> None:
    """Into the backup folder of `laid`, which is chosen for the first file."""
    if not laid.backup:
        folders = (f"{BACKUPS}/{datetime.now():%Y-%m-%d}_{number}" for number in count(1))
        laid.backup = next(one for one in folders if not (root / one).exists())
    write_whole(root / laid.backup / name, (root / name).read_bytes())


class _Laying:
    def __init__(self, root: Path, restore: bool) -> None:
        self._root, self._restore = root, restore
        self._received = Received(root)
        self._syllabus = load_syllabus(root / ORIGINALS)
        earlier = sorted(checks.parent.name for checks in root.glob(f"*/{CHECKS}"))
        self._units = [*self._syllabus.assignments, *earlier]
        """With any that has since been split up or renamed."""
        self._laid = Laid(is_first=not self._received.here and not (root / "lessons").exists())

    def run(self) -> Laid:
        marks = set()
        for name, data in originals_in(self._root).items():
            if self._has_moved(name):
                continue
            is_new = file_mark(name, data) not in self._received.here
            try:
                new_marks = marks_of(name, data) if is_new else set()
                self._lay(name, data, is_new)
                marks |= new_marks
            except UnreadableNotebook:
                self._laid.unreadable.append(name)
        self._received.add(marks)
        return self._laid

    def _lay(self, name: str, data: bytes, is_new: bool) -> None:
        path = self._root / name
        if not path.exists() and not self._bring_from_another_unit(name):
            if is_new or self._restore:
                write_whole(path, data)
                self._laid.added.append(name)
        elif (saved := path.read_bytes()) == data:
            return
        elif file_mark(name, saved) in self._received.ever:
            self._replace(name, data, self._laid.updated)
        elif name.endswith(".ipynb"):
            self._merge(name, saved, data, is_new)
        elif file_mark(name, data) not in self._received.ever or path.parent.name == CHECKS:
            self._replace(name, data, self._laid.replaced)

    def _merge(self, name: str, saved: bytes, data: bytes, is_new: bool) -> None:
        given = self._received.ever
        try:
            held = {cell_mark(name, cell) for cell in parse_notebook(saved).cells}
        except UnreadableNotebook:
            if is_new:
                raise
            return
        # A tab that stayed open may have saved the older release over the newer.
        if is_new or (held & given) - marks_of(name, data):
            merged = merge(saved, data, lambda cell: cell_mark(name, cell) in given)
            if merged.data != saved:
                self._replace(name, merged.data, self._laid.updated)
                self._laid.clashed += [name] if merged.clashes else []

    def _has_moved(self, name: str) -> bool:
        """Whether an earlier handout left this original in a unit that no longer has it."""
        unit, _slash, file = name.partition("/")
        home = self._syllabus.exercises.get(file.removesuffix(".ipynb"), unit)
        return unit in self._units and home != unit

    def _bring_from_another_unit(self, name: str) -> bool:
        path = self._root / name
        others = (f"{unit}/{path.name}" for unit in self._units)
        old = next((n for n in others if self._has_moved(n) and (self._root / n).is_file()), None)
        if old is None or path.parent.name != self._syllabus.exercises[path.stem]:
            return False
        source = self._root / old
        code = parse_notebook(source.read_bytes()).code
        for file, data in companions_in(source.parent, code).items():
            if not (path.parent / file).exists():
                write_whole(path.parent / file, data)
        back_up(self._root, old, self._laid)
        path.parent.mkdir(exist_ok=True)
        source.rename(path)
        self._laid.added.append(name)
        return True

    def _replace(self, name: str, data: bytes, listed: list[str]) -> None:
        back_up(self._root, name, self._laid)
        write_whole(self._root / name, data)
        listed.append(name)
