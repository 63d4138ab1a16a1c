"""Turn source notebooks into the students' versions, with nbgrader's own converter."""

import contextlib
import copy
import logging
import os
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from looplab.errors import UserError

if TYPE_CHECKING:
    from traitlets.config import Config


@dataclass(frozen=True)
class Generated:
    data: bytes
    registered: Any
    """The notebook as nbgrader keeps it in the gradebook: with hidden tests, without solutions."""


def generate(
    root: Path, config: "Config", assignment: str, sources: Mapping[Path, bytes]
) -> dict[str, Generated]:
    """By exercise. It works on copies, so nbgrader sees no other file and deletes none."""
    from jsonschema.validators import validator_for  # type: ignore[import-untyped]
    from nbgrader.converters import GenerateAssignment, NbGraderException
    from nbgrader.coursedir import CourseDirectory
    from nbgrader.nbgraderformat import MetadataValidator, ValidationError
    from nbgrader.preprocessors import CheckCellMetadata, SaveCells

    registered = {}

    class KeepCells(SaveCells):  # type: ignore[misc]
        def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
            registered[resources["nbgrader"]["notebook"]] = copy.deepcopy(notebook)
            return notebook, resources

    class CheckCells(CheckCellMetadata):  # type: ignore[misc]
        """nbgrader checks its own schema anew for each cell, which is half of all the time."""

        def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
            rules = MetadataValidator()
            schema, rules.schema = validator_for(rules.schema)(rules.schema), True
            with contextlib.suppress(ValidationError):
                for cell in (cell for cell in notebook.cells if "nbgrader" in cell.metadata):
                    schema.validate(cell.metadata.nbgrader)
                rules.validate_nb(notebook)
                return notebook, resources
            return super().preprocess(notebook, resources)  # type: ignore[no-any-return]

    class Converter(GenerateAssignment):  # type: ignore[misc]
        def convert_notebooks(self) -> None:
            with contextlib.chdir(root):  # Settings may name a header or a footer there.
                super().convert_notebooks()

        def convert_single_notebook(self, file: str) -> None:
            try:
                super().convert_single_notebook(file)
            except Exception as error:  # nbgrader would only log it
                first_line = str(error.__context__ or error).partition("\n")[0]
                causes.append(f"{os.path.relpath(names[Path(file).stem], root)}: {first_line}")
                raise

    causes: list[str] = []
    names = {path.stem: path for path in sources}
    with tempfile.TemporaryDirectory() as scratch:
        source, release = (Path(scratch, step, assignment) for step in ("source", "release"))
        source.mkdir(parents=True)
        for path, data in sources.items():
            (source / path.name).write_bytes(data)
        config = copy.deepcopy(config)
        config.CourseDirectory.update(
            root=scratch,
            directory_structure=CourseDirectory.directory_structure.default_value,
            source_directory="source",
            release_directory="release",
            assignment_id=assignment,
            notebook_id="*",
        )
        config.GenerateAssignment.no_database = True
        config.Exporter.optimistic_validation = True  # once, and not after every step
        quiet = logging.Logger(__name__, logging.CRITICAL)
        converter = Converter(CourseDirectory(config=config), config=config, log=quiet)
        ours = {SaveCells: KeepCells, CheckCellMetadata: CheckCells}
        converter.preprocessors = [ours.get(step, step) for step in converter.preprocessors]
        try:
            converter.start() if sources else None
        except NbGraderException as error:
            cause = causes[0] if causes else f"{assignment}: {error}"
            raise UserError(f"nbgrader cannot release {cause}") from error
        return {
            name: Generated((release / f"{name}.ipynb").read_bytes(), registered[name])
            for name in names
        }
