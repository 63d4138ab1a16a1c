"""The kit's libraries for a browser, at the versions that a local install gets."""

import email
import sys
import tomllib
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path, PurePosixPath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from loopgrader.content import PINS
from loopgrader.website.tools import PLATFORM, PYTHON, cached, filling, run
from looplab.browser.adapting import ONLY_IMPORTED, STAND_INS
from looplab.errors import UserError
from looplab.i18n import EDITIONS

_BROWSER = {
    "sys_platform": "emscripten",
    "platform_system": "Emscripten",
    "platform_machine": "wasm32",
    "os_name": "posix",
    "python_version": PYTHON,
    "python_full_version": f"{PYTHON}.0",
}
# By how their names begin. They serve Jupyter's server, completion in an editor, or tracing.
_NEEDLESS = ("jupyterlab", "widgetsnbextension", "nbconvert", "argon2", "jedi", "zstandard")
_RUN_UNCOMPILED = {"charset-normalizer", "markupsafe", "msgpack", "pyyaml", "websockets"}
_COMPILED = (".so", ".pyd")
_UNREAD = (".pyc", ".pyi", ".pyx", ".pxd", ".c", ".h", ".a")


@dataclass(frozen=True)
class Package:
    files: dict[str, bytes]
    requires: list[str]


def kit_requirements(kit: Mapping[str, bytes]) -> list[str]:
    return list(tomllib.loads(kit["kit/pyproject.toml"].decode())["project"]["dependencies"])


def packages_for(requirements: Iterable[str]) -> dict[str, Package | None]:
    """With all that they require in turn. None for one that has no build for a browser."""
    replaced = {*ONLY_IMPORTED, *(path.stem for path in STAND_INS.glob("*.py"))}
    found: dict[str, Package | None] = {}
    wanted, seen = [(line, "") for line in requirements], set()
    for line, extra in wanted:
        requirement = Requirement(line)
        name = canonicalize_name(requirement.name)
        is_left_out = name.startswith(_NEEDLESS) or name.replace("-", "_") in replaced
        if is_left_out or not _applies(requirement, extra):
            continue
        package = found[name] = _package(name)
        for its_extra in {"", *requirement.extras}:
            if package and (name, its_extra) not in seen:
                seen.add((name, its_extra))
                wanted += [(needed, its_extra) for needed in package.requires]
    return found


def wheel_package(wheel: Path) -> Package:
    with zipfile.ZipFile(wheel) as archive:
        files = (entry for entry in archive.infolist() if not entry.is_dir())
        return _trimmed({entry.filename: archive.read(entry) for entry in files})


def _applies(requirement: Requirement, extra: str = "") -> bool:
    return not requirement.marker or requirement.marker.evaluate({**_BROWSER, "extra": extra})


@cache
def _pins() -> dict[str, str]:
    lines = (line for line in PINS.read_text(encoding="utf-8").splitlines() if "==" in line)
    pins = filter(_applies, map(Requirement, lines))
    return {canonicalize_name(pin.name): next(iter(pin.specifier)).version for pin in pins}


@cache
def _package(name: str) -> Package | None:
    """Plain Python that is installed here at its pinned version needs no download."""
    if name not in _pins():
        raise UserError(f"The site needs {name}, which {PINS.name} does not pin.")
    version = _pins()[name]
    installed = next(iter(metadata.distributions(name=name)), None)
    if installed and installed.version == version:
        paths = [path for path in installed.files or () if ".." not in path.parts]
        if name in _RUN_UNCOMPILED or not any(path.suffix in _COMPILED for path in paths):
            plain = (path for path in paths if path.suffix not in (*_COMPILED, *_UNREAD))
            return _trimmed({path.as_posix(): path.read_binary() for path in plain})
    if name in _RUN_UNCOMPILED:
        raise UserError(f"To build the site, install the pinned {name}=={version}.")
    wheel = _download(f"{name}=={version}")
    return wheel_package(wheel) if wheel else None


def _download(pin: str) -> Path | None:
    folder = cached(f"{PLATFORM}/{pin}")
    if not folder.exists():
        options = ["--no-deps", "--only-binary=:all:", "--platform", PLATFORM]
        pip = [sys.executable, "-m", "pip"]
        with filling(folder) as filled:
            try:
                run(f"fetch {pin}", *pip, "download", *options, "--python-version", PYTHON,
                    "--dest", filled, pin)  # fmt: skip
            except UserError as error:
                if "No matching distribution" not in str(error):
                    raise
                # pip says the same when the index is out of reach, which must not be remembered.
                run(f"fetch {pin}", *pip, "index", "versions", pin.partition("==")[0])
    return next(folder.glob("*.whl"), None)


def _trimmed(files: dict[str, bytes]) -> Package:
    """Without what a browser never reads. Licences stay."""
    about = next(name for name in files if name.endswith(".dist-info/METADATA"))
    headers = files[about].replace(b"\r\n", b"\n").partition(b"\n\n")[0] + b"\n"
    kept = {name: data for name, data in files.items() if _is_read(PurePosixPath(name))}
    requires = email.message_from_bytes(headers).get_all("Requires-Dist", [])
    return Package(kept | {about: headers}, requires)


def _is_read(path: PurePosixPath) -> bool:
    is_babels_locale = path.parent.name == "locale-data" and path.stem not in ("root", *EDITIONS)
    is_litter = path.name in ("RECORD", "direct_url.json") or {"tests", "sboms"} & set(path.parts)
    return not (is_babels_locale or is_litter or path.suffix in _UNREAD)
