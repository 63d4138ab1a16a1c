"""An instructor's course directory: where everything in it lives."""

import os
import sysconfig
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from loopgrader.errors import UserError
from looplab.syllabus import Assignment, Syllabus, load_syllabus

if TYPE_CHECKING:
    from traitlets.config import Config

SETTINGS = "loopgrader.toml"
FORMAT = 1


@dataclass(frozen=True)
class Course:
    root: Path
    edition: str

    @classmethod
    def open(cls, folder: Path | None = None) -> "Course":
        root = (folder or Path.cwd()).resolve()
        if not (root / SETTINGS).is_file():
            raise UserError(
                f"{root} is not a course directory: it has no {SETTINGS}. "
                "Change into your course, or make one with `loopgrader init DIR`."
            )
        try:
            settings = tomllib.loads((root / SETTINGS).read_text(encoding="utf-8-sig"))
            version, edition = int(settings["format"]), settings["edition"]
        except (ValueError, KeyError) as error:
            raise UserError(f"{SETTINGS} needs a format and an edition: {error}") from error
        if version > FORMAT:
            raise UserError("A newer loopgrader made this course. Upgrade loopgrader to open it.")
        return cls(root, edition)

    @cached_property
    def syllabus(self) -> Syllabus:
        try:
            return load_syllabus(self.root)
        except (ValueError, KeyError) as error:
            raise UserError(f"course.toml cannot be read: {error!r}") from error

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

    def visible_checks(self, exercise: str) -> Path:
        return self.source(self.syllabus.exercises[exercise]) / "checks" / f"{exercise}.py"

    def hidden_checks(self, exercise: str) -> Path:
        # Outside source/, because nbgrader copies that folder's files into release/.
        return self.root / "hidden" / f"{exercise}.py"

    @property
    def secret_file(self) -> Path:
        return self.root / "hidden" / "secret"

    @cached_property
    def nbgrader_config(self) -> "Config":
        from traitlets.config.loader import PyFileConfigLoader

        config: Config = PyFileConfigLoader("nbgrader_config.py", str(self.root)).load_config()
        config.CourseDirectory.root = str(self.root)
        return config

    def gradebook(self) -> Any:
        """nbgrader's `Gradebook` for this course; close it, or use it in a `with`."""
        from nbgrader.api import Gradebook
        from nbgrader.coursedir import CourseDirectory

        directory = CourseDirectory(config=self.nbgrader_config)
        # nbgrader runs `alembic` from PATH to make a database, and the venv may not be active.
        path = os.environ.get("PATH", "")
        os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + path
        try:
            return Gradebook(directory.db_url, directory.course_id)
        finally:
            os.environ["PATH"] = path
