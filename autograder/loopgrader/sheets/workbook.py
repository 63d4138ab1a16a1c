"""An Excel workbook's sheets as CSV text, so that one reader serves both."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from looplab.errors import UserError

MAX_UNPACKED = 200 * 2**20
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", _OLD_EXCEL))


def sheets_as_csv(name: str, data: bytes, most_cells: int) -> dict[str, str]:
    """By title, those that are not hidden. A formula gives the value that was saved with it."""
    from openpyxl import load_workbook

    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            > MAX_UNPACKED
        ):
            raise UserError(f"{name} unpacks to over the limit of {MAX_UNPACKED // 2**20} MB.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: _as_csv(_rows(name, sheet, most_cells)) for sheet in shown}
    except UserError:
        raise
    except Exception as error:  # A damaged part raises whatever its parser does.
        raise UserError(
            f"{name} is damaged, has a password, or is in another format such as .xls or .ods. "
            "Save it as .xlsx or CSV."
        ) from error


def _rows(name: str, sheet: Any, most_cells: int) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    cells = 0
    for row in sheet.iter_rows():
        if (cells := cells + max(1, len(row))) > most_cells:
            raise UserError(f"{name} is over the limit of {most_cells:,} cells for a sheet.")
        texts = [_text(cell) for cell in row]
        while texts and not texts[-1]:
            texts.pop()
        yield texts


def _as_csv(rows: Iterator[list[str]]) -> str:
    table, text = list(rows), io.StringIO()
    width = max(map(len, table), default=0)
    csv.writer(text).writerows(row and row + [""] * (width - len(row)) for row in table)
    return text.getvalue()


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):  # It is kept as a fraction of a day, and may fall just short.
        rounded = value + timedelta(milliseconds=500)
        has_time = "h" in cell.number_format.lower() or f"{rounded:%X}" != "00:00:00"
        return rounded.isoformat(" ", "seconds") if has_time else rounded.date().isoformat()
    if type(value) in (int, float):
        is_padded = re.fullmatch("0+", cell.number_format)
        if value == int(value):
            return str(int(value)).zfill(len(cell.number_format) if is_padded else 0)
        return f"{value:.15g}"
    return "" if value is None else str(value)
