"""The order of the course, as `course.toml` gives it."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from looplab.i18n import EDITIONS
from looplab.text import decoded

MANIFEST = "course.toml"


@dataclass(frozen=True)
class Assignment:
    id: str
    title: str
    lessons: tuple[str, ...]
    exercises: dict[str, str]
    """Each exercise's id, in order, with the lesson that prepares it."""


@dataclass(frozen=True)
class Syllabus:
    edition: str
    points: int
    """What every exercise is worth."""
    assignments: dict[str, Assignment]

    @property
    def lessons(self) -> list[str]:
        return [lesson for unit in self.assignments.values() for lesson in unit.lessons]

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
        )
        for name, unit in manifest["assignments"].items()
    }
    return Syllabus(manifest.get("edition", EDITIONS[0]), manifest["points"], assignments)


def find_upwards(*relative_paths: str) -> Path | None:
    """The first of these paths that exists in the working folder or a folder above it."""
    here = Path.cwd()
    candidates = (folder / path for folder in (here, *here.parents) for path in relative_paths)
    return next((candidate for candidate in candidates if candidate.exists()), None)
