"""Take in a newer handout."""

import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import IO

from looplab.disk import write_whole
from looplab.errors import UserError
from looplab.i18n import _
from looplab.syllabus import MANIFEST, load_syllabus
from looplab.workspace.folder import KIT, ORIGINALS
from looplab.workspace.laying import Laid, lay_out
from looplab.workspace.received import marks_of

MOST_BYTES = 2**30
_ORIGINAL_MANIFEST = f"{ORIGINALS}/{MANIFEST}"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError)


def update(root: Path, handout: Path | IO[bytes], shown: str) -> Laid:
    """A zip that is not a sound handout of this workspace's edition changes nothing."""
    refusal = _("{file} is damaged, or is not a newer handout. Nothing was changed.")
    with opened(handout, shown, _ORIGINAL_MANIFEST, refusal) as files:
        # All that laying out will read, so that a fault shows before anything is written.
        for name, data in files.items():
            if name.startswith(ORIGINALS):
                marks_of(name, data)
        edition = edition_in(files[_ORIGINAL_MANIFEST])
    refuse_another_edition(root, edition)
    return take_in(root, files)


@contextmanager
def opened(
    archive: Path | IO[bytes], shown: str, landmark: str, refusal: str
) -> Iterator[dict[str, bytes]]:
    """The files of a zip that holds `landmark`. One that the block cannot read is refused too."""
    try:
        yield _unzipped(archive, landmark)
    except OSError as error:
        message = _("{file} cannot be opened: {reason}")
        raise UserError(message.format(file=shown, reason=error.strerror)) from error
    except (*_DAMAGE, LookupError, ValueError, TypeError, UserError) as error:
        raise UserError(refusal.format(file=shown)) from error


def refuse_another_edition(root: Path, edition: str) -> None:
    if (root / MANIFEST).is_file() and (own := load_syllabus(root).edition) != edition:
        message = _(
            "This workspace holds the `{own}` edition, so the `{other}` edition needs a folder "
            "of its own. Nothing was changed."
        )
        raise UserError(message.format(own=own, other=edition))


def take_in(root: Path, files: Mapping[str, bytes]) -> Laid:
    """`files` are named as in a handout. Units that it does not hold stay as they are."""
    for name, data in files.items():
        path = root / name
        is_the_kits = name.startswith(f"{KIT}/") or name == "requirements.txt"
        if is_the_kits and not (path.is_file() and path.read_bytes() == data):
            write_whole(path, data)
    return lay_out(root, restore=True)


def _unzipped(handout: Path | IO[bytes], landmark: str) -> dict[str, bytes]:
    with zipfile.ZipFile(handout) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        # Safari unzips a download, and zipping it again adds a folder.
        (top,) = (
            entry.filename.removesuffix(landmark)
            for entry in entries
            if entry.filename.endswith(landmark)
        )
        named = {e.filename.removeprefix(top): e for e in entries if e.filename.startswith(top)}
        leaves_the_folder = any(p.anchor or ".." in p.parts for p in map(PureWindowsPath, named))
        if leaves_the_folder or sum(entry.file_size for entry in entries) > MOST_BYTES:
            raise ValueError("No handout is like this.")
        return {name: archive.read(entry) for name, entry in named.items()}


def edition_in(manifest: bytes) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, MANIFEST).write_bytes(manifest)
        return load_syllabus(Path(folder)).edition
