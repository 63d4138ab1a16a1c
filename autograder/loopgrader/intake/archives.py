"""Walk a download, and the zips inside it, within limits. No path in it is ever written to."""

import errno
import io
import os
import re
import shutil
import stat
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO

from looplab.errors import UserError
from looplab.notebooks.reader import MAX_BYTES as MAX_NOTEBOOK

MB = 2**20
MAX_FILE = 2048 * MB
MAX_UNPACKED = 20480 * MB
MAX_FILES = 200_000
MAX_INDEX = 32 * MB
"""A zip's table of contents, which `zipfile` holds in memory."""
MAX_NESTING = 3
MAX_PATH, MAX_DEPTH = 1000, 50
FREE_GROWTH, MAX_GROWTH = 256 * MB, 50
"""Zips may unpack to this much, plus so many times their own size."""

_CLUTTER = re.compile(
    r"__MACOSX|__pycache__|\.ipynb_checkpoints|\.virtual_documents|\.git|\.idea|\.vscode|\.Trash.*"
    r"|\.venv.*|\.conda|site-packages|node_modules|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini"
)
_NOTEBOOK_NAME = re.compile(r"(?is).*(\.ipynb.*|\.json|\.txt)|[^.]*")
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_FILE_RECORD, _INDEX_RECORD = b"PK\x03\x04", b"PK\x01\x02"
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)

Parts = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Entry:
    """A file of the download. A zip counts as a folder in `path`."""

    path: Parts
    modified: Parts = ()
    """The time of the outermost zip's member, then of each member within it, down to this one."""
    zipped_from: int | None = None
    """How many parts of `path` lie outside every zip; None for a plain file."""
    clutter: bool = False
    """Made by a tool, not by the student. A whole folder of it is one entry."""
    problem: str = ""

    def __str__(self) -> str:
        return "/".join(self.path)


@dataclass(frozen=True)
class _Member:
    entry: Entry
    size: int
    open: Callable[[], IO[bytes]]


class _Refused(Exception):
    """Hostile or past a limit, which stops the import, whereas damage is only listed."""


class _ZipSource(io.BufferedReader):
    def read(self, size: int | None = -1, /) -> bytes:
        # Only the table of contents is read in one piece, and `zipfile` is slow to parse it.
        if size is not None and size > MAX_INDEX:
            raise _Refused(f"its list of files alone is over {MAX_INDEX // MB} MB")
        data = super().read(size)
        if data.startswith(_INDEX_RECORD) and data.count(_INDEX_RECORD) > MAX_FILES:
            raise _Refused(f"it holds over {MAX_FILES:,} files")
        return data


class Walk:
    """Yields every entry, with its bytes if it is no larger than `wanted` gives for its path."""

    def __init__(
        self, wanted: Callable[[Parts], int], scratch: Path, skip: Collection[str] = ()
    ) -> None:
        self._wanted, self._scratch, self._skip = wanted, scratch, skip
        self._files = self._unpacked = 0
        self._allowance = FREE_GROWTH

    def __call__(self, download: Path) -> Iterator[tuple[Entry, bytes | None]]:
        try:
            if download.is_dir():
                yield from self._read(self._admit(self._folder(download)), nesting=0)
            else:
                self._allowance += MAX_GROWTH * download.stat().st_size
                yield from self._zip(download, Entry(()), nesting=0)
        except _Refused as error:
            raise UserError(f"{download.name} is refused: {error}") from None
        except zipfile.BadZipFile as error:
            raise UserError(
                f"{download.name} is not a zip file, or its download was cut short. "
                "Give the platform's zip, or a folder."
            ) from error

    def _folder(self, root: Path) -> Iterator[_Member]:
        for folder, folders, files in os.walk(root, onerror=_reraise):
            above = Path(folder).relative_to(root).parts
            if above and any(mark in folders + files for mark in _ENVIRONMENT_MARKS):
                folders.clear()
                yield _Member(Entry(above, clutter=True), 0, io.BytesIO)
                continue
            names = sorted(folders + files)
            folders.clear()
            for name in names:
                path = Path(folder, name)
                status = path.lstat()
                # A name that is not valid Unicode could be neither printed nor stored.
                parts = tuple(os.fsencode(p).decode(errors="replace") for p in (*above, name))
                entry = Entry(_bounded(parts), clutter=bool(_CLUTTER.fullmatch(name)))
                if not entry.clutter and str(entry) not in self._skip:
                    self._check(entry, status.st_mode, status.st_size)
                    if stat.S_ISDIR(status.st_mode):
                        folders.append(name)
                        continue
                    self._allowance += MAX_GROWTH * status.st_size
                saved = datetime.fromtimestamp(max(status.st_mtime, 0)).isoformat(" ", "seconds")
                entry = replace(entry, modified=(saved,))
                yield _Member(entry, status.st_size, partial(io.FileIO, path))

    def _zip(self, path: Path, outer: Entry, nesting: int) -> Iterator[tuple[Entry, bytes | None]]:
        if nesting > MAX_NESTING:
            raise _Refused(f"zips are nested more than {MAX_NESTING} deep")
        with _ZipSource(io.FileIO(path)) as source:
            try:
                archive = zipfile.ZipFile(source)
            except _DAMAGE as error:
                raise zipfile.BadZipFile from error
            members = self._admit(self._members(archive, outer))
            if not members and outer.path:
                yield replace(outer, problem="an empty zip"), None
            yield from self._read(members, nesting)

    def _members(self, archive: zipfile.ZipFile, outer: Entry) -> Iterator[_Member]:
        named = [(_parts(info), info) for info in archive.infolist()]
        environments = {
            parts[: parts.index(mark)]
            for parts, _ in named
            for mark in _ENVIRONMENT_MARKS
            if mark in parts
        }
        times = () if outer.zipped_from is None else outer.modified
        start = len(outer.path) if outer.zipped_from is None else outer.zipped_from
        seen: set[Parts] = set()
        for parts, info in named:
            if clutter := _clutter_root(parts, environments):
                if clutter not in seen:
                    seen.add(clutter)
                    yield _Member(Entry(outer.path + clutter, clutter=True), 0, io.BytesIO)
            elif parts and not info.filename.endswith(("/", "\\")):
                saved = "{:04}-{:02}-{:02} {:02}:{:02}:{:02}".format(*info.date_time)
                entry = Entry(outer.path + parts, (*times, saved), start, problem=_obstacle(info))
                if str(entry) not in self._skip:
                    self._check(entry, info.external_attr >> 16, info.file_size)
                yield _Member(entry, info.file_size, partial(archive.open, info))

    def _check(self, entry: Entry, mode: int, size: int) -> None:
        limit = MAX_NOTEBOOK if entry.path[-1].lower().endswith(".ipynb") else MAX_FILE
        if stat.S_ISLNK(mode):
            raise _Refused(_blame(entry, "it is a link"))
        # Zips made from a pipe mark their members as pipes, and hold plain data all the same.
        if entry.zipped_from is None and not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
            raise _Refused(_blame(entry, "it is not an ordinary file"))
        if size > limit:
            raise _Refused(_blame(entry, f"its size is over the limit of {limit // MB} MB"))

    def _admit(self, members: Iterator[_Member]) -> list[_Member]:
        """Count a whole folder or zip against the limits before anything in it is unpacked."""
        admitted = []
        for member in members:
            if str(member.entry) in self._skip:
                member = _Member(replace(member.entry, problem="skipped unopened"), 0, io.BytesIO)
            self._files += 1
            self._unpacked += member.size
            if self._files > MAX_FILES:
                raise _Refused(f"it takes the download over the limit of {MAX_FILES:,} files")
            if self._unpacked > (limit := min(self._allowance, MAX_UNPACKED)):
                raise _Refused(f"its unpacked size is over this download's {limit // MB} MB limit")
            admitted.append(member)
        return admitted

    def _read(self, members: list[_Member], nesting: int) -> Iterator[tuple[Entry, bytes | None]]:
        for member in members:
            entry, name = member.entry, member.entry.path[-1]
            is_zip = name.lower().endswith(".zip")
            wanted = member.size <= self._wanted(entry.path)
            if entry.clutter or entry.problem or not (is_zip or wanted):
                yield entry, None
                continue
            try:
                with member.open() as stream:
                    start = stream.read(4)
                    if is_zip or (start == _FILE_RECORD and may_be_notebook(name)):
                        yield from self._inner_zip(start, stream, entry, nesting + 1)
                    else:
                        # In pieces, because a zip may understate how large a member is.
                        yield entry, start + b"".join(iter(partial(stream.read, MB), b""))
            except _DAMAGE as error:
                if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
                    raise  # Our own disk failed. EINVAL is only a seek to a damaged offset.
                kind = "a damaged zip" if is_zip else "damaged inside its zip"
                yield replace(entry, problem=kind), None

    def _inner_zip(
        self, start: bytes, stream: IO[bytes], entry: Entry, nesting: int
    ) -> Iterator[tuple[Entry, bytes | None]]:
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            copy = Path(folder, "inner.zip")
            with copy.open("wb") as target:
                target.write(start)
                shutil.copyfileobj(stream, target)
            try:
                yield from self._zip(copy, entry, nesting)
            except _Refused as error:
                if _WAY_ON in str(error):
                    raise
                raise _Refused(_blame(entry, str(error))) from None


_WAY_ON = "To import everything else, add --skip"


def may_be_notebook(name: str) -> bool:
    """Browsers add `.json` or `.txt` to a notebook's name, and people drop its extension."""
    return bool(_NOTEBOOK_NAME.fullmatch(name))


def _blame(entry: Entry, reason: str) -> str:
    return f"{str(entry)!r}: {reason}.\n{_WAY_ON} and that name, in quotes."


def _reraise(error: OSError) -> None:
    raise error


def _parts(info: zipfile.ZipInfo) -> Parts:
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:
        # macOS and Info-ZIP write UTF-8 without setting the flag that says so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    parts = re.split(r"[/\\]", name)
    if ".." in parts or re.match(r"[/\\].|[A-Za-z]:[/\\]", name):
        raise _Refused(f"the path {name[:200]!r} climbs out of the zip")
    return _bounded(tuple(part for part in parts if part not in ("", ".")))


def _bounded(parts: Parts) -> Parts:
    if len(path := "/".join(parts)) > MAX_PATH or len(parts) > MAX_DEPTH:
        raise _Refused(f"{path[:80]!r}... is over {MAX_PATH} characters or {MAX_DEPTH} folders")
    return parts


def _clutter_root(parts: Parts, environments: set[Parts]) -> Parts | None:
    for end, part in enumerate(parts, 1):
        if _CLUTTER.fullmatch(part) or parts[:end] in environments:
            return parts[:end]
    return None


def _obstacle(info: zipfile.ZipInfo) -> str:
    if info.flag_bits & _ENCRYPTED:
        return "locked with a password"
    # `zipfile` unpacks the other methods without any bound on memory.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "compressed in an unusual way; unpack it and import the folder"
    return ""
