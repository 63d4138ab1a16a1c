"""What a student receives: a zip that stands alone, or a workspace beside this installation."""

import filecmp
import json
import re
import tempfile
import zipfile
from pathlib import Path

from loopgrader.building.edition import SHARED_FILES
from loopgrader.building.init import lay_course, release, write_missing
from loopgrader.building.kit import kit_files
from loopgrader.content import CONTENT, files_under
from loopgrader.coursedir import Course
from loopgrader.exercises import load_released
from looplab.errors import UserError
from looplab.notebooks.template import template_json
from looplab.syllabus import load_syllabus

_REGION = re.compile(
    r"(?m)^.*BEGIN (?:SOLUTION|HIDDEN TESTS|MARK SCHEME)(?s:.*?)"
    r"END (?:SOLUTION|HIDDEN TESTS|MARK SCHEME).*$"
)
_SECRET_REGION = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS)")


def student_files(course: Course, assignments: list[str]) -> dict[str, bytes]:
    """Exercises come from `release/`, which holds no solution."""
    paths = {name: course.root / name for name in SHARED_FILES if (course.root / name).exists()}
    paths["README.md"] = paths.pop("handout.md")
    for path in files_under(course.root / "lessons"):
        paths[path.relative_to(course.root).as_posix()] = path
    for assignment in assignments:
        exercises, folder = course.assignment(assignment).exercises, course.release(assignment)
        if not all((folder / f"{exercise}.ipynb").exists() for exercise in exercises):
            raise UserError(
                f"release/{assignment} is incomplete. "
                f"Run `nbgrader generate_assignment {assignment} --force` first."
            )
        for exercise in exercises:
            if edited := _edited_since_release(course, assignment, exercise):
                raise UserError(
                    f"source/{assignment}/{edited} differs from its copy in release/. "
                    f"Run `nbgrader generate_assignment {assignment} --force` first."
                )
        for path in files_under(folder):
            paths[path.relative_to(folder.parent).as_posix()] = path
    files = {name: path.read_bytes() for name, path in paths.items()}
    for exercise, unit in course.syllabus.exercises.items():
        if unit in assignments:
            template = load_released(course, exercise).template
            files[f"{unit}/checks/{exercise}.json"] = template_json().dump_json(template)
    for name, data in files.items():
        if _SECRET_REGION.search(data):
            raise UserError(f"{paths[name]} holds a solution or a hidden test. Remove that file.")
    return files


def _edited_since_release(course: Course, assignment: str, exercise: str) -> str | None:
    """The file, if any, of which students would get another version than the one graded."""
    folders = course.source(assignment), course.release(assignment)
    checks, notebook = f"checks/{exercise}.py", f"{exercise}.ipynb"
    if not filecmp.cmp(folders[0] / checks, folders[1] / checks, shallow=False):
        return checks
    source, copy = (_cells(folder / notebook) for folder in folders)
    released = {text for text, _is_answer in copy}
    whole = "\n".join(released)
    for text, is_answer in source:
        if _REGION.search(text):
            if not all(kept.strip() in whole for kept in _REGION.split(text)):
                return notebook
        elif not is_answer and text not in released:  # an answer with no region is blanked whole
            return notebook
    return None


def _cells(path: Path) -> list[tuple[str, bool]]:
    """Each cell's text, and whether it is an answer."""
    try:
        return [
            ("".join(cell["source"]).strip(), cell["metadata"].get("nbgrader", {}).get("solution"))
            for cell in json.loads(path.read_bytes())["cells"]
        ]
    except (ValueError, LookupError) as error:
        raise UserError(f"{path} is damaged: {error!r}") from error


def write_handout(course: Course, out: Path, assignments: list[str]) -> None:
    files = student_files(course, assignments) | kit_files(course.edition)
    out.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)


def lay_workspace(folder: Path, edition: str) -> None:
    """Add what the workspace lacks, and leave every existing file as it is."""
    syllabus = load_syllabus(CONTENT)
    notebooks = ["start", *(f"lessons/{lesson}" for lesson in syllabus.lessons)]
    notebooks += [f"{unit}/{exercise}" for exercise, unit in syllabus.exercises.items()]
    needed = [f"{name}.ipynb" for name in notebooks]
    needed += [
        f"{unit}/checks/{exercise}.{kind}"
        for exercise, unit in syllabus.exercises.items()
        for kind in ("py", "json")
    ]
    if all((folder / name).exists() for name in needed):
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        course, _kept = lay_course(Path(scratch), edition)
        for assignment in syllabus.assignments:
            release(course, assignment, register=False)
        write_missing(folder, student_files(course, list(syllabus.assignments)))
