"""Slips in `course.toml` that it can be read with, and that a release must not act on."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

from loopgrader.content import CONTENT
from loopgrader.coursedir import SETTINGS, Course
from loopgrader.nbgrader_setup import RESTORE
from looplab.errors import UserError
from looplab.syllabus import MANIFEST, load_syllabus, read_manifest
from looplab.workspace.folder import BACKUPS, KIT

_TOP = ("edition", "points", "files", "assignments")
_ASSIGNMENT = ("title", "lessons", "exercises", "files", "also_handed_in")
_EXERCISE = ("id", "lesson", "points")
_TAKEN = ("lessons", "checks", "hand_in", KIT, BACKUPS)
"""A student's workspace has these folders beside the assignments'."""


def check_manifest(course: Course) -> None:
    syllabus, manifest = course.syllabus, read_manifest(course.root)
    _refuse_unknown(manifest, _TOP, "the top")
    for name, unit in manifest["assignments"].items():
        _refuse_unknown(unit, _ASSIGNMENT, f"[assignments.{name}]")
        for entry in unit["exercises"]:
            _refuse_unknown(entry, _EXERCISE, f"the exercise {entry['id']}")
        if name.casefold() in _TAKEN or set(name) & set('+*?[]<>:"|') or name != name.rstrip(" ."):
            raise UserError(f"{MANIFEST}: {name!r} cannot name a folder of work. Try week1.")
    for names in (syllabus.assignments, syllabus.exercises):
        folded = [name.casefold() for name in names]
        if twins := [name for name in names if folded.count(name.casefold()) > 1]:
            raise UserError(f"{MANIFEST}: {' and '.join(twins)} differ only in their capitals.")
    if manifest.get("edition", course.edition) != course.edition:
        raise UserError(f'{MANIFEST} must say edition = "{course.edition}", as {SETTINGS} does.')


def check_names(course: Course) -> None:
    """Every lesson and exercise that it names is there."""
    installed = load_syllabus(CONTENT)
    for lesson in course.syllabus.needed_lessons:
        if not (path := course.root / "lessons" / f"{lesson}.ipynb").is_file():
            others = {*installed.lessons, *(one.stem for one in path.parent.glob("*.ipynb"))}
            raise _missing(lesson, course.shown(path), others, "Put the notebook there.")
    for exercise, unit in course.syllabus.exercises.items():
        if not (path := course.find_source(unit, f"{exercise}.ipynb")).is_file():
            others = {*installed.exercises, *(one.stem for one in path.parent.glob("*.ipynb"))}
            new = f"To start one, take it out and run `loopgrader new {exercise}`."
            raise _missing(exercise, course.shown(path), others, new)


def _missing(name: str, path: str, others: Collection[str], way_on: str) -> UserError:
    way_on = RESTORE if name in others else _guess(name, others) or way_on
    return UserError(f"{MANIFEST} names {name}, but {path} is missing. {way_on}")


def _refuse_unknown(keys: Iterable[str], known: Collection[str], place: str) -> None:
    for key in keys:
        if key not in known:
            way_on = _guess(key, known) or f"It takes {', '.join(known)}."
            raise UserError(f"{MANIFEST}: {place} has the unknown key `{key}`. {way_on}")


def _guess(word: str, known: Collection[str]) -> str:
    return "".join(
        f"Did you mean {one}?" for one in get_close_matches(word.lower(), known, 1, 0.75)
    )
