"""`loopgrader new`: a small working exercise, for the instructor to make their own."""

import re
from dataclasses import replace
from pathlib import Path

import tomlkit

from loopgrader.building.edition import exercise_places, installed_file
from loopgrader.building.release import ReleaseOutcome, release_within
from loopgrader.content import CONTENT
from loopgrader.coursedir import Course
from loopgrader.journal import journalled
from looplab.errors import UserError
from looplab.syllabus import MANIFEST, load_syllabus
from looplab.text import decoded, fold

_STAND_IN = "new_exercise"
_TEMPLATE = CONTENT / "templates" / _STAND_IN
# Files are recognised by the id in their names, so a short one would be found in any name.
_ID = re.compile(r"[a-z0-9]\w{2,59}", re.ASCII)


def new_exercise(
    course: Course, exercise: str, assignment: str, lesson: str | None = None
) -> tuple[list[Path], ReleaseOutcome]:
    """All or nothing. Returns the files to edit, and what releasing the assignment did."""
    with course.alone(), journalled(course.root) as journal:
        places = exercise_places(course, exercise, course.assignment(assignment).id)
        _refuse_a_bad_id(course, exercise, list(places.values()))
        entry = {"id": exercise, "lesson": lesson or _latest_lesson(course, assignment)}
        for name, path in places.items():
            name = f"{_STAND_IN}.ipynb" if path.suffix == ".ipynb" else name
            data = installed_file(_TEMPLATE / name, course.edition)
            journal.write(path, data.replace(_STAND_IN.encode(), exercise.encode()))
        manifest = course.root / MANIFEST
        journal.write(manifest, _with_entry(manifest.read_bytes(), assignment, entry))
        return list(places.values()), release_within(replace(course), journal, [assignment])


def _refuse_a_bad_id(course: Course, exercise: str, places: list[Path]) -> None:
    plain = re.sub(r"[^a-z0-9]+", "_", fold(exercise)).strip("_")
    if exercise != plain or not _ID.fullmatch(exercise):
        example = plain if _ID.fullmatch(plain) else "15_my_exercise"
        raise UserError(
            f"An id has 3 to 60 small letters and digits, with _ between words. Try {example}."
        )
    for syllabus in (course.syllabus, load_syllabus(CONTENT)):
        if exercise in (*syllabus.exercises, *syllabus.needed_lessons):
            raise UserError(f"The course has {exercise} already. Choose another id.")
    if existing := [path for path in places if path.exists()]:
        raise UserError(
            f"{course.shown(existing[0])} exists. Choose another id, or name {exercise} in "
            f"{MANIFEST} to bring that exercise back."
        )


def _latest_lesson(course: Course, assignment: str) -> str:
    lessons = course.syllabus.lessons_so_far([assignment])
    if not lessons:
        raise UserError(f"No lesson comes before {assignment}. Name one with --lesson.")
    return lessons[-1]


def _with_entry(manifest: bytes, assignment: str, entry: dict[str, str]) -> bytes:
    """Comments and layout stay."""
    text = decoded(manifest)
    document = tomlkit.parse(text.replace("\r\n", "\n"))
    exercises = document["assignments"][assignment]["exercises"]
    if isinstance(exercises, tomlkit.items.AoT):
        exercises.append(entry)
    else:
        fields = ", ".join(f"{key} = {tomlkit.item(one).as_string()}" for key, one in entry.items())
        exercises.append(tomlkit.value(f"{{ {fields} }}"))
    return tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in text else "\n").encode()
