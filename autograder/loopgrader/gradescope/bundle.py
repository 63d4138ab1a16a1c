"""The zip that an instructor uploads to Gradescope."""

import io
import json
import stat
import zipfile
from pathlib import Path

import loopgrader
from loopgrader.building.kit import kit_files, package_files, project_file
from loopgrader.coursedir import SETTINGS, Course
from loopgrader.exercises import autograded_points
from loopgrader.gradescope.results_json import failure
from loopgrader.gradescope.running import ASSIGNMENT, COURSE
from loopgrader.named_files import assignment_files
from looplab.disk import write_whole
from looplab.i18n import in_edition
from looplab.notebooks.companions import CHECKS
from looplab.syllabus import MANIFEST

_TEMPLATES = Path(__file__).with_name("templates")
_SCRIPTS = ("setup.sh", "run_autograder")


def write_bundle(course: Course, assignment: str, output: Path) -> float:
    """Returns the points that it can award."""
    points = autograded_points(course, assignment)  # A fault is better found here than there.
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
    return sum(points.values())


def _course_files(course: Course, assignment: str) -> dict[str, bytes]:
    """What grading reads, and nothing about any student."""
    paths = [course.root / SETTINGS, course.root / MANIFEST, course.secret_file]
    paths += map(course.hidden_checks, course.assignment(assignment).exercises)
    # The lessons and other units' notebooks are needed to tell them from this unit's.
    paths += (course.root / "lessons" / f"{name}.ipynb" for name in course.syllabus.lessons)
    files = {course.shown(path): path.read_bytes() for path in paths if path.is_file()}
    for exercise, unit in course.syllabus.exercises.items():
        notebook = f"{exercise}.ipynb"
        places = {f"release/{unit}/{notebook}": course.release(unit) / notebook}
        if unit == assignment:
            places[f"source/{unit}/{notebook}"] = course.source(unit) / notebook
            places[f"source/{unit}/{CHECKS}/{exercise}.py"] = course.visible_checks(exercise)
        files |= {name: path.read_bytes() for name, path in places.items() if path.is_file()}
    for name, data in assignment_files(course, assignment).items():
        files[f"source/{assignment}/{name}"] = data
    return {f"{COURSE}/{name}": data for name, data in files.items()}


def _program_files(edition: str) -> dict[str, bytes]:
    """The handout's kit and pins, with the grader added. Students' code can read all of it."""
    project = {"kit/pyproject.toml": project_file(_TEMPLATES / "project.toml")}
    return kit_files(edition) | package_files(loopgrader) | project
