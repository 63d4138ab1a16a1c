"""Put the installed course's files in a course directory that lacks them."""

from collections.abc import Mapping
from pathlib import Path

from loopgrader.building.edition import course_layout, installed_file
from loopgrader.building.given import Given, key_of, marks_in
from loopgrader.coursedir import Course
from loopgrader.journal import Journal


def supply(course: Course, journal: Journal, layout: Mapping[str, Path]) -> list[str]:
    """Never overwrites. Returns the names of the files that differ from the installed ones."""
    kept, marks = [], {}
    for name, installed in layout.items():
        path, key = course.root / name, key_of(installed)
        data = installed_file(installed, course.edition)
        if not path.exists():
            journal.write(path, data)
            marks[key] = marks_in(key, data)
        elif (own := path.read_bytes()) != data and marks_in(key, own) != marks_in(key, data):
            kept.append(name)
    Given(course).add(journal, marks)
    return kept


def supply_newly_named(course: Course, journal: Journal) -> list[str]:
    """The lessons and exercises that `course.toml` names, and that the directory never had."""
    layout = course_layout(course)
    absent = {name: path for name, path in layout.items() if not (course.root / name).exists()}
    had = Given(course).files if absent else {}
    there = (path for name, path in layout.items() if name not in absent)
    present = {subject_of(path) for path in there if path.name != "answers.py"}
    new = {
        path.stem
        for path in absent.values()
        if path.suffix == ".ipynb" and key_of(path) not in had and path.stem not in present
    }
    if new := new.intersection([*course.syllabus.needed_lessons, *course.syllabus.exercises]):
        supply(course, journal, {n: path for n, path in absent.items() if subject_of(path) in new})
    return sorted(new)


def subject_of(installed: Path) -> str:
    """The exercise or the lesson that a file belongs to."""
    return installed.parent.name if installed.parent.parent.name == "exercises" else installed.stem
