"""The files that `course.toml` names, apart from the exercises. Nothing else reaches students."""

from collections.abc import Collection
from pathlib import Path
from typing import get_args

from loopgrader.content import CONTENT, files_under
from loopgrader.coursedir import SETTINGS, SHARED_FILES, Course, Step, is_within
from loopgrader.journal import SET_ASIDE
from loopgrader.nbgrader_setup import CONFIG, RESTORE
from looplab.errors import UserError
from looplab.notebooks import companions
from looplab.syllabus import load_syllabus

UPGRADE = "upgrade"
"""Holds our newer versions of the files that the instructor has edited."""
_PRIVATE = ("hidden", "attempts", "backups", "reports", SET_ASIDE, UPGRADE)
_PRIVATE_FILES = ("gradebook.db", CONFIG, SETTINGS)
_STUDENTS: tuple[Step, ...] = ("submitted", "autograded", "feedback")


def course_wide_files(course: Course, assignments: Collection[str]) -> dict[str, Path]:
    """By name in the handout: the start page, the lessons so far with their files, and `files`."""
    syllabus = course.syllabus
    lessons = syllabus.lessons_so_far(assignments)
    needed = [*(f"lessons/{lesson}.ipynb" for lesson in lessons), "handout.md"]
    if lost := [name for name in needed if not (course.root / name).is_file()]:
        raise UserError(f"{lost[0]} is missing, and the handout needs it. {RESTORE}")
    optional = [*SHARED_FILES, *(f"lessons/quizzes/{lesson}.toml" for lesson in lessons)]
    names = [*needed, *optional, *installed_lesson_files(lessons)]
    files = {name: course.root / name for name in names if (course.root / name).is_file()}
    private = [course.root / name for name in (*_PRIVATE, *_PRIVATE_FILES)]
    private += [top for step in get_args(Step) for top in course.tops(step)]
    return files | _expanded(course, course.root, syllabus.files, private)


def installed_lesson_files(lessons: Collection[str]) -> dict[str, Path]:
    """What these lessons come with: files that bear their names, and the modules that all share."""
    others = set(load_syllabus(CONTENT).lessons).difference(lessons)
    paths = (path for path in files_under(CONTENT / "lessons") if path.stem not in others)
    return {path.relative_to(CONTENT).as_posix(): path for path in paths}


def assignment_files(course: Course, assignment: str) -> dict[str, bytes]:
    """They are there when a notebook is graded too, so they have the limits of its own files."""
    folder = course.source(assignment)
    private = [course.root / name for name in (*_PRIVATE, *_PRIVATE_FILES)]
    private += [top for step in _STUDENTS for top in course.tops(step)]
    private += [folder / f"{exercise}.ipynb" for exercise in course.syllabus.exercises]
    paths = _expanded(course, folder, course.assignment(assignment).files, private)
    size = sum(path.stat().st_size for path in paths.values())
    if size > companions.MAX_BYTES or len(paths) > companions.MAX_FILES:
        raise UserError(
            f"The `files` of {assignment} in course.toml are over {companions.MAX_BYTES // 2**20} "
            f"MB or {companions.MAX_FILES} files. List those that no answer needs under the "
            "course's own `files`, at the top of course.toml."
        )
    return {name: path.read_bytes() for name, path in paths.items()}


def _expanded(
    course: Course, folder: Path, names: tuple[str, ...], private: list[Path]
) -> dict[str, Path]:
    paths = []
    for path in (folder / name for name in names):
        if not path.exists():
            raise UserError(f"course.toml names {course.shown(path)}, which does not exist.")
        paths += files_under(path) if path.is_dir() else [path]
    for path in paths:
        if path.name.startswith(".env") or any(is_within(path, place) for place in private):
            raise UserError(
                f"{course.shown(path)} is not for students. Take it out of `files` in course.toml."
            )
    return {path.relative_to(folder).as_posix(): path for path in paths}
