"""One zip for each assignment, to upload."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

from looplab.errors import UserError
from looplab.i18n import _
from looplab.notebooks.companions import companions_in
from looplab.syllabus import Assignment
from looplab.workspace.folder import Workspace, read_saved

OUTBOX = "hand_in"


@dataclass(frozen=True)
class Parcel:
    path: Path
    notebooks: list[str]
    """Empty when there was nothing to pack, and so no zip was written."""
    warnings: list[str]
    companions: tuple[str, ...] = ()
    """The other files in it, which the notebooks use."""


def pack(workspace: Workspace) -> list[Parcel]:
    return [_pack(workspace, unit) for unit in workspace.units]


def _pack(workspace: Workspace, unit: Assignment) -> Parcel:
    expected = [workspace.notebook(exercise) for exercise in unit.exercises]
    sound, warnings, files = [], [], dict[str, bytes]()
    for notebook in expected:
        try:
            files |= companions_in(notebook.parent, read_saved(notebook).code)
            sound.append(notebook)
        except UserError as error:
            warnings.append(_(str(error)))
    # Work done in a copy would otherwise be left behind in silence.
    left_out = _("{file} was left out. If your answers are in it, give it the exercise's name.")
    others = sorted(set((workspace.root / unit.id).glob("*.ipynb")) - set(expected))
    warnings += [left_out.format(file=other.name) for other in others]
    path = workspace.root / OUTBOX / f"{unit.id}.zip"
    if not sound:
        return Parcel(path, [], warnings)
    try:
        _write(path, sound, files)
    except OSError as error:
        message = _("{file} could not be written: {reason}")
        problem = message.format(file=workspace.relative(path), reason=error.strerror)
        return Parcel(path, [], [problem, *warnings])
    return Parcel(path, [notebook.name for notebook in sound], warnings, tuple(files))


def _write(path: Path, notebooks: list[Path], files: dict[str, bytes]) -> None:
    path.parent.mkdir(exist_ok=True)
    draft = path.with_suffix(".part")
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for notebook in notebooks:
            archive.write(notebook, notebook.name)
        for name, data in files.items():
            archive.writestr(name, data)
    draft.replace(path)
