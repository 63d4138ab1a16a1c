"""An instructor's course directory: where everything in it lives."""

import os
import re
import sysconfig
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from looplab.errors import UserError
from looplab.i18n import EDITIONS
from looplab.syllabus import Assignment, Syllabus, load_syllabus
from looplab.text import decoded, printable

if TYPE_CHECKING:
    from traitlets.config import Config

SETTINGS = "loopgrader.toml"
CONFIG = "nbgrader_config.py"
PAGE = "feedback.html"
FORMAT = 1
RESTORE = "`loopgrader init .` adds what a course lacks."


@contextmanager
def config_errors() -> Iterator[None]:
    """The instructor's settings are Python, so a slip in them can raise anything."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        raise UserError(f"{CONFIG} has a mistake. {type(error).__name__}: {error}") from error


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
        return cls(root, edition)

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
        return self.root / "source" / assignment

    def release(self, assignment: str) -> Path:
        return self.root / "release" / assignment

    def submitted(self, student: str, assignment: str) -> Path:
        return self.root / "submitted" / student / assignment

    def autograded(self, student: str, assignment: str) -> Path:
        return self.root / "autograded" / student / assignment

    def feedback(self, student: str, assignment: str) -> Path:
        return self.root / "feedback" / student / assignment

    def attempts(self, student: str, assignment: str) -> Path:
        """Beside `submitted/`, where nothing is taken for current work."""
        return self.root / "attempts" / student / assignment

    def feedback_page(self, student: str, assignment: str) -> Path:
        return self.feedback(student, assignment) / PAGE

    def moodle_zip(self, assignment: str) -> Path:
        return self.root / f"{assignment}-moodle-feedback.zip"

    def report(self, assignment: str) -> Path:
        return self.root / "reports" / f"{assignment}.html"

    def discard_feedback(self, student: str, assignment: str) -> None:
        """Remove this student's page, and the zip that holds a copy of it."""
        self.feedback_page(student, assignment).unlink(missing_ok=True)
        self.moodle_zip(assignment).unlink(missing_ok=True)

    def students_with_work(self, assignment: str = "") -> list[str]:
        """Those with a folder for this assignment, or with any folder."""
        folders = (self.root / "submitted").glob("[!.]*")
        names = sorted(folder.name for folder in folders if (folder / assignment).is_dir())
        for name in names:
            if re.search(r"[\udc80-\udcff]", name):
                raise UserError(f"The name of submitted/{printable(name)} is not UTF-8. Rename it.")
        return names

    def check_private_output(self, output: Path, suffix: str) -> None:
        """For a file that holds the whole class's grades, or the hidden checks."""
        if output.suffix.lower() != suffix:
            raise UserError(f"The name of this file must end in {suffix}, unlike {output}.")
        for folder in ("feedback", "release", "source", "lessons", "submitted"):
            if output.resolve().is_relative_to((self.root / folder).resolve()):
                raise UserError(
                    f"Files under {folder}/ can reach students, and this one is for you alone. "
                    "Write it somewhere else."
                )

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

    @cached_property
    def nbgrader_config(self) -> "Config":
        from traitlets.config.loader import PyFileConfigLoader

        if not (self.root / CONFIG).is_file():
            raise UserError(f"{CONFIG} is missing. {RESTORE}")
        with config_errors():
            config: Config = PyFileConfigLoader(CONFIG, str(self.root)).load_config()
        config.CourseDirectory.root = str(self.root)
        return config

    def gradebook(self) -> Any:
        """nbgrader's `Gradebook` for this course; close it, or use it in a `with`."""
        from nbgrader.api import Gradebook
        from nbgrader.coursedir import CourseDirectory
        from sqlalchemy.exc import DatabaseError

        with config_errors():
            directory = CourseDirectory(config=self.nbgrader_config)
        # nbgrader runs `alembic` from PATH to make a database, and the venv may not be active.
        path = os.environ.get("PATH", "")
        os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + path
        try:
            return Gradebook(directory.db_url, directory.course_id)
        except DatabaseError as error:
            raise UserError(
                f"The gradebook cannot be opened: {error.orig}. Close whatever else has it open, "
                "or restore a copy of gradebook.db."
            ) from error
        finally:
            os.environ["PATH"] = path
