"""Make a folder an ordinary nbgrader course."""

import copy
import logging
import secrets
from pathlib import Path
from string import Template

from loopgrader.building.edition import course_files
from loopgrader.content import TEMPLATES
from loopgrader.coursedir import CONFIG, FORMAT, SETTINGS, Course
from looplab.errors import UserError
from looplab.i18n import N_, translations

CODE_STUB = N_("# YOUR CODE HERE")


def init_course(folder: Path, edition: str | None = None) -> tuple[Course, list[str]]:
    """Add whatever the course lacks. Also returns the files kept that differ from the source."""
    course, kept = lay_course(folder, edition)
    with course.gradebook() as gradebook:
        registered = {assignment.name for assignment in gradebook.assignments}
        graded = {
            assignment.name: {notebook.name for notebook in assignment.notebooks}
            for assignment in gradebook.assignments
            if assignment.num_submissions
        }
    for assignment, unit in course.syllabus.assignments.items():
        released = (course.release(assignment) / f"{name}.ipynb" for name in unit.exercises)
        if assignment not in registered or not all(path.exists() for path in released):
            # nbgrader would refuse too, but only after it has deleted the release.
            if assignment in graded and (new := unit.exercises.keys() - graded[assignment]):
                raise UserError(
                    f"{assignment} has been graded, so {min(new)} cannot be added to it. "
                    f"Take it out of course.toml and source/{assignment}, or start a new course."
                )
            release(course, assignment)
    return course, kept


def lay_course(folder: Path, edition: str | None) -> tuple[Course, list[str]]:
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
    stub = translations(course.edition).gettext(CODE_STUB)
    files = {
        SETTINGS: f'format = {FORMAT}\nedition = "{course.edition}"\n'.encode(),
        CONFIG: config.substitute(stub=stub).encode(),
        **course_files(course.edition),
    }
    kept = write_missing(course.root, files)
    if not course.secret_file.exists():
        course.secret_file.touch(mode=0o600)
        course.secret_file.write_text(secrets.token_hex(16) + "\n", encoding="utf-8")
    (course.root / "submitted").mkdir(exist_ok=True)
    return course, kept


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


def release(course: Course, assignment: str, *, register: bool = True) -> None:
    """What `nbgrader generate_assignment` does. The gradebook takes most of its time."""
    from nbgrader.converters import GenerateAssignment, NbGraderException
    from nbgrader.coursedir import CourseDirectory

    config = copy.deepcopy(course.nbgrader_config)
    config.SaveCells.enabled, config.GenerateAssignment.no_database = register, not register
    directory = CourseDirectory(config=config, assignment_id=assignment)
    converter = GenerateAssignment(
        coursedir=directory, config=config, force=True, log=logging.getLogger(__name__)
    )
    try:
        converter.start()
    except NbGraderException as error:
        raise UserError(f"nbgrader could not generate {assignment}: {error}") from error
