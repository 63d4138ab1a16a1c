"""Tell that generating an assignment again would change nothing, without importing nbgrader."""

import json
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from loopgrader.building.given import STATE
from loopgrader.content import files_under
from loopgrader.coursedir import Course
from loopgrader.journal import Journal
from loopgrader.outline import Outline
from loopgrader.plain_settings import plain_settings
from looplab.disk import digest_of

_LIBRARIES = ("looplab", "nbgrader", "nbconvert", "nbformat")


class Stamps:
    """A stamp is the digest of all that went into a release, and all that came out of it."""

    def __init__(self, course: Course) -> None:
        self._course, self._file = course, course.root / STATE / "released.json"
        self._settings = plain_settings(course.root)
        self._stored: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):
            self._stored = dict(json.loads(self._file.read_bytes()))
        code = [path for path in files_under(Path(__file__).parent) if path.suffix == ".py"]
        facts = json.dumps([self._settings, *map(metadata.version, _LIBRARIES)], sort_keys=True)
        self._program = digest_of([facts.encode(), *map(Path.read_bytes, code)])

    def holds(self, unit: str, sources: Iterable[bytes], outline: Outline) -> bool:
        stamp = self._stamp(unit, sources, outline)
        return bool(self._settings) and self._stored.get(unit) == stamp

    def set(self, journal: Journal, unit: str, sources: Iterable[bytes], outline: Outline) -> None:
        self._stored[unit] = self._stamp(unit, sources, outline)
        journal.write(self._file, json.dumps(self._stored, sort_keys=True).encode())

    def _stamp(self, unit: str, sources: Iterable[bytes], outline: Outline) -> str:
        names = list(self._course.assignment(unit).exercises)
        paths = (self._course.release(unit) / f"{name}.ipynb" for name in names)
        released = (path.read_bytes() if path.is_file() else b"" for path in paths)
        facts = ascii([self._program, names, outline.digest(unit)]).encode()
        return digest_of([facts, *sources, *released])
