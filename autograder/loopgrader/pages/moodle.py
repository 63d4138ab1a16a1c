"""Feedback pages as the zip that Moodle's "Upload multiple feedback files in a zip" takes."""

import io
import re
import zipfile
from pathlib import Path

from loopgrader.storage import write_whole
from loopgrader.submissions.receipt import Receipt


def participant_id(student: str, receipt: Receipt | None, *, trust_folders: bool) -> str | None:
    """Moodle delivers by this number alone, so any other number could reach a classmate."""
    platform = receipt.platform if receipt else "folders"
    number = receipt.platform_id if receipt else student
    is_moodle = platform == "moodle" or (trust_folders and platform == "folders")
    return number if is_moodle and re.fullmatch("[0-9]+", number) else None


def entry_name(name: str, participant: str, assignment: str) -> str:
    # Moodle splits the folder's name at underscores, and reads the second piece as the id.
    label = " ".join(re.findall(r"[^\W_]+", name))[:80] or "Participant"
    return f"{label}_{participant}_assignsubmission_file_/{assignment}-feedback.html"


def write_moodle_zip(output: Path, pages: dict[str, Path]) -> None:
    """`pages` are keyed by their entries' names."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, page in pages.items():
            archive.write(page, name)
    write_whole(output, buffer.getvalue())
