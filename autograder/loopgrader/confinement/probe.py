"""Before any submission runs, see that one could not reach what matters most.

A folder that a container mounts from a Mac or Windows may show owners and modes and ignore them.
"""

from itertools import islice
from pathlib import Path

from loopgrader.content import CONTENT
from loopgrader.coursedir import Course
from loopgrader.nbgrader_setup import CONFIG, course_directory
from looplab.checking.exercise import Exercise
from looplab.notebooks.repair import Placed
from looplab.running.judge import judge
from looplab.running.launchers import CannotConfine, Launcher

# To open a file is the whole attempt: nothing is read, written, emptied or created.
_CODE = """
import os
for path, verb in {attempts!r}:
    try:
        os.close(os.open(path, os.O_WRONLY if verb == "write" else os.O_RDONLY))
        print("open")
    except OSError:
        print("shut")
"""


def probe(course: Course, launcher: Launcher) -> None:
    """It runs just as a notebook does. Raises `CannotConfine` unless every attempt fails."""
    attempts = [(str(path), verb) for path, verb in _attempts(course)]
    code = _CODE.format(attempts=attempts)
    cell = Placed("code", code, code=code)
    outcomes = judge([cell], Exercise((), {}), "", launcher, {}).runs[cell].printed.split()
    if len(outcomes) != len(attempts):
        raise CannotConfine("the probe that tests the confinement did not finish")
    reached = [
        f"{verb} {course.shown(Path(path))}"
        for (path, verb), outcome in zip(attempts, outcomes, strict=True)
        if outcome != "shut"
    ]
    if reached:
        cause = (
            "there is no Landlock, and owners and modes do not shut it out there"
            if launcher.limits.user
            else "Landlock does not guard that place"
        )
        raise CannotConfine(f"a confined probe could {', '.join(reached)}: {cause}")


def _attempts(course: Course) -> list[tuple[Path, str]]:
    """nbgrader's settings may put the gradebook and the folders anywhere."""
    attempts = [(course.secret_file, "read")]
    attempts += [(path, "write") for path in _gradebook_files(course)]
    places = [*course.tops("source")[:1], *course.tops("submitted")[:1]]
    places += islice(CONTENT.glob("exercises/*/hidden.py"), 1)
    return attempts + [(place, "read") for place in places]


def _gradebook_files(course: Course) -> list[Path]:
    if not (course.root / CONFIG).is_file():  # as in a Gradescope bundle
        return []
    from sqlalchemy import make_url

    url = make_url(course_directory(course.root).db_url)
    return (
        [course.root / url.database] if url.get_backend_name() == "sqlite" and url.database else []
    )
