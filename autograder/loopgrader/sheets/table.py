"""A CSV file whose cells can be replaced while every other byte stays as it was.

The `csv` module forgets quoting and line ends, so it could not write the file back unchanged.
"""

import codecs
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from loopgrader.sheets.workbook import is_workbook, sheets_as_csv
from looplab.errors import UserError
from looplab.text import decoded, fold

MAX_BYTES = 50 * 2**20
MAX_ROWS = 100_000
MAX_CELLS = 5_000_000
MAX_TITLE_ROWS = 50
SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", ":": "colon"}

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_CELL = {
    mark: re.compile(
        rf' *+"(?P<quoted>(?:[^"]++|"")*+)" *+(?=[{mark}\r\n]|\Z)|(?! *+")[^{mark}\r\n]*+'
    )
    for mark in SEPARATORS
}
_BETWEEN_ROWS = re.compile(r"\r\n?|\n|\Z")


def bare(text: str) -> str:
    """A title or a name as we compare it: its folded letters and digits alone."""
    return "".join(filter(str.isalnum, fold(text)))


@dataclass(frozen=True)
class Row:
    line: int
    start: int
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def find(self, *titles: str) -> int | None:
        """The first column with one of these titles."""
        wanted = {bare(title) for title in titles}
        return next((i for i, cell in enumerate(self.cells) if bare(cell) in wanted), None)


@dataclass(frozen=True)
class Table:
    name: str
    text: str
    encoding: str
    """For the edited copy. The platforms expect UTF-8, whatever a spreadsheet made of it."""
    separator: str
    header: Row
    rows: list[Row]
    """Those under the header, without the empty ones."""

    def edited(self, column: int, values: Mapping[int, str]) -> bytes:
        """The file, with this column replaced in the rows that start on the given lines."""
        pieces, done = [], 0
        for row in self.rows:
            if (value := values.get(row.line)) is None:
                continue
            cells = list(islice(_cells(self.text, row.start, self.separator), column + 1))
            cell, padding = cells[-1], self.separator * (column + 1 - len(cells))
            if self.separator in value or (cell["quoted"] is not None and not padding):
                value = f'"{value}"'
            pieces += [self.text[done : cell.end() if padding else cell.start()], padding, value]
            done = cell.end()
        return "".join([*pieces, self.text[done:]]).encode(self.encoding)


def read_table(path: Path, fit: Callable[[Row], int]) -> Table | None:
    """The table under the first of the rows that fit best as a header, with whichever separator.

    One that does not fit at all gets 0. A title such as "Name: Agents" may fit a little.
    """
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path.name} is over the limit of {MAX_BYTES // 2**20} MB for a sheet.")
    data = path.read_bytes()
    encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    texts = sheets_as_csv(path.name, data, MAX_CELLS) if is_workbook(data) else {"": decoded(data)}
    headers = {title: found for title in texts if (found := list(_headers(texts[title], fit)))}
    if len(headers) > 1:
        raise UserError(f"{path.name} has such a table in {' and '.join(headers)}. Keep only one.")
    for title, found in headers.items():
        header, separator = max(found, key=lambda one: fit(one[0]))
        # A workbook goes back to the platform as CSV, so nothing above its header need stay.
        text = texts[title][header.start :] if title else texts[title]
        try:
            header, *rows = _rows(text, 0 if title else header.start, header.line, separator)
        except ValueError as error:
            raise UserError(f"{path.name}, {error}.") from None
        return Table(path.name, text, encoding, separator, header, rows)
    return None


def _headers(text: str, fit: Callable[[Row], int]) -> Iterator[tuple[Row, str]]:
    for number, line in enumerate(islice(_LINE.finditer(text), MAX_TITLE_ROWS), 1):
        for separator in SEPARATORS if line[0].strip() else ():
            with suppress(ValueError):
                header = next(_rows(text, line.start(), number, separator), None)
                if header and header.line == number and fit(header):
                    yield header, separator


def _cells(text: str, position: int, separator: str) -> Iterator[re.Match[str]]:
    while cell := _CELL[separator].match(text, position):
        yield cell
        if not text.startswith(separator, cell.end()):
            return
        position = cell.end() + 1
    raise ValueError("a quotation mark is not closed where its cell ends")


def _rows(text: str, position: int, line: int, separator: str) -> Iterator[Row]:
    rows = cells = 0
    while position < len(text):
        values, end = [], position
        try:
            for cell in _cells(text, position, separator):
                value = cell[0] if cell["quoted"] is None else cell["quoted"].replace('""', '"')
                values.append(value.strip())
                end = cell.end()
                if (cells := cells + 1) > MAX_CELLS:
                    raise ValueError(f"the sheet is over the limit of {MAX_CELLS:,} cells")
        except ValueError as error:
            raise ValueError(f"line {line}: {error}") from None
        if any(values):
            if (rows := rows + 1) > MAX_ROWS:
                raise ValueError(f"line {line}: the sheet is over the limit of {MAX_ROWS:,} rows")
            yield Row(line, position, values)
        line += len(_BETWEEN_ROWS.findall(text, position, end))
        position = end + (2 if text.startswith("\r\n", end) else 1)
