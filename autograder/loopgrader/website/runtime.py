"""Python for the browser: Pyodide, the libraries, and its memory once they are all imported."""

import gzip
import json
import os
import shutil
import struct
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from loopgrader.content import PINS
from loopgrader.website.packages import Package, kit_requirements, packages_for, wheel_package
from loopgrader.website.tools import (
    KERNEL,
    PYTHON,
    cached,
    filling,
    lab_extension,
    pyodide_files,
    run,
)
from looplab.disk import digest_of
from looplab.workspace.folder import KIT_CODE

SCRIPTS = KIT_CODE / "browser" / "scripts"
_WARMED = ("langchain", "langchain-openai")
"""With what they require, these hold the compiled modules that are in the saved memory."""
LEFT_OUT = "left_out.txt"
"""Names the libraries that have no build for a browser."""
_STDLIB = f"/lib/python{PYTHON.replace('.', '')}.zip"
_SITE_PACKAGES = f"/lib/python{PYTHON}/site-packages"
_FRAME, _BUNDLE = 16 * 2**20, 2**20
_MEMORY_LEVEL, _MEMORY_OPTIONS = 16, {"window_log": 24, "min_match": 3}
_RECIPE = ("packages.py", "runtime.py", "snapshot.js", "tools.py")
_KEPT_RUNTIMES = 4


def runtime_folder(edition: str, kit: Mapping[str, bytes]) -> Path:
    """In the cache, under a name that changes with its content. `kit` is as in a handout."""
    kit = {name: data for name, data in kit.items() if not name.endswith(".js")}
    recipe = [PINS, SCRIPTS / "python.js", *map(Path(__file__).with_name, _RECIPE)]
    digest = digest_of([edition.encode(), *kit.values(), *map(Path.read_bytes, recipe)])
    folder = cached(f"runtimes/{digest[:16]}")
    if not folder.exists():
        with filling(folder) as filled:
            _build(filled, edition, kit)
    folder.touch()
    by_age = sorted(folder.parent.glob("?" * 16), key=lambda path: path.stat().st_mtime)
    for old in by_age[:-_KEPT_RUNTIMES]:
        shutil.rmtree(old, ignore_errors=True)
    return folder


def pack(files: Mapping[str, bytes]) -> bytes:
    """As `unpack` in python.js reads it, with no copying."""
    index = json.dumps(_index(files)).encode()
    return b"".join([struct.pack("<I", len(index)), index, *files.values()])


def compressed(data: bytes) -> bytes:
    """Done here, since not every host compresses what it serves."""
    return gzip.compress(data, 6, mtime=0)


def _build(folder: Path, edition: str, kit: Mapping[str, bytes]) -> None:
    import zstandard

    pyodide, found = pyodide_files(), packages_for([*kit_requirements(kit), "msgpack"])
    own = {n.removeprefix("kit/"): data for n, data in kit.items() if n.startswith("kit/looplab/")}
    libraries = _files(filter(None, found.values())) | own | _kernel_files()
    warmed = _files(filter(None, packages_for(_WARMED).values()))
    compiled = pack({name: libraries.pop(name) for name in warmed if name.endswith(".so")})
    lock = {"info": json.loads(pyodide["pyodide-lock.json"])["info"], "packages": {}}
    # Some hosts do not know that .mjs is JavaScript.
    scripts = {
        "pyodide.js": pyodide["pyodide.mjs"],
        "python.js": (SCRIPTS / "python.js").read_bytes(),
    }
    programs = pyodide | scripts | {"compiled.pack": compiled}
    memory, facts = _snapshot(programs, libraries, {"lock": lock, "edition": edition})

    files = {_STDLIB: pyodide["python_stdlib.zip"]}
    files |= {f"{_SITE_PACKAGES}/{name}": data for name, data in libraries.items()}
    bundles = {f"files-{number}.bin": one for number, one in enumerate(_bundles(files))}
    facts |= {
        "lock": lock,
        "frameSize": _FRAME,
        "memorySize": len(memory),
        "bundles": [(name, _index(bundle)) for name, bundle in bundles.items()],
    }
    written = {
        **scripts,
        **{name: zstandard.compress(b"".join(bundle.values())) for name, bundle in bundles.items()},
        "memory.bin": pack(_frames(memory)),
        "wasm.bin": compressed(pyodide["pyodide.asm.wasm"]),
        "loader.bin": compressed(pyodide["pyodide.asm.mjs"]),
        "compiled.bin": compressed(compiled),
        "facts.bin": compressed(json.dumps(facts).encode()),
        LEFT_OUT: " ".join(sorted(name for name, one in found.items() if not one)).encode(),
    }
    for name, data in written.items():
        (folder / name).write_bytes(data)


def _frames(memory: bytes) -> dict[str, bytes]:
    """Most of the download, so it is worth seconds to shrink."""
    from zstandard import ZstdCompressionParameters, ZstdCompressor

    options = ZstdCompressionParameters.from_level(_MEMORY_LEVEL, **_MEMORY_OPTIONS)

    def frame(at: int) -> tuple[str, bytes]:
        return str(at), ZstdCompressor(compression_params=options).compress(
            memory[at : at + _FRAME]
        )

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(pool.map(frame, range(0, len(memory), _FRAME)))


def _index(files: Mapping[str, bytes]) -> list[tuple[str, int]]:
    return [(name, len(data)) for name, data in files.items()]


def _bundles(files: Mapping[str, bytes]) -> Iterator[dict[str, bytes]]:
    """Neighbours share one, since they tend to be read together."""
    bundle, size = dict[str, bytes](), 0
    for name in sorted(files, key=lambda name: (".dist-info/" in name, name)):
        if bundle and size + len(files[name]) > _BUNDLE:
            yield bundle
            bundle, size = {}, 0
        bundle[name], size = files[name], size + len(files[name])
    yield bundle


def _files(packages: Iterable[Package]) -> dict[str, bytes]:
    return {name: data for package in packages for name, data in package.files.items()}


def _kernel_files() -> dict[str, bytes]:
    wheels = lab_extension(KERNEL) / "static" / "pypi"
    names = ("pyodide_kernel", "ipykernel")
    return _files(wheel_package(next(wheels.glob(f"{name}-*.whl"))) for name in names)


def _snapshot(
    programs: Mapping[str, bytes], libraries: Mapping[str, bytes], order: dict[str, Any]
) -> tuple[bytes, dict[str, Any]]:
    bytecode = cached("bytecode")
    bytecode.mkdir(parents=True, exist_ok=True)
    stamps = [(name, zlib.crc32(data) // 4 * 1000) for name, data in libraries.items()]
    files = {
        **programs,
        "package.json": b'{"type": "module"}',
        "snapshot.js": Path(__file__).with_name("snapshot.js").read_bytes(),
        "libraries.pack": pack(libraries),
        "order.json": json.dumps({**order, "stamps": stamps, "bytecode": str(bytecode)}).encode(),
    }
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for file, data in files.items():
            (scratch / file).write_bytes(data)
        run("start Python for the browser", "node", "snapshot.js", cwd=scratch)
        return (scratch / "memory").read_bytes(), json.loads((scratch / "facts.json").read_bytes())
