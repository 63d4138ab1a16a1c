"""What a student receives: a zip that stands alone, or a workspace beside this installation."""

import io
import tempfile
import zipfile
from pathlib import Path

from loopgrader.building.edition import course_files
from loopgrader.building.generating import generate
from loopgrader.building.init import code_stub, write_missing
from loopgrader.building.kit import kit_files
from loopgrader.building.release import ReleaseOutcome, release
from loopgrader.content import CONTENT
from loopgrader.coursedir import Course
from loopgrader.exercises import load_released
from loopgrader.named_files import course_wide_files, installed_lesson_files
from loopgrader.storage import write_whole
from looplab.notebooks.companions import CHECKS
from looplab.notebooks.template import template_json
from looplab.syllabus import load_syllabus


def student_files(course: Course, assignments: list[str]) -> dict[str, bytes]:
    """Of a course that has just been released."""
    files = {name: path.read_bytes() for name, path in course_wide_files(course).items()}
    files["README.md"] = files.pop("handout.md")
    for unit in assignments:
        for exercise in course.assignment(unit).exercises:
            released, notebook = load_released(course, exercise), f"{exercise}.ipynb"
            own = {
                **released.files,
                notebook: (course.release(unit) / notebook).read_bytes(),
                f"{CHECKS}/{exercise}.py": course.visible_checks(exercise).read_bytes(),
                f"{CHECKS}/{exercise}.json": template_json().dump_json(released.template),
            }
            files |= {f"{unit}/{name}": data for name, data in own.items()}
    return files


def write_handout(course: Course, out: Path, assignments: list[str]) -> ReleaseOutcome:
    outcome = release(course, assignments)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in (student_files(course, assignments) | kit_files(course.edition)).items():
            archive.writestr(name, data)
    write_whole(out, buffer.getvalue())
    return outcome


def lay_workspace(folder: Path, edition: str) -> None:
    """Add what the workspace lacks, and leave every existing file as it is."""
    syllabus = load_syllabus(CONTENT)
    needed = ["start.ipynb", *installed_lesson_files(syllabus.lessons)]
    for exercise, unit in syllabus.exercises.items():
        needed += [f"{unit}/{exercise}.ipynb"]
        needed += [f"{unit}/{CHECKS}/{exercise}.{kind}" for kind in ("py", "json")]
    if all((folder / name).exists() for name in needed):
        return
    from traitlets.config import Config

    # With no nbgrader_config.py, so that the user's settings for real courses play no part.
    config = Config({"ClearSolutions": {"code_stub": {"python": code_stub(edition)}}})
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        course = Course(Path(scratch), edition)
        write_missing(course.root, course_files(course))
        for unit in syllabus.assignments:
            sources = {path: path.read_bytes() for path in course.source(unit).glob("*.ipynb")}
            made = generate(course.root, config, unit, sources)
            write_missing(course.release(unit), {f"{e}.ipynb": made[e].data for e in made})
        write_missing(folder, student_files(course, list(syllabus.assignments)))
