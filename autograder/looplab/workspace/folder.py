"""Where a workspace keeps its notebooks, and what their saved files say."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from looplab.i18n import _, use_edition
from looplab.syllabus import MANIFEST, Assignment, Syllabus, find_upwards, load_syllabus


class WorkspaceError(Exception):
    """Something that the student can mend, in words meant for them."""


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    nbgrader: dict[str, Any]
    value: str
    """The text form of the value that the cell showed when the notebook was saved."""


@dataclass(frozen=True)
class Workspace:
    root: Path
    syllabus: Syllabus

    @classmethod
    def open(cls) -> "Workspace":
        """The workspace around the working folder. The kit then speaks its language."""
        manifest = find_upwards(MANIFEST)
        if manifest is None:
            raise WorkspaceError(
                _("course.toml was not found. Run this in the folder that holds start.ipynb.")
            )
        workspace = cls(manifest.parent, load_syllabus(manifest.parent))
        use_edition(workspace.syllabus.edition)
        return workspace

    @property
    def units(self) -> list[Assignment]:
        """A handout may hold only some of the course's assignments."""
        return [
            unit for unit in self.syllabus.assignments.values() if (self.root / unit.id).is_dir()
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

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()


def read_cells(notebook: Path) -> list[Cell]:
    try:
        return [_cell(cell) for cell in json.loads(notebook.read_bytes())["cells"]]
    except FileNotFoundError:
        message = _("{file} is missing. If you renamed it, give it this name again.")
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        message = _("{file} cannot be read as a notebook. Save it again, or restore a copy.")
    raise WorkspaceError(message.format(file=notebook.name))


def title_of(notebook: Path) -> str:
    """The first heading, or failing that the file's name."""
    try:
        prose = "\n".join(cell.source for cell in read_cells(notebook) if cell.kind == "markdown")
    except WorkspaceError:
        prose = ""
    heading = re.search(r"^#+ +(.+)", prose, re.MULTILINE)
    return heading[1].strip() if heading else notebook.stem


def _cell(cell: dict[str, Any]) -> Cell:
    values = [out for out in cell.get("outputs", ()) if out["output_type"] == "execute_result"]
    return Cell(
        kind=cell["cell_type"],
        source="".join(cell["source"]),
        nbgrader=dict(cell.get("metadata", {}).get("nbgrader", {})),
        value="".join(values[-1]["data"].get("text/plain", "")) if values else "",
    )
