"""When a submission was handed in, as its `timestamp.txt` says."""

from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc

from loopgrader.grading.work import TIMESTAMP


def submitted_at(folder: Path) -> datetime | None:
    """In UTC, or None if nothing says. Raises `ValueError` if the file holds no date."""
    path = folder / TIMESTAMP
    text = path.read_text(encoding="utf-8-sig").strip() if path.is_file() else ""
    try:
        return parse_utc(text) if text else None
    except (OverflowError, TypeError) as error:
        raise ValueError(text) from error
