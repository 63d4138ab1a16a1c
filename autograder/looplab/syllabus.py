"""The order of the course, as `course.toml` gives it."""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from looplab.i18n import EDITIONS
from looplab.text import decoded

MANIFEST = "course.toml"

_NAME = re.compile(r"\w[^/\\]*")


@dataclass(frozen=True)
class Assignment:
    id: str
    title: str
    lessons: tuple[str, ...]
    exercises: dict[str, str]
    """Each exercise's id, in order, with the lesson that prepares it."""
    files: tuple[str, ...] = ()
    """Files or folders in its source folder, such as data, that go beside its notebooks."""
    also_handed_in: tuple[str, ...] = ()
    """Patterns of files that students hand in too, such as a report, and that hold no exercise."""


@dataclass(frozen=True)
class Syllabus:
    edition: str
    points: float
    """What every exercise is worth."""
    assignments: dict[str, Assignment]
    files: tuple[str, ...] = ()
    """Files or folders of the course that every handout carries."""

    @property
    def lessons(self) -> list[str]:
        return [lesson for unit in self.assignments.values() for lesson in unit.lessons]

    @property
    def needed_lessons(self) -> list[str]:
        """With any that prepares an exercise and that no assignment lists."""
        prepared = (name for unit in self.assignments.values() for name in unit.exercises.values())
        return list(dict.fromkeys([*self.lessons, *prepared]))

    @property
    def exercises(self) -> dict[str, str]:
        """Each exercise's id, in order, with its assignment's id."""
        return {name: unit.id for unit in self.assignments.values() for name in unit.exercises}


def load_syllabus(folder: Path) -> Syllabus:
    manifest = tomllib.loads(decoded((folder / MANIFEST).read_bytes()))
    assignments = {
        name: Assignment(
            id=name,
            title=unit["title"],
            lessons=tuple(unit["lessons"]),
            exercises={entry["id"]: entry["lesson"] for entry in unit["exercises"]},
            files=_paths(unit),
            also_handed_in=_paths(unit, "also_handed_in"),
        )
        for name, unit in manifest["assignments"].items()
    }
    listed = [
        entry["id"] for unit in manifest["assignments"].values() for entry in unit["exercises"]
    ]
    if twice := [name for name, count in Counter(listed).items() if count > 1]:
        raise ValueError(f"the exercise {twice[0]} is listed twice")
    lessons = (name for unit in assignments.values() for name in unit.lessons)
    if odd := [name for name in (*assignments, *listed, *lessons) if not _NAME.fullmatch(name)]:
        raise ValueError(f"{odd[0]!r} must be a plain name, with no folder")
    edition = manifest.get("edition", EDITIONS[0])
    return Syllabus(edition, float(manifest["points"]), assignments, _paths(manifest))


def _paths(table: dict[str, Any], key: str = "files") -> tuple[str, ...]:
    names = table.get(key, [])
    if not isinstance(names, list):
        raise ValueError(f'`{key}` must be a list, such as ["data.csv"]')
    paths = [PureWindowsPath(name) for name in names]  # It reads either kind of slash.
    if odd := [path for path in paths if path.anchor or ".." in path.parts or not path.parts]:
        raise ValueError(f"{odd[0].as_posix()!r} in `{key}` must be a path inside its folder")
    return tuple(path.as_posix() for path in paths)


def find_upwards(*relative_paths: str) -> Path | None:
    """The first of these paths that exists in the working folder or a folder above it."""
    here = Path.cwd()
    candidates = (folder / path for folder in (here, *here.parents) for path in relative_paths)
    return next((candidate for candidate in candidates if candidate.exists()), None)
