"""Where a workspace keeps its notebooks, and what their saved files say."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from looplab.errors import UserError
from looplab.i18n import _, use_edition
from looplab.notebooks.companions import files_in
from looplab.notebooks.reader import Notebook, UnreadableNotebook, read_notebook
from looplab.syllabus import MANIFEST, Assignment, Syllabus, find_upwards, load_syllabus

KIT = "kit"
ORIGINALS = f"{KIT}/course_originals"
"""The course's files as they were handed out. The student works on copies."""
BACKUPS = "update_backups"
STATE = ".looplab"
KIT_CODE = Path(__file__).parents[1]
"""The kit that is running."""


@dataclass(frozen=True)
class Workspace:
    root: Path
    syllabus: Syllabus

    @classmethod
    def open(cls) -> "Workspace":
        """The workspace around the working folder. The kit then speaks its language."""
        manifest = find_upwards(MANIFEST)
        if manifest is None:
            raise UserError(
                _("course.toml was not found. Run this in the folder that holds start.ipynb.")
            )
        return cls.at(manifest.parent)

    @classmethod
    def at(cls, root: Path) -> "Workspace":
        workspace = cls(root, load_syllabus(root))
        use_edition(workspace.syllabus.edition)
        return workspace

    @property
    def units(self) -> list[Assignment]:
        """A handout may hold only some of the course's assignments."""
        return [
            unit
            for unit in self.syllabus.assignments.values()
            if (self.root / unit.id).is_dir()
            or (not unit.exercises and any(self.lesson(name).exists() for name in unit.lessons))
        ]

    @property
    def exercises(self) -> list[str]:
        return [exercise for unit in self.units for exercise in unit.exercises]

    def lesson(self, name: str) -> Path:
        return self.root / "lessons" / f"{name}.ipynb"

    def notebook(self, exercise: str) -> Path:
        return self.root / self.syllabus.exercises[exercise] / f"{exercise}.ipynb"

    def checks(self, exercise: str) -> Path:
        return self.notebook(exercise).parent / "checks" / f"{exercise}.py"

    def template(self, exercise: str) -> Path:
        return self.checks(exercise).with_suffix(".json")

    def glance(self) -> dict[Path, tuple[int, int]]:
        """Cheap to take, and different once the student's work or settings are saved."""
        folders = [self.root / unit.id for unit in self.units]
        paths = [folder / name for folder in folders for name in files_in(folder)]
        seen = {}
        for path in (*paths, self.root / ".env"):
            with suppress(OSError):
                status = path.stat()
                seen[path] = status.st_mtime_ns, status.st_size
        return seen

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()


def kit_files_in(folder: Path) -> list[Path]:
    """Its code and the data that the code reads, such as the simulator's words."""
    return sorted(path for path in folder.rglob("*") if path.suffix in (".py", ".toml", ".txt"))


def read_saved(notebook: Path) -> Notebook:
    try:
        return read_notebook(notebook)
    except FileNotFoundError:
        message = _("{file} is missing. If you renamed it, give it this name again.")
    except (OSError, UnreadableNotebook):
        message = _("{file} cannot be read as a notebook. Save it again, or restore a copy.")
    raise UserError(message.format(file=notebook.name))


def title_of(notebook: Path) -> str:
    """The first heading, or failing that the file's name."""
    try:
        prose = "\n".join(
            cell.source for cell in read_saved(notebook).cells if cell.kind == "markdown"
        )
    except UserError:
        prose = ""
    heading = re.search(r"^#+ +(.+)", prose, re.MULTILINE)
    return heading[1].strip() if heading else notebook.stem
