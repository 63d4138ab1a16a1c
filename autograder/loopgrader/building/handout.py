"""What a student receives: a zip that stands alone, or a workspace beside this installation."""

import tempfile
from pathlib import Path

from loopgrader.building.edition import course_layout, installed_file, relinked
from loopgrader.building.generating import generate
from loopgrader.building.init import code_stub, write_missing
from loopgrader.building.kit import kit_files
from loopgrader.building.release import ReleaseOutcome, release
from loopgrader.content import CONTENT, files_under
from loopgrader.coursedir import Course
from loopgrader.exercises import load_released
from loopgrader.named_files import course_wide_files
from looplab.disk import digest_of, write_whole, write_zip
from looplab.errors import UserError
from looplab.i18n import N_, translations
from looplab.notebooks.companions import CHECKS
from looplab.notebooks.template import template_json
from looplab.syllabus import MANIFEST
from looplab.text import decoded
from looplab.workspace.folder import KIT_CODE, ORIGINALS, STATE
from looplab.workspace.laying import Laid, lay_out, originals_in
from looplab.workspace.updating import refuse_another_edition, take_in

# The kit lays out the rest, so that a handout unzipped over an older one replaces no answer.
_FIRST_NEEDED = ("README.md", MANIFEST, "start.ipynb")
_HUB = CONTENT / "templates" / "hub" / "get_the_lessons.ipynb"
_README = N_(
    "This folder holds your work. To open it, run `make lab` in the repository as you did "
    "before, or run `python -m looplab lab` here with the Python that has the course installed. "
    "Either opens `start.ipynb`, which has the course map and your progress."
)


def student_files(course: Course, assignments: list[str]) -> dict[str, bytes]:
    """Of a course that has just been released."""
    files = {n: path.read_bytes() for n, path in course_wide_files(course, assignments).items()}
    files["README.md"] = files.pop("handout.md")
    for unit in assignments:
        for exercise in course.assignment(unit).exercises:
            released, notebook = load_released(course, exercise), f"{exercise}.ipynb"
            own = {
                **released.files,
                notebook: (course.release(unit) / notebook).read_bytes(),
                f"{CHECKS}/{exercise}.py": course.visible_checks(exercise).read_bytes(),
                f"{CHECKS}/{exercise}.json": template_json(released.template),
            }
            files |= {f"{unit}/{name}": data for name, data in own.items()}
    for lesson in course.syllabus.lessons_so_far(assignments):
        text = decoded(files[name := f"lessons/{lesson}.ipynb"])
        files[name] = relinked(text, course.syllabus.exercises).encode()
    return files


def write_handout(course: Course, out: Path, assignments: list[str]) -> ReleaseOutcome:
    outcome = release(course, assignments)
    files = student_files(course, assignments)
    at_the_top = {name: files[name] for name in _FIRST_NEEDED if name in files}
    write_zip(out, at_the_top | _as_originals(files) | kit_files(course.edition))
    return outcome


def write_for_the_exchange(course: Course, assignments: list[str]) -> tuple[str, ReleaseOutcome]:
    """As an assignment of its own, whose name it returns, so that nobody submits it back."""
    order = list(course.syllabus.assignments)
    name = f"{max((course.assignment(a).id for a in assignments), key=order.index)}-lessons"
    if name in order:
        raise UserError(f"The handout needs the name {name}. Rename that assignment.")
    outcome = write_handout(course, course.release(name) / "handout.zip", assignments)
    write_whole(course.release(name) / _HUB.name, installed_file(_HUB, course.edition))
    return name, outcome


def lay_workspace(folder: Path, edition: str) -> Laid:
    """Make the workspace, or update it as a newer handout would."""
    refuse_another_edition(folder, edition)
    stamp = folder / STATE / "built_from.txt"
    if stamp.is_file() and stamp.read_bytes() == _build_digest(folder):
        return lay_out(folder, restore=True)
    laid = take_in(folder, _as_originals(_installed_course(edition)))
    write_whole(stamp, _build_digest(folder))
    return laid


def _as_originals(files: dict[str, bytes]) -> dict[str, bytes]:
    return {f"{ORIGINALS}/{name}": data for name, data in files.items()}


def _build_digest(workspace: Path) -> bytes:
    """Building takes seconds. It is needed once its inputs change, or its result is harmed."""
    inputs = (CONTENT, Path(__file__).parent, KIT_CODE / "notebooks")
    sources = [path.read_bytes() for folder in inputs for path in files_under(folder)]
    return digest_of([*sources, *originals_in(workspace).values()]).encode()


def _installed_course(edition: str) -> dict[str, bytes]:
    from traitlets.config import Config

    # With no nbgrader_config.py, so that the user's settings for real courses play no part.
    config = Config({"ClearSolutions": {"code_stub": {"python": code_stub(edition)}}})
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        course = Course(Path(scratch), edition)
        layout = {n: path for n, path in course_layout(course).items() if path.stem != "answers"}
        write_missing(course.root, {n: installed_file(path, edition) for n, path in layout.items()})
        for unit in course.syllabus.assignments:
            sources = {path: path.read_bytes() for path in course.source(unit).glob("*.ipynb")}
            made = generate(course.root, config, unit, sources)
            write_missing(course.release(unit), {f"{e}.ipynb": made[e].data for e in made})
        files = student_files(course, list(course.syllabus.assignments))
    readme = f"# Looplab\n\n{translations(edition).gettext(_README)}\n"
    return files | {"README.md": readme.encode()}
