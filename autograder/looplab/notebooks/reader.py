"""Read a notebook as students really save it."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from looplab.errors import UserError
from looplab.i18n import N_

MAX_BYTES = 100 * 2**20
MAX_CELLS = 2000
MAX_SOURCE = 2 * 2**20
"""Characters in all cells together, without their outputs."""
MAX_VALUES, MAX_CONTAINERS = 12_000_000, 2_000_000
"""In the JSON, outputs included. Each takes many times its bytes in memory."""
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_LONGEST_VALUE = 20

EMPTY = N_("The file is empty.")
DAMAGED = N_("The file is cut short or damaged, or it is not a notebook.")
TOO_LARGE = N_(
    "The file is over 100 MB, or it has over 2,000 cells, 2 MB of code and text, "
    "or 12 million lines of output."
)


class UnreadableNotebook(UserError):
    """Its message is `EMPTY`, `DAMAGED` or `TOO_LARGE`; pass it through `_` for a student."""


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    id: str = ""
    marks: dict[str, Any] = field(default_factory=dict)
    """nbgrader's metadata."""
    value: str = ""
    """The start of the value that it showed when it was saved. No grade may rest on it."""

    @property
    def grade_id(self) -> str:
        return _text_at(self.marks, "grade_id")

    @property
    def fits_checksum(self) -> bool:
        """By the sum that nbgrader's `compute_checksum` gave it when it was released."""
        grade, solution = bool(self.marks.get("grade")), bool(self.marks.get("solution"))
        locked = not solution and (grade or bool(self.marks.get("locked")))
        points = self.marks.get("points")
        worth = f"{points}{'.0' * isinstance(points, int)}" if grade else ""
        summed = f"{self.source}{self.kind}{grade}{solution}{locked}{self.grade_id}{worth}"
        digest = hashlib.md5(summed.encode(errors="replace"), usedforsecurity=False)
        return digest.hexdigest() == self.marks.get("checksum")


@dataclass(frozen=True)
class Notebook:
    cells: tuple[Cell, ...]
    claimed_exercise: str = ""

    @property
    def code(self) -> str:
        return "\n".join(cell.source for cell in self.cells if cell.kind == "code")

    @property
    def lines(self) -> set[str]:
        return {line.strip() for cell in self.cells for line in cell.source.splitlines()}


def read_notebook(path: Path) -> Notebook:
    return parse_notebook(read_limited(path))


def read_limited(path: Path) -> bytes:
    """The file's bytes, or just enough of them to show that it is too large."""
    with path.open("rb") as file:
        return file.read(min(path.stat().st_size, MAX_BYTES) + 1)


def parse_notebook(data: bytes) -> Notebook:
    if len(data) > MAX_BYTES or (_has_too_many(data) and _has_too_many(_outside_strings(data))):
        raise UnreadableNotebook(TOO_LARGE)
    if not data.strip():
        raise UnreadableNotebook(EMPTY)
    try:
        content = json.loads(data, strict=False)
        # Format 3 keeps its cells in worksheets, and calls a code cell's source `input`.
        listed = [
            cell for sheet in content.get("worksheets") or [content] for cell in sheet["cells"]
        ]
        if len(listed) > MAX_CELLS:
            raise UnreadableNotebook(TOO_LARGE)
        cells = tuple(map(_cell, listed))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UnreadableNotebook(DAMAGED) from None
    if sum(len(cell.source) for cell in cells) > MAX_SOURCE:
        raise UnreadableNotebook(TOO_LARGE)
    return Notebook(cells, _text_at(content, "metadata", "looplab", "exercise"))


def _has_too_many(data: bytes) -> bool:
    containers = data.count(b"[") + data.count(b"{")
    return containers > MAX_CONTAINERS or data.count(b",") > MAX_VALUES


def _outside_strings(data: bytes) -> bytes:
    """Brackets and commas in printed text are no values."""
    rest, strings = _STRING.subn(b"", data, count=MAX_VALUES)
    return data if strings == MAX_VALUES else rest


def _cell(cell: dict[str, Any]) -> Cell:
    source = "".join(cell.get("source") or cell.get("input") or "").replace("\r\n", "\n")
    return Cell(
        kind=_text_at(cell, "cell_type") or "code",
        source=source.encode(errors="replace").decode(),  # JSON allows half a surrogate pair
        id=_text_at(cell, "id") or _text_at(cell, "metadata", "id"),
        marks=marks if isinstance(marks := _at(cell, "metadata", "nbgrader"), dict) else {},
        value=_value(cell.get("outputs")),
    )


def _value(outputs: Any) -> str:
    match outputs:
        case [*_, {"output_type": "execute_result", "data": {"text/plain": str(v) | [str(v)]}}]:
            return v[:_LONGEST_VALUE]
    return ""


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text_at(value: Any, *keys: str) -> str:
    return text if isinstance(text := _at(value, *keys), str) else ""
