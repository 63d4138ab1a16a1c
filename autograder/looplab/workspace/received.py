"""Tell what the course gave from what the student wrote, by the digests of all that was given."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from looplab.disk import digest_of, write_whole
from looplab.notebooks.reader import Cell, parse_notebook
from looplab.workspace.folder import STATE

RECORD = f"{STATE}/received.txt"
# Version 0.1 kept no record in its workspaces. These are the marks of both of its editions.
_FIRST_RELEASE = Path(__file__).with_name("received_in_0_1.txt")


def file_mark(name: str, data: bytes) -> str:
    return digest_of([name.encode(), data])[:12]


def cell_mark(name: str, cell: Cell) -> str:
    """With its id, since a copy that the student makes of a cell is theirs."""
    return file_mark(PurePosixPath(name).name, f"{cell.id}\n{cell.source.strip()}".encode())


def marks_of(name: str, data: bytes) -> set[str]:
    cells = parse_notebook(data).cells if name.endswith(".ipynb") else ()
    return {file_mark(name, data), *(cell_mark(name, cell) for cell in cells)}


class Received:
    def __init__(self, root: Path) -> None:
        self._file = root / RECORD
        self.here = _read(self._file)
        """What this workspace is known to have been given."""
        self.ever = self.here | _read(_FIRST_RELEASE)

    def add(self, marks: Iterable[str]) -> None:
        if (both := self.here.union(marks)) != self.here:
            write_whole(self._file, "\n".join(sorted(both)).encode())


def _read(path: Path) -> set[str]:
    return set(path.read_bytes().decode(errors="replace").split()) if path.is_file() else set()
