"""Make a folder an ordinary nbgrader course."""

import json
import secrets
from pathlib import Path
from string import Template

from loopgrader.building.edition import course_layout
from loopgrader.building.release import release
from loopgrader.building.supplying import supply
from loopgrader.content import TEMPLATES
from loopgrader.coursedir import FORMAT, SETTINGS, Course
from loopgrader.journal import journalled
from loopgrader.nbgrader_setup import CONFIG
from loopgrader.outline import read_outline
from looplab.errors import UserError
from looplab.i18n import N_, translations

CODE_STUB = N_("# YOUR CODE HERE")


def init_course(
    folder: Path, edition: str | None = None, settings: str = ""
) -> tuple[Course, list[str]]:
    """Add whatever the course lacks. Also returns the files kept that differ from the source.

    `settings` are lines for a new `nbgrader_config.py`.
    """
    if (folder / SETTINGS).exists():
        course = Course.open(folder)
        if edition not in (None, course.edition):
            raise UserError(
                f"{folder} holds the {course.edition!r} edition. "
                f"Make the {edition!r} edition in another directory."
            )
    else:
        _refuse_another_course(folder)
        course = Course(folder.resolve(), edition or "en")
    config = Template((TEMPLATES / "nbgrader_config.py.txt").read_text(encoding="utf-8"))
    stub = json.dumps(code_stub(course.edition), ensure_ascii=False)
    files = {
        SETTINGS: f'format = {FORMAT}\nedition = "{course.edition}"\n'.encode(),
        CONFIG: (config.substitute(stub=stub) + settings).encode(),
    }
    kept = write_missing(course.root, files)
    with course.alone(), journalled(course.root) as journal:
        kept += supply(course, journal, course_layout(course))
    if not course.secret_file.exists():
        course.secret_file.parent.mkdir(exist_ok=True)
        course.secret_file.touch(mode=0o600)
        course.secret_file.write_text(secrets.token_hex(16) + "\n", encoding="utf-8")
    for top in course.tops("submitted"):
        top.mkdir(parents=True, exist_ok=True)
    if incomplete := _not_released(course):
        release(course, incomplete)
    return course, kept


def _not_released(course: Course) -> list[str]:
    """The others may hold edits that the instructor is not ready to release."""
    outline = read_outline(course.root)
    lacking = (
        unit
        for exercise, unit in course.syllabus.exercises.items()
        if exercise not in outline.notebooks(unit)
        or not (course.release(unit) / f"{exercise}.ipynb").exists()
    )
    return list(dict.fromkeys(lacking))


def code_stub(edition: str) -> str:
    return f"{translations(edition).gettext(CODE_STUB)}\nraise NotImplementedError()"


def _refuse_another_course(folder: Path) -> None:
    """Releasing ours would delete its release/unit1, and mix the two in its gradebook."""
    if (folder / "hidden" / "secret").exists():
        return  # It is ours, and has only lost its settings.
    for name in (CONFIG, "gradebook.db", "source", "release"):
        if (folder / name).exists():
            raise UserError(
                f"{folder / name} exists, so this seems to be another nbgrader course. "
                "Nothing was changed. Name a new folder."
            )


def write_missing(root: Path, files: dict[str, bytes]) -> list[str]:
    """Never overwrite. Returns the names of existing files whose content differs."""
    kept = []
    for name, data in files.items():
        path = root / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        elif path.read_bytes() != data:
            kept.append(name)
    return kept
