"""One zip for each assignment, to upload."""

import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from looplab.disk import write_zip
from looplab.errors import UserError
from looplab.i18n import _
from looplab.notebooks.companions import companions_in
from looplab.notebooks.reader import parse_notebook
from looplab.syllabus import Assignment
from looplab.workspace.folder import Workspace, read_saved
from looplab.workspace.model_choice import saved_keys
from looplab.workspace.progress import Progress

OUTBOX = "hand_in"


@dataclass(frozen=True)
class Parcel:
    unit: Assignment
    path: Path
    warnings: list[str]
    exercises: dict[str, Progress] = field(default_factory=dict)
    """Those in it. Empty when no zip was written."""
    companions: tuple[str, ...] = ()
    """The other files in it, which the notebooks use."""
    is_untouched: bool = False


def pack(workspace: Workspace, progress: Mapping[str, Progress]) -> list[Parcel]:
    return [_pack(workspace, unit, progress) for unit in workspace.units if unit.exercises]


def zip_of(workspace: Workspace, unit: Assignment) -> Path:
    return workspace.root / OUTBOX / f"{unit.id}.zip"


def is_outdated(workspace: Workspace, unit: Assignment) -> bool:
    """Whether the unit has a zip that holds other work than what is saved now."""

    def work(files: Mapping[str, bytes]) -> dict[str, object]:
        return {
            name: [cell.source for cell in parse_notebook(data).cells if cell.source.strip()]
            if name.endswith(".ipynb")
            else data
            for name, data in files.items()
        }

    try:
        with zipfile.ZipFile(zip_of(workspace, unit)) as archive:
            packed = {name: archive.read(name) for name in archive.namelist()}
        notebooks, others, _warnings = _contents(workspace, unit)
        return work(packed) != work(notebooks | others)
    except FileNotFoundError:
        return False
    except (OSError, zipfile.BadZipFile, UserError):
        return True


def _contents(
    workspace: Workspace, unit: Assignment
) -> tuple[dict[str, bytes], dict[str, bytes], list[str]]:
    """The notebooks, the files that they use, and why any notebook is left out."""
    expected = [workspace.notebook(exercise) for exercise in unit.exercises]
    notebooks, files, warnings = {}, dict[str, bytes](), []
    for notebook in expected:
        try:
            files |= companions_in(notebook.parent, read_saved(notebook).code)
            notebooks[notebook.name] = notebook.read_bytes()
        except UserError as error:
            warnings.append(_(str(error)))
    # Work done in a copy would otherwise be left behind in silence.
    left_out = _("{file} was left out. If your answers are in it, give it the exercise's name.")
    others = sorted(set((workspace.root / unit.id).glob("*.ipynb")) - set(expected))
    return notebooks, files, warnings + [left_out.format(file=other.name) for other in others]


def _pack(workspace: Workspace, unit: Assignment, progress: Mapping[str, Progress]) -> Parcel:
    notebooks, files, warnings = _contents(workspace, unit)
    path, contents = zip_of(workspace, unit), notebooks | files
    held = {name: progress[name] for name in unit.exercises if f"{name}.ipynb" in notebooks}
    if not any(one.started or one.problem for one in held.values()):
        return Parcel(unit, path, warnings, is_untouched=len(held) == len(unit.exercises))
    keys = [key.encode() for key in saved_keys(workspace.root)]
    if leaking := [name for name, data in contents.items() if any(key in data for key in keys)]:
        message = _(
            "{file} holds your API key, so no zip was made. Remove the key from its code and "
            "its outputs, save it, and pack again."
        )
        return Parcel(unit, path, [*(message.format(file=name) for name in leaking), *warnings])
    try:
        write_zip(path, contents)
    except OSError as error:
        message = _("{file} could not be written: {reason}")
        problem = message.format(file=workspace.relative(path), reason=error.strerror)
        return Parcel(unit, path, [problem, *warnings])
    return Parcel(unit, path, warnings, held, tuple(files))
