"""The zip that an instructor uploads to Gradescope."""

import io
import json
import stat
import zipfile
from pathlib import Path

import loopgrader
from loopgrader.building.kit import kit_files, package_files, project_file
from loopgrader.content import files_under
from loopgrader.coursedir import SETTINGS, Course
from loopgrader.exercises import load_released
from loopgrader.gradescope.results_json import failure
from loopgrader.gradescope.running import ASSIGNMENT, COURSE
from loopgrader.storage import write_whole
from looplab.i18n import in_edition
from looplab.syllabus import MANIFEST

_TEMPLATES = Path(__file__).with_name("templates")
_SCRIPTS = ("setup.sh", "run_autograder")


def write_bundle(course: Course, assignment: str, output: Path) -> None:
    files = _course_files(course, assignment) | _program_files(course.edition)
    files[ASSIGNMENT] = assignment.encode()
    with in_edition(course.edition):
        files["failure.json"] = json.dumps(failure()).encode()
    for script in _SCRIPTS:
        # As text, since a checkout on Windows may have changed the line ends.
        files[script] = (_TEMPLATES / script).read_text(encoding="utf-8").encode()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or else the mode is ignored
            entry.external_attr = (stat.S_IFREG | (0o755 if name in _SCRIPTS else 0o644)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    write_whole(output, buffer.getvalue())


def _course_files(course: Course, assignment: str) -> dict[str, bytes]:
    """What grading reads, and nothing about any student."""
    paths = [course.root / SETTINGS, course.root / MANIFEST, course.secret_file]
    for exercise in course.assignment(assignment).exercises:
        load_released(course, exercise)  # A fault in the course is better found here than there.
        paths.append(course.hidden_checks(exercise))
    paths += files_under(course.source(assignment))
    # Other units' notebooks and the lessons are needed to tell them from this unit's.
    paths += files_under(course.root / "release")
    paths += sorted((course.root / "lessons").glob("*.ipynb"))
    return {f"{COURSE}/{p.relative_to(course.root).as_posix()}": p.read_bytes() for p in paths}


def _program_files(edition: str) -> dict[str, bytes]:
    """The handout's kit and pins, with the grader added. Students' code can read all of it."""
    project = {"kit/pyproject.toml": project_file(_TEMPLATES / "project.toml")}
    return kit_files(edition) | package_files(loopgrader) | project
