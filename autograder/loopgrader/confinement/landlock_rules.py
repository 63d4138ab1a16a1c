"""Which files a student's process may reach, enforced by Landlock."""

import os
import sys
import sysconfig
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import py_landlock as landlock
from py_landlock import AccessFs

Rule = tuple[Path, AccessFs]

_READ = AccessFs.READ_FILE | AccessFs.READ_DIR
_SCRATCH = (
    _READ
    | AccessFs.WRITE_FILE
    | AccessFs.TRUNCATE
    | AccessFs.REFER
    | AccessFs.MAKE_REG
    | AccessFs.MAKE_DIR
    | AccessFs.REMOVE_FILE
    | AccessFs.REMOVE_DIR
)
_ON_FILES = AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE
_SHARED_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", f"{sys.base_prefix}/lib")
_SYSTEM_DATA = (
    "/dev/urandom",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/mime.types",
    "/etc/os-release",
    "/etc/ssl/certs",
    "/usr/share/zoneinfo",
)
_ENV_FILES = (".env", ".env.txt", ".env.local")


def library_paths() -> list[Path]:
    """Python and its installed packages. A folder is not one of them for being on `sys.path`."""
    paths = [Path(path) for path in (*_SHARED_LIBRARIES, *_SYSTEM_DATA)]
    paths += [Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib")]
    paths += [Path(entry) for entry in sys.path if any(Path(entry).glob("*.dist-info"))]
    # Editable and linked packages live elsewhere.
    for name, module in list(sys.modules.items()):
        file = vars(module).get("__file__") if "." not in name else None
        if file and name not in ("loopgrader", "__main__"):
            real = Path(file).resolve()
            paths.append(real.parent if real.stem == "__init__" else real)
    return sorted({path.resolve() for path in paths if path.exists()})


def secrets_among(libraries: Collection[Path]) -> list[Path]:
    """Settings files, and every installed copy of the solutions, this one or another's."""
    places = [*_ENV_FILES, ".git", "loopgrader/_course"]
    places += [f"{site}/loopgrader/_course" for site in ("*-packages", "python3*/*-packages")]
    folders = [path for path in libraries if path.is_dir()]
    return [path.resolve() for folder in folders for place in places for path in folder.glob(place)]


def read_rules(paths: Iterable[Path], private: Collection[Path]) -> list[Rule]:
    """Grant `paths` without anything private inside them. Landlock itself can only grant."""
    rules: list[Rule] = []
    for path in sorted(paths):
        covered = any(access == _READ and path.is_relative_to(granted) for granted, access in rules)
        if not covered:
            rules += _around(path, [item for item in private if item.is_relative_to(path)])
    return rules


def _around(path: Path, private: list[Path]) -> Iterator[Rule]:
    if not private:
        yield path, _READ
    elif path not in private:
        # Importing needs to list a folder. That would list all below it, so never above a course.
        if all(item.name == "_course" or item.is_file() for item in private):
            yield path, AccessFs.READ_DIR
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from _around(entry, [item for item in private if item.is_relative_to(entry)])


def restrict(rules: Iterable[Rule], scratch: Path) -> None:
    """From now on, this process and its children reach nothing else. Restrictions add up."""
    abi = landlock.get_abi_version()
    known = (1 << {1: 13, 2: 14}.get(abi, 15)) - 1
    ruleset = landlock.create_ruleset(landlock.RulesetAttr(handled_access_fs=known))
    for path, access in (*rules, (Path(os.devnull), _ON_FILES), (scratch, _SCRATCH)):
        handle = os.open(path, os.O_PATH)
        allowed = int(access) & known & (known if path.is_dir() else int(_ON_FILES))
        landlock.add_rule(ruleset, landlock.PathBeneathAttr(allowed, handle))
        os.close(handle)
    landlock.restrict_self(ruleset, None)
    os.close(ruleset)
