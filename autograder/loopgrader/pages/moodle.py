"""Feedback pages as the zip that Moodle's "Upload multiple feedback files in a zip" takes."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from loopgrader.coursedir import Course
from loopgrader.gradebook.scores import StudentScore
from loopgrader.submissions.receipt import Receipt, read_receipt
from looplab.disk import write_zip
from looplab.errors import UserError
from looplab.text import fold

_GROUP_WORD = re.compile(r"\d|\b(group|team|pair|squad|grupo|equipo|pareja|the)s?\b")


@dataclass
class MoodleZip:
    path: Path
    entries: int = 0
    """0 if it was not written."""
    without_id: list[str] = field(default_factory=list)
    teams: list[str] = field(default_factory=list)
    """Those for whose sake it was not written."""


def pack_for_moodle(
    course: Course,
    assignment: str,
    scores: dict[str, StudentScore],
    pages: dict[str, Path],
    requested: Path | None = None,
) -> MoodleZip:
    packed, entries = MoodleZip(requested or course.moodle_zip(assignment)), {}
    course.moodle_zip(assignment).unlink(missing_ok=True)  # It holds the earlier pages.
    for student, page in pages.items():
        folder, number = course.submitted(student, assignment), None
        if not folder.is_dir():
            continue
        with suppress(UserError):  # A damaged receipt costs only its own student's entry.
            receipt = read_receipt(folder)
            number = _participant_id(student, receipt, trust_folders=bool(requested))
            if number and receipt and not requested and _may_be_team(receipt):
                packed.teams.append(scores[student].label)
        if number:
            entries[_entry_name(scores[student].name, number, assignment)] = page
        else:
            packed.without_id.append(scores[student].label)
    if entries and not packed.teams:
        write_zip(packed.path, {name: page.read_bytes() for name, page in entries.items()})
        packed.entries = len(entries)
    return packed


def _may_be_team(receipt: Receipt) -> bool:
    """A download names a group just as it names a person, who has two names at least."""
    is_one_word = len(receipt.name.split()) == 1 and receipt.name.isascii()
    return receipt.team or is_one_word or bool(_GROUP_WORD.search(fold(receipt.name)))


def _participant_id(student: str, receipt: Receipt | None, *, trust_folders: bool) -> str | None:
    """Moodle delivers by this number alone, so any other number could reach a classmate."""
    platform = receipt.platform if receipt else "folders"
    number = receipt.platform_id if receipt else student
    is_moodle = platform == "moodle" or (trust_folders and platform == "folders")
    return number if is_moodle and re.fullmatch("[0-9]+", number) else None


def _entry_name(name: str, participant: str, assignment: str) -> str:
    # Moodle splits the folder's name at underscores, and reads the second piece as the id.
    label = " ".join(re.findall(r"[^\W_]+", name))[:80] or "Participant"
    return f"{label}_{participant}_assignsubmission_file_/{assignment}-feedback.html"
