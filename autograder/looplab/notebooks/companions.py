"""The files beside a notebook that its code uses, such as a module of the student's own."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath

from looplab.i18n import N_
from looplab.notebooks.reader import UnreadableNotebook, read_limited
from looplab.text import decoded

MAX_BYTES = 16 * 2**20
MAX_FILES = 200
TOO_MANY = N_("The files that this notebook uses are over 16 MB, or over 200 in number.")

CHECKS = "checks"
"""The folder beside the exercises that belongs to the course."""

_NOTEBOOK_NAME = re.compile(r"(?i)\.ipynb(\.(txt|json))?$")


def is_notebook_name(name: str) -> bool:
    """Browsers add `.json` or `.txt` to a download."""
    return bool(_NOTEBOOK_NAME.search(name))


def files_in(folder: Path) -> list[str]:
    """Without hidden files, caches and environments. Links to folders are not followed."""
    names = []
    for parent, folders, files in os.walk(folder):
        if "pyvenv.cfg" in files:
            folders.clear()
            continue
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


def companions_in(folder: Path, code: str) -> dict[str, bytes]:
    return companions(code, files_in(folder), lambda name: read_own(folder / name))


def companions(
    code: str, names: Iterable[str], read: Callable[[str], bytes | None]
) -> dict[str, bytes]:
    """Of the files with these relative names, those that the code or one of its modules names."""
    left = [name for name in names if not is_notebook_name(name)]
    left = [name for name in left if PurePosixPath(name).parts[0] != CHECKS]
    found: dict[str, bytes] = {}
    texts, size = [code], 0
    for text in texts:
        for name in [name for name in left if name not in found and _is_named(name, text)]:
            if (data := read(name)) is None:
                continue
            found[name], size = data, size + len(data)
            if size > MAX_BYTES or len(found) > MAX_FILES:
                raise UnreadableNotebook(TOO_MANY)
            texts += [decoded(data)] if name.endswith(".py") else []
    return dict(sorted(found.items()))


def _is_named(name: str, text: str) -> bool:
    """A folder counts whole. Only a module or a folder is known without its suffix."""
    first = re.escape(PurePosixPath(name).parts[0].removesuffix(".py"))
    imported = rf"(?m)(?:^|[;:])[ \t]*(?:from|import)[ \t](?:[\w \t.,]*[ \t,.])?{first}\b"
    spelt = rf"""["'/]{first}(?:\.py)?["'/]|%(?:run|load)\b.*\b{first}\b"""
    return bool(re.search(first, text) and (re.search(imported, text) or re.search(spelt, text)))
