"""An instructor's course directory: where everything in it lives."""

import glob
import logging
import re
import tomllib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, get_args

from loopgrader.journal import is_unsettled, settle
from loopgrader.nbgrader_setup import CONFIG, RESTORE, course_directory, open_gradebook
from loopgrader.plain_settings import plain_settings
from looplab.errors import UserError
from looplab.i18n import EDITIONS
from looplab.syllabus import MANIFEST, Assignment, Syllabus, load_syllabus
from looplab.text import decoded, printable

SETTINGS = "loopgrader.toml"
PAGE = "feedback.html"
FORMAT = 1
STRUCTURE = "{nbgrader_step}/{student_id}/{assignment_id}"
SHARED_FILES = (MANIFEST, "start.ipynb", "handout.md", ".env.example")
"""What every handout carries from the top of the course."""

Step = Literal["source", "release", "submitted", "autograded", "feedback"]
# Stand-ins for a name in a path's pattern, which no real path holds.
_STUDENT, _ANY = "\0", "\1"


@dataclass(frozen=True)
class Course:
    root: Path
    edition: str

    @classmethod
    def open(cls, folder: Path | None = None) -> "Course":
        root = (folder or Path.cwd()).resolve()
        if not (root / SETTINGS).is_file():
            above = next((path for path in root.parents if (path / SETTINGS).is_file()), None)
            way_on = above or "your course, or make one with `loopgrader init DIR`"
            raise UserError(
                f"{root} is not a course directory: it has no {SETTINGS}. Change into {way_on}."
            )
        try:
            settings = tomllib.loads(decoded((root / SETTINGS).read_bytes()))
            version, edition = int(settings["format"]), settings["edition"]
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(f"{SETTINGS} needs a format and an edition: {error}") from error
        if version > FORMAT:
            raise UserError("A newer loopgrader made this course. Upgrade loopgrader to open it.")
        if edition not in EDITIONS:
            raise UserError(f"The edition in {SETTINGS} must be one of: {', '.join(EDITIONS)}.")
        course = cls(root, edition)
        if is_unsettled(root):
            with course.alone():  # It waits for a command at work, or settles a killed one.
                pass
        return course

    @cached_property
    def syllabus(self) -> Syllabus:
        try:
            return load_syllabus(self.root)
        except KeyError as error:
            raise UserError(f"course.toml lacks the key {error}.") from error
        except (ValueError, TypeError, AttributeError) as error:
            raise UserError(f"course.toml cannot be read: {error}") from error

    def assignment(self, name: str) -> Assignment:
        known = self.syllabus.assignments
        if name not in known:
            raise UserError(f"There is no assignment {name!r}. Choose from: {', '.join(known)}.")
        return known[name]

    def source(self, assignment: str) -> Path:
        return self._folder("source", ".", assignment)

    def find_source(self, assignment: str, name: str) -> Path:
        """Until it is released, an exercise that `course.toml` has moved is in its old folder."""
        places = [self.source(assignment), *sorted(_matching(self.source(_ANY).parts))]
        return next((place for place in places if (place / name).is_file()), places[0]) / name

    def release(self, assignment: str) -> Path:
        return self._folder("release", ".", assignment)

    def submitted(self, student: str, assignment: str) -> Path:
        return self._folder("submitted", student, assignment)

    def autograded(self, student: str, assignment: str) -> Path:
        return self._folder("autograded", student, assignment)

    def feedback(self, student: str, assignment: str) -> Path:
        return self._folder("feedback", student, assignment)

    def attempts(self, student: str, assignment: str) -> Path:
        """Beside `submitted/`, where nothing is taken for current work."""
        return self.root / "attempts" / student / assignment

    def feedback_page(self, student: str, assignment: str) -> Path:
        return self.feedback(student, assignment) / PAGE

    def moodle_zip(self, assignment: str) -> Path:
        return self.root / f"{assignment}-moodle-feedback.zip"

    def report(self, assignment: str) -> Path:
        return self.root / "reports" / f"{assignment}.html"

    def students_with_work(self, assignment: str = "") -> list[str]:
        """Those with a folder for this assignment, or with any folder."""
        return self.students_in("submitted", assignment)

    def students_in(self, step: Step, assignment: str = "") -> list[str]:
        parts = self._folder(step, _STUDENT, assignment or _ANY).parts
        place = next(n for n, part in enumerate(parts) if _STUDENT in part)
        pattern = re.escape(parts[place]).replace(_STUDENT, "(.+)").replace(_ANY, ".+")
        folders = _matching(parts if assignment else parts[: place + 1])
        found = (re.fullmatch(pattern, folder.parts[place], re.DOTALL) for folder in folders)
        names = sorted({name[1] for name in found if name})
        for name in names:
            if re.search(r"[\udc80-\udcff]", name):
                raise UserError(f"The name of {step}/{printable(name)} is not UTF-8. Rename it.")
        return names

    def tops(self, step: Step) -> list[Path]:
        """The folders that hold all of a step's files: `submitted/`, unless settings differ."""
        structure, names = self._layout
        top = re.sub(r"(\{nbgrader_step\}[^/\\]*).*", r"\1", structure)
        name = top.format(nbgrader_step=names[step], student_id=_ANY, assignment_id=_ANY)
        parts = (self.root / name).parts
        return _matching(parts) if _ANY in "".join(parts) else [Path(*parts)]

    def check_private_output(self, output: Path, suffix: str = "") -> None:
        """For a file that holds the whole class's grades, or the hidden checks."""
        if suffix and output.suffix.lower() != suffix:
            raise UserError(f"The name of this file must end in {suffix}, unlike {output}.")
        names = ("lessons", "attempts", *SHARED_FILES, *self.syllabus.files)
        shared = [self.root / name for name in names]
        for place in [*shared, *(top for step in get_args(Step) for top in self.tops(step))]:
            if is_within(output, place):
                raise UserError(
                    f"What is in {self.shown(place)} can reach students, and this file is for you "
                    "alone. Write it somewhere else."
                )

    def shown(self, path: Path) -> str:
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def visible_checks(self, exercise: str) -> Path:
        return self.source(self.syllabus.exercises[exercise]) / "checks" / f"{exercise}.py"

    def hidden_checks(self, exercise: str) -> Path:
        # Outside source/, because nbgrader copies that folder's files into release/.
        return self.root / "hidden" / f"{exercise}.py"

    @property
    def secret_file(self) -> Path:
        return self.root / "hidden" / "secret"

    @property
    def secret(self) -> str:
        if not self.secret_file.is_file():
            raise UserError(f"hidden/secret is missing. {RESTORE}")
        return self.secret_file.read_text(encoding="utf-8").strip()

    def gradebook(self) -> AbstractContextManager[Any]:
        """nbgrader's `Gradebook` for this course, to use in a `with`."""
        return open_gradebook(self.root)

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Wait until no other command is writing this course's releases, grades or pages."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.root / ".grading.lock")
        try:
            held = lock.acquire(timeout=0)
        except Timeout:
            logging.getLogger(__name__).warning(
                "Another command is at work in this course. Waiting for it to end."
            )
            held = lock.acquire()
        with held:
            settle(self.root)
            yield

    @cached_property
    def _layout(self) -> tuple[str, dict[str, str]]:
        """nbgrader's `directory_structure`, and its name for each step's folder."""
        has_settings = (self.root / CONFIG).is_file()  # A Gradescope bundle has none.
        if plain := plain_settings(self.root) if has_settings else {"CourseDirectory": {}}:
            given = plain["CourseDirectory"]
            names = {step: given.get(f"{step}_directory", step) for step in get_args(Step)}
            return given.get("directory_structure", STRUCTURE), names
        directory = course_directory(self.root)
        names = {step: getattr(directory, f"{step}_directory") for step in get_args(Step)}
        return directory.directory_structure, names

    def _folder(self, step: Step, student: str, assignment: str) -> Path:
        structure, names = self._layout
        return self.root / structure.format(
            nbgrader_step=names[step], student_id=student, assignment_id=assignment
        )


def is_within(path: Path, place: Path) -> bool:
    """Through links, and whatever the letter case where the disk ignores it."""
    real = path.resolve()
    if real.is_relative_to(place.resolve()):
        return True
    above = (folder for folder in (real, *real.parents) if folder.exists())
    return place.exists() and any(map(place.samefile, above))


def _matching(parts: tuple[str, ...]) -> list[Path]:
    pattern = re.sub(f"[{_STUDENT}{_ANY}]", "*", glob.escape(str(Path(*parts))))
    return [path for path in map(Path, glob.glob(pattern)) if path.is_dir()]  # noqa: PTH207
