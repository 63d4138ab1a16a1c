"""nbgrader's settings and gradebook for a course, found as nbgrader's own commands find them."""

import contextlib
import logging
import os
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from looplab.errors import UserError

if TYPE_CHECKING:
    from traitlets.config import Config

CONFIG = "nbgrader_config.py"
RESTORE = "`loopgrader init .` adds what a course lacks."

_REBUILD = (
    "Restore a copy of it. If you have none, move it away and run `loopgrader release` and "
    "`loopgrader grade`: that brings back all but manual scores, comments, names and due dates."
)


@contextlib.contextmanager
def instructors_code(root: Path) -> Iterator[None]:
    """Settings and plugins run in the course's folder, and may import from it.

    What they import from there is forgotten afterwards, so that the next use sees any edit.
    """
    loaded, no_bytecode = len(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(root))
    sys.dont_write_bytecode = True
    try:
        with contextlib.chdir(root):
            yield
    except UserError:
        raise
    except Exception as error:
        raise UserError(_mistake(error, root)) from error
    finally:
        sys.path.remove(str(root))
        sys.path_importer_cache.pop(str(root), None)
        sys.dont_write_bytecode = no_bytecode
        for name in list(sys.modules)[loaded:] if len(sys.modules) > loaded else ():
            if _is_the_courses(getattr(sys.modules[name], "__file__", None) or "", root):
                del sys.modules[name]


def _is_the_courses(file: str, root: Path) -> bool:
    return Path(file).is_relative_to(root) and "site-packages" not in Path(file).parts


def _mistake(error: Exception, root: Path) -> str:
    files = [frame.filename for frame in traceback.extract_tb(error.__traceback__)]
    files += [error.filename or ""] if isinstance(error, SyntaxError) else []
    own = [file for file in files if _is_the_courses(file, root) or file.endswith("_config.py")]
    where = own[-1].removeprefix(f"{root}{os.sep}") if own else CONFIG
    return f"{where} has a mistake. {type(error).__name__}: {error}"


def load_config(root: Path) -> "Config":
    """The system's, the user's and the course's settings, as they are now."""
    from nbgrader.apps.baseapp import NbGrader

    if not (root / CONFIG).is_file():
        raise UserError(f"{CONFIG} is missing. {RESTORE}")
    with instructors_code(root):
        app = NbGrader(raise_config_file_errors=True, log=logging.getLogger(__name__))
        app.load_config_file()
    config: Config = app.config
    config.CourseDirectory.root = str(root)
    return config


def course_directory(root: Path) -> Any:
    from nbgrader.coursedir import CourseDirectory

    config = load_config(root)
    with instructors_code(root):
        return CourseDirectory(config=config)


@contextlib.contextmanager
def open_gradebook(root: Path) -> Iterator[Any]:
    """Whatever goes wrong with the database while it is open becomes a `UserError`."""
    from nbgrader.api import Gradebook, InvalidEntry
    from sqlalchemy import make_url, text
    from sqlalchemy.exc import DBAPIError

    directory = course_directory(root)
    with instructors_code(root):
        url = make_url(directory.db_url)
        url.get_dialect().import_dbapi()
    is_file = url.get_backend_name() == "sqlite" and bool(url.database)
    url = url.set(database=str(root / str(url.database))) if is_file else url
    name = url.database if is_file else url.render_as_string()
    try:
        with _alembic_on_the_path():
            gradebook = Gradebook(url, directory.course_id)
        with gradebook:
            # A damaged index gives wrong rows, and no error.
            if is_file and gradebook.db.scalar(text("pragma integrity_check(1)")) != "ok":
                raise UserError(f"The gradebook {name} is damaged. {_REBUILD}")
            gradebook.db.commit()
            yield gradebook
    except (DBAPIError, InvalidEntry) as error:
        cause = str(getattr(error, "orig", error))
        way_on = _REBUILD if is_file else "See that its server is running, and try again."
        if "locked" in cause:
            way_on = "Close whatever else has it open, and run the command again."
        elif any(word in cause for word in ("full", "readonly", "I/O", "unable to open")):
            way_on = "See that its folder exists, is writable and has room, and try again."
        raise UserError(f"The gradebook {name} cannot be used: {cause}. {way_on}") from error


@contextlib.contextmanager
def _alembic_on_the_path() -> Iterator[None]:
    """nbgrader runs it to make a database, and the virtual environment may not be active."""
    from importlib.metadata import files

    path = os.environ.get("PATH", "")
    scripts = [str(Path(f.locate()).parent) for f in files("alembic") or () if f.stem == "alembic"]
    os.environ["PATH"] = os.pathsep.join([*scripts, path])
    try:
        yield
    finally:
        os.environ["PATH"] = path
