"""This installation's code as an installable `kit/` folder, for a handout or a bundle."""

import json
import re
from collections.abc import Collection
from importlib import metadata
from pathlib import Path
from string import Template
from types import ModuleType

import looplab
from loopgrader.content import CONTENT, PINS, TEMPLATES, files_under
from looplab.i18n import catalogue_path

_INSTRUCTOR_ONLY = {
    "filelock",
    "markdown-it-py",
    "nbgrader",
    "openpyxl",
    "poodle",
    "py-landlock",
    "pyseccomp",
    "python-dateutil",
    "rich",
    "sqlalchemy",
    "tomlkit",
    "typer",
}


def kit_files(edition: str) -> dict[str, bytes]:
    """The student's kit, with its pins."""
    files = package_files(looplab)
    if edition != "en":
        catalogue = catalogue_path(edition).read_bytes()
        files[f"kit/looplab/locale/{edition}/LC_MESSAGES/looplab.po"] = catalogue
    pins = [line for line in PINS.read_text(encoding="utf-8").splitlines() if "==" in line]
    return files | {
        "kit/pyproject.toml": project_file(TEMPLATES / "kit.toml", without=_INSTRUCTOR_ONLY),
        "kit/versions.txt": "\n".join([*pins, ""]).encode(),
        "requirements.txt": b"-c kit/versions.txt\n./kit\n",
    }


def package_files(package: ModuleType) -> dict[str, bytes]:
    """Never the course's source, which an installed `loopgrader` carries."""
    folder = Path(package.__path__[0])
    return {
        f"kit/{path.relative_to(folder.parent).as_posix()}": path.read_bytes()
        for path in files_under(folder)
        if not path.is_relative_to(CONTENT)
    }


def project_file(template: Path, without: Collection[str] = ()) -> bytes:
    dependencies = [
        requirement
        for requirement in metadata.requires("looplab") or ()
        if "extra ==" not in requirement and re.split(r"[^\w-]", requirement)[0] not in without
    ]
    project = Template(template.read_text(encoding="utf-8")).substitute(
        version=metadata.version("looplab"), dependencies=json.dumps(dependencies, indent=4)
    )
    return project.encode()
