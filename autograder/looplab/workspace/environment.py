"""What would stop the course from running here, and how to mend it."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import metadata

from packaging.requirements import Requirement

from looplab.i18n import _
from looplab.workspace.folder import KIT, KIT_CODE, Workspace, kit_files_in

_DISTRIBUTIONS = ("looplab-kit", "looplab")
_LIBRARIES = {"langchain", "langchain_core", "langchain_openai", "langgraph", "looplab", "openai"}


@dataclass(frozen=True)
class Defect:
    what: str
    mend: str


def faults_of(workspace: Workspace) -> list[Defect]:
    imports = [*_package_faults(), *_shadowing_files(workspace)]
    # Reading the settings takes a library, so it waits until imports can be trusted.
    return [*(imports or _settings_faults()), *_folder_faults(workspace), *_old_kit(workspace)]


def _requirements() -> list[Requirement]:
    for distribution in _DISTRIBUTIONS:
        with suppress(metadata.PackageNotFoundError):
            declared = map(Requirement, metadata.requires(distribution) or ())
            return [one for one in declared if not one.marker or one.marker.evaluate({"extra": ""})]
    return []


@cache
def _unmet() -> list[tuple[Requirement, str]]:
    """With the version that is installed, if any. Mending one takes a restart."""
    unmet = []
    for requirement in _requirements():
        try:
            version = metadata.version(requirement.name)
        except metadata.PackageNotFoundError:
            version = ""
        if not (version and requirement.specifier.contains(version, prereleases=True)):
            unmet.append((requirement, version))
    return unmet


def _package_faults() -> Iterator[Defect]:
    for requirement, version in _unmet():
        what = (
            _("`{package}` is at version {version}, and the course needs {needed}.")
            if version
            else _("`{package}` is not installed for this Python.")
        )
        command = f'%pip install "{requirement.name}{requirement.specifier}"'
        yield Defect(
            what.format(package=requirement.name, version=version, needed=requirement.specifier),
            _("Run `{command}` in a new cell, then restart the kernel.").format(command=command),
        )


def _old_kit(workspace: Workspace) -> Iterator[Defect]:
    """A handout's kit is installed as a copy, which an update does not reach."""
    if not any(metadata.distributions(name=_DISTRIBUTIONS[0])):
        return
    brought = workspace.root / KIT / "looplab"
    pairs = ((path, KIT_CODE / path.relative_to(brought)) for path in kit_files_in(brought))
    if any(not own.is_file() or own.read_bytes() != new.read_bytes() for new, own in pairs):
        yield Defect(
            _("This handout brings another version of the course's kit than the one installed."),
            _("Close JupyterLab, and run the commands in `README.md` again. Your work stays."),
        )


def _shadowing_files(workspace: Workspace) -> Iterator[Defect]:
    """Python looks beside the notebook first, so a student's `random.py` replaces the real one."""
    for folder in (".", "lessons", *(unit.id for unit in workspace.units)):
        for path in sorted((workspace.root / folder).glob("*.py")):
            if path.stem in _LIBRARIES | sys.stdlib_module_names:
                what = _("Your file `{file}` hides the library of the same name.")
                mend = _("Rename the file, then restart the kernel.")
                yield Defect(what.format(file=workspace.relative(path)), mend)


def _settings_faults() -> Iterator[Defect]:
    from looplab.settings import read_settings

    try:
        read_settings()
    except ValueError as error:
        yield Defect(str(error), _("Mend `.env`, or remove it to use the offline model."))


def _folder_faults(workspace: Workspace) -> Iterator[Defect]:
    if not os.access(workspace.root, os.W_OK):
        yield Defect(
            _("This folder is read-only, so your work cannot be saved."),
            _("Copy it to a place of your own, and open it there."),
        )
    needed = [workspace.lesson(lesson) for unit in workspace.units for lesson in unit.lessons]
    needed += map(workspace.checks, workspace.exercises)
    if missing := [workspace.relative(path) for path in needed if not path.exists()]:
        yield Defect(
            _("Some of the course's files are missing: {files}.").format(files=", ".join(missing)),
            _("Run `python -m looplab lab` or `make lab`, which puts them back."),
        )
