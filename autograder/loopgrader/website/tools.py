"""The programs that build the site, and the cache of what they fetch."""

import base64
import hashlib
import io
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path

from looplab.errors import UserError

PYODIDE = "pyodide@314.0.8"
"""The release that the pinned JupyterLite kernel is made for."""
KERNEL = "@jupyterlite/pyodide-kernel-extension"
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
_PYODIDE_SHA512 = (
    "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
)
_PACKAGES = ("jupyterlite-core", "jupyterlite-pyodide-kernel", "msgpack", "pip")


def require_tools() -> None:
    missing = []
    if not all(any(metadata.distributions(name=name)) for name in _PACKAGES):
        missing.append('JupyterLite: in a clone of Looplab, `pip install ".[site]"`')
    if not (shutil.which("node") and shutil.which("npm")):
        missing.append("Node.js 20 or later, with npm: https://nodejs.org/en/download")
    if missing:
        lines = "".join(f"\n  - {line}" for line in missing)
        raise UserError(f"To build the site, install:{lines}")


def run(what: str, *command: str | Path, cwd: Path | None = None) -> str:
    """`what` completes "Could not ..."."""
    program = shutil.which(command[0]) or command[0]  # On Windows npm is a script.
    done = subprocess.run(
        [program, *command[1:]], cwd=cwd, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        raise UserError(f"Could not {what}:\n{(done.stdout + done.stderr).strip()[-3000:]}")
    return done.stdout


def lab_extension(name: str) -> Path:
    from jupyter_core.paths import jupyter_path

    return next(filter(Path.is_dir, map(Path, jupyter_path("labextensions", name))))


def cached(name: str) -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("looplab", appauthor=False) / "site" / name


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """What is written to the folder that this yields appears in the cache whole, or not at all."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        (filled := Path(scratch, "filled")).mkdir()
        yield filled
        if not folder.exists():  # Another build may have been quicker.
            filled.rename(folder)


def pyodide_files() -> dict[str, bytes]:
    """Its makers' npm package, from the registry that npm is set to use."""
    folder = cached(PYODIDE)
    if not any(folder.glob("*.tgz")):
        shutil.rmtree(folder, ignore_errors=True)
        with filling(folder) as filled:
            run(f"fetch {PYODIDE}", "npm", "pack", "--ignore-scripts", PYODIDE, cwd=filled)
    data = next(folder.glob("*.tgz")).read_bytes()
    if base64.b64encode(hashlib.sha512(data).digest()).decode() != _PYODIDE_SHA512:
        shutil.rmtree(folder)
        raise UserError(f"The {PYODIDE} that npm gave has the wrong hash, so it was not used.")
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        opened = ((Path(member.name).name, archive.extractfile(member)) for member in archive)
        return {name: file.read() for name, file in opened if file}
