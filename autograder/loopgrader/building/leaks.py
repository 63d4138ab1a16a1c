"""Refuse to hand out a solution, a hidden check, the secret or a key, in whatever file."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from loopgrader.coursedir import Course
from loopgrader.exercises import Released
from loopgrader.submissions.doubts import ARCHIVE
from looplab.errors import UserError
from looplab.notebooks.reader import UnreadableNotebook, parse_notebook
from looplab.notebooks.template import role_of
from looplab.settings import is_secret_name
from looplab.syntax import defined_names, line_span, parsed
from looplab.text import decoded
from looplab.workspace.model_choice import saved_keys

MOST_UNZIPPED = 2**28
_MARKERS = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)|(?m:^@hidden\()")
_REGION = re.compile(r"(?ms)BEGIN SOLUTION.*?\n(.*?)^[^\n]*END SOLUTION")
_SETTING = re.compile(r"""(?m)^[#\s]*(?:export\s+)?(\w+)[ \t]*=[ \t"']*([^\s"'#]+)""")
_SHORTEST_SECRET = 16
_RUN, _SHORTEST_COPY, _COPIED = 5, 15, 0.9
"""Code of 15 tokens or more is a copy if nine in ten of its runs of five tokens recur."""


class Leaks:
    def __init__(self, course: Course) -> None:
        self._course = course
        secrets = (course.secret, *saved_keys(course.root))
        self._secrets = [one.encode() for one in secrets if len(one) >= _SHORTEST_SECRET]

    def check_file(self, path: Path, data: bytes) -> None:
        for name, content in _with_members(self._course.shown(path), data):
            is_secret = content.strip() == self._course.secret.encode()
            if is_secret or _MARKERS.search(content) or any(s in content for s in self._secrets):
                raise UserError(
                    f"{name} would hand out a solution, a hidden check, the course's secret or "
                    "your API key. Remove that, or take the file out of course.toml."
                )
            settings = _SETTING.findall(decoded(content)) if "/.env" in f"/{name}" else ()
            if keys := [key for key, _value in settings if is_secret_name(key)]:
                raise UserError(
                    f"{name} goes to every student, and it has a value for {keys[0]}. Leave "
                    "nothing after the = sign. Your own keys belong in .env."
                )

    def check_archives(self, folder: Path, files: Collection[str], named: Collection[str]) -> None:
        """What an archive holds is out of sight, so it does not go out with its folder."""
        if archives := [name for name in files if ARCHIVE.search(name) and name not in named]:
            raise UserError(
                f"{self._course.shown(folder / archives[0])} is an archive in a folder that "
                f'students get. Move it away, or add "{archives[0]}" itself to `files` in '
                "course.toml if it is meant for them."
            )

    def check_copies(self, folder: Path, released: Released) -> None:
        """A solution outside its markers: in the notebook, or in a file that goes beside it."""
        file = self._course.shown(folder / f"{released.id}.ipynb")
        answers = [slot for slot in released.template if slot.role == "answer"]
        asked = {n for slot in answers for n in {*slot.names} - defined_names(slot.cell.source)}
        texts = {f"Cell {s.position + 1} of {file}": s.cell.source for s in released.template}
        for slot, place in zip(released.template, texts, strict=True):
            defined = re.findall(r"(?m)^(?:async )?(?:def|class) +(\w+)", slot.cell.source)
            if slot.role == "extra" and (names := asked.intersection(defined)):
                raise _copy(f"{place} defines {min(names)}, which students are to write")
        texts |= _texts(self._course.shown(folder), released.files)
        pieces = [_runs(piece) for piece in _solution_pieces(released)]
        for place, text in texts.items():
            runs = _runs(text)
            if any(len(piece & runs) >= _COPIED * len(piece) for piece in pieces):
                raise _copy(f"{place} repeats the solution of {released.id}")


def _copy(finding: str) -> UserError:
    return UserError(
        f"{finding}, and students would get it. Delete it, or keep it in an answer cell between "
        "### BEGIN SOLUTION and ### END SOLUTION."
    )


def _solution_pieces(released: Released) -> Iterator[str]:
    """Each marked region, and each definition in one."""
    for cell in released.solution.cells:
        if role_of(cell) == "answer":
            for region in _REGION.findall(cell.source):
                tree, lines = parsed(region), region.split("\n")
                parts = [part for part in tree.body if hasattr(part, "name")] if tree else []
                pieces = [region, *("\n".join(lines[line_span(part)]) for part in parts)]
                yield from (piece for piece in pieces if len(_runs(piece)) >= _SHORTEST_COPY)


def _runs(text: str) -> set[tuple[str, ...]]:
    """Whatever its layout, and also if it is commented out."""
    tokens = re.findall(r"\w+|[^\w\s#]", text)
    return set(zip(*(tokens[start:] for start in range(_RUN)), strict=False))


def _texts(folder: str, files: Mapping[str, bytes]) -> dict[str, str]:
    texts = {}
    for file, data in files.items():
        for name, content in _with_members(f"{folder}/{file}", data):
            if name.endswith((".py", ".md", ".txt")) and len(content) < 2**20:
                texts[name] = decoded(content)
            elif name.endswith(".ipynb"):
                with suppress(UnreadableNotebook):
                    texts[name] = "\n".join(cell.source for cell in parse_notebook(content).cells)
    return texts


def _with_members(name: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    """The file and, if it is a zip under any name, all that can be read in it."""
    files, size = [(name, data)], 0
    while files:
        name, data = files.pop()
        yield name, data
        unreadable = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError)
        with suppress(*unreadable), zipfile.ZipFile(io.BytesIO(data)) as archive:
            size += sum(max(entry.file_size, 2**10) for entry in archive.infolist())
            if size > MOST_UNZIPPED:
                raise UserError(f"{name} unpacks to over 256 MB. Share it in another way.")
            files += ((f"{name}/{e.filename}", archive.read(e)) for e in archive.infolist())
