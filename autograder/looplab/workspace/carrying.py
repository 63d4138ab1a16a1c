"""All of a student's work in one zip, to keep, or to carry to another browser or computer."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from looplab.disk import write_whole, write_zip
from looplab.errors import UserError
from looplab.i18n import _
from looplab.notebooks.companions import files_in
from looplab.notebooks.reader import Cell, UnreadableNotebook, parse_notebook
from looplab.syllabus import MANIFEST
from looplab.workspace.folder import KIT
from looplab.workspace.laying import Laid, back_up, lay_out
from looplab.workspace.packing import OUTBOX
from looplab.workspace.received import RECORD, Received, cell_mark, file_mark
from looplab.workspace.updating import MOST_BYTES, edition_in, opened, refuse_another_edition

MY_WORK = "my_work.zip"
_NOT_WORK = (KIT, OUTBOX, MY_WORK, "requirements.txt")


@dataclass(frozen=True)
class Restored:
    files: list[str]
    backup: str
    """The folder that holds the files that they replaced, if any."""
    laid: Laid
    """What then had to be brought up to date."""


def gather(root: Path) -> Path:
    """Without hidden files, and so without the keys in `.env`."""
    names = [*filter(_is_work, files_in(root)), RECORD]
    paths = {name: root / name for name in names if (root / name).is_file()}
    if sum(path.stat().st_size for path in paths.values()) > MOST_BYTES:
        raise UserError(_("This folder holds over 1 GB. Move its largest files elsewhere first."))
    write_zip(root / MY_WORK, {name: path.read_bytes() for name, path in paths.items()})
    return root / MY_WORK


def restore(root: Path, archive: Path | IO[bytes], shown: str) -> Restored:
    """Only what the student wrote is taken, so an untouched notebook never replaces an answer."""
    refusal = _("{file} is damaged, or is not from Download all my work. Nothing was changed.")
    with opened(archive, shown, RECORD, refusal) as files:
        edition = edition_in(files[MANIFEST])
    refuse_another_edition(root, edition)
    Received(root).add(files[RECORD].decode(errors="replace").split())
    given, replaced, written = Received(root).ever, Laid(), []
    for name, data in files.items():
        path = root / name
        if not _is_work(name) or name == MANIFEST or not _is_own(name, data, given):
            continue
        if path.exists():
            if _content(name, path.read_bytes()) == _content(name, data):
                continue
            if _is_own(name, path.read_bytes(), given):
                back_up(root, name, replaced)
        write_whole(path, data)
        written.append(name)
    return Restored(written, replaced.backup, lay_out(root, restore=True))


def _is_work(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return parts[0] not in _NOT_WORK and not any(part.startswith((".", "__")) for part in parts)


def _is_own(name: str, data: bytes, given: set[str]) -> bool:
    if file_mark(name, data) in given:
        return False
    cells = _cells(name, data)
    return cells is None or any(c.source.strip() and cell_mark(name, c) not in given for c in cells)


def _content(name: str, data: bytes) -> object:
    """Of a notebook, without its outputs."""
    cells = _cells(name, data)
    return data if cells is None else [(cell.kind, cell.source) for cell in cells]


def _cells(name: str, data: bytes) -> Sequence[Cell] | None:
    """None for anything but a notebook that can be read."""
    try:
        return parse_notebook(data).cells if name.endswith(".ipynb") else None
    except UnreadableNotebook:
        return None
