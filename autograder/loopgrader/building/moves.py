"""Exercises that `course.toml` has moved to another assignment, and moving their source."""

from collections import defaultdict
from dataclasses import dataclass

from loopgrader.content import files_under
from loopgrader.coursedir import Course
from loopgrader.journal import Journal
from loopgrader.outline import Outline
from looplab.notebooks.companions import CHECKS


@dataclass(frozen=True)
class Move:
    old: str
    new: str
    exercises: tuple[str, ...]

    def __str__(self) -> str:
        return f"{', '.join(self.exercises)} from {self.old} to {self.new}"


def find_moves(course: Course, outline: Outline) -> list[Move]:
    """By where the source is. If that was moved by hand, by where the gradebook has it."""
    moved = defaultdict(list)
    for exercise, unit in course.syllabus.exercises.items():
        notebook = f"{exercise}.ipynb"
        folder = course.find_source(unit, notebook).parent
        origins = [n for n in (*outline.rows, folder.name) if course.source(n) == folder]
        if unit in origins:
            holders = [name for name in outline.rows if exercise in outline.notebooks(name)]
            left = [name for name in holders if not (course.source(name) / notebook).exists()]
            origins = [] if unit in holders else left
        if origins:
            moved[origins[0], unit].append(exercise)
    return [Move(old, new, tuple(exercises)) for (old, new), exercises in moved.items()]


def move_source(course: Course, journal: Journal, moves: list[Move]) -> None:
    for exercise, unit in course.syllabus.exercises.items():
        for name in (f"{exercise}.ipynb", f"{CHECKS}/{exercise}.py"):
            found, target = course.find_source(unit, name), course.source(unit) / name
            if found != target and found.is_file():
                journal.move(found, target)
    for move in moves:
        old, new = course.source(move.old), course.source(move.new)
        for name in course.assignment(move.new).files:  # Copied, since others may need them too.
            if (old / name).exists() and not (new / name).exists():
                for path in files_under(old / name) if (old / name).is_dir() else [old / name]:
                    journal.write(new / path.relative_to(old), path.read_bytes())
