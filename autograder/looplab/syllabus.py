"""The order of the course, as `course.toml` gives it."""

import re
import tomllib
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any

from looplab.i18n import EDITIONS
from looplab.text import decoded

MANIFEST = "course.toml"
MAX_POINTS = 1000

_EXAMPLES = {
    "assignments": "a table such as [assignments.week1] below it",
    "title": 'a `title` such as "Week 1"',
    "lessons": '`lessons` such as ["01_first_agent"] or []',
    "exercises": '`exercises` such as [{ id = "01_one_tool", lesson = "01_first_agent" }] or []',
    "id": 'an `id`, as in { id = "01_one_tool", lesson = "01_first_agent" }',
    "lesson": 'a `lesson` such as "01_first_agent"',
    "points": "`points` such as 10 or 7.5",
}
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
    points: dict[str, float] = field(default_factory=dict)
    """What an exercise's checks are worth, for those that say."""


@dataclass(frozen=True)
class Syllabus:
    edition: str
    points: float
    """What an exercise that is written for 10 points is worth, unless it says otherwise."""
    assignments: dict[str, Assignment]
    files: tuple[str, ...] = ()
    """Files or folders of the course that every handout carries."""

    @property
    def lessons(self) -> list[str]:
        return [lesson for unit in self.assignments.values() for lesson in unit.lessons]

    @property
    def needed_lessons(self) -> list[str]:
        return self.lessons_so_far(self.assignments)

    def lessons_so_far(self, assignments: Collection[str]) -> list[str]:
        """Up to the last of these, with any that prepares an exercise and is not listed."""
        units = list(self.assignments.values())
        while units and units[-1].id not in assignments:
            units.pop()
        names = (name for unit in units for name in (*unit.lessons, *unit.exercises.values()))
        return list(dict.fromkeys(names))

    @property
    def exercises(self) -> dict[str, str]:
        """Each exercise's id, in order, with its assignment's id."""
        return {name: unit.id for unit in self.assignments.values() for name in unit.exercises}


def load_syllabus(folder: Path) -> Syllabus:
    """Raises `ValueError`, with the cause. A key that only a later kit knows is ignored."""
    manifest = read_manifest(folder)
    units = _value(manifest, "assignments", dict, "the top")
    assignments = {name: _assignment(name, unit) for name, unit in units.items()}
    listed = [entry["id"] for unit in units.values() for entry in unit["exercises"]]
    if twice := [name for name, count in Counter(listed).items() if count > 1]:
        raise ValueError(f"the exercise {twice[0]} is listed twice")
    edition, points = manifest.get("edition", EDITIONS[0]), _points(manifest, "the top")
    syllabus = Syllabus(edition, points, assignments, _paths(manifest))
    for name in (*assignments, *listed, *syllabus.needed_lessons):
        if not (isinstance(name, str) and _NAME.fullmatch(name)):
            raise ValueError(f"{name!r} must be a plain name in quotes, with no folder")
    return syllabus


def read_manifest(folder: Path) -> dict[str, Any]:
    text = decoded((folder / MANIFEST).read_bytes())
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        number = re.search(r"at line (\d+)", str(error))
        line = f": {text.split(chr(10))[int(number[1]) - 1].strip()[:100]!r}" if number else ""
        raise ValueError(f"{error}{line}") from None


def _assignment(name: str, unit: Any) -> Assignment:
    place = f"[assignments.{name}]"
    exercises, points = {}, {}
    for entry in _value(unit, "exercises", list, place):
        exercise = _value(entry, "id", str, f"an exercise of {place}")
        exercises[exercise] = _value(entry, "lesson", str, f"the exercise {exercise}")
        if "points" in entry:
            points[exercise] = _points(entry, f"the exercise {exercise}")
    title, lessons = _value(unit, "title", str, place), _value(unit, "lessons", list, place)
    if not all(isinstance(lesson, str) for lesson in lessons):
        raise ValueError(f"{place} needs {_EXAMPLES['lessons']}")
    files, handed_in = _paths(unit), _paths(unit, "also_handed_in")
    return Assignment(name, title, tuple(lessons), exercises, files, handed_in, points)


def _value(table: Any, key: str, kind: type, place: str) -> Any:
    found = table.get(key) if isinstance(table, dict) else table
    if isinstance(table, dict) and isinstance(found, kind):
        return found
    has = f"the keys {', '.join(table) or '(none)'}" if found is None else repr(found)
    raise ValueError(f"{place} needs {_EXAMPLES[key]}, and has {has}")


def _points(table: dict[str, Any], place: str) -> float:
    value: Any = table.get("points")
    with suppress(TypeError, ValueError):
        if not isinstance(value, bool) and 0 < float(value) <= MAX_POINTS:
            return float(value)
    raise ValueError(f"{place} needs {_EXAMPLES['points']}, above 0 and up to {MAX_POINTS}")


def _paths(table: dict[str, Any], key: str = "files") -> tuple[str, ...]:
    names = table.get(key, [])
    if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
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
