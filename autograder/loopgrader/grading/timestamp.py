"""When a submission was handed in, as its `timestamp.txt` says."""

from datetime import datetime
from pathlib import Path

from loopgrader.grading.work import TIMESTAMP
from loopgrader.intake.timestamps import parse_time
from looplab.text import decoded


def submitted_at(folder: Path) -> datetime | None:
    """In UTC, or None if nothing says. Raises `ValueError` unless the file holds a clear date."""
    path = folder / TIMESTAMP
    text = decoded(path.read_bytes()).strip() if path.is_file() else ""
    return parse_time(text).replace(tzinfo=None) if text else None
