"""Our own table of scores."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from loopgrader.gradebook.scores import StudentScore
from loopgrader.sheets.platforms import is_sheet
from looplab.errors import UserError
from looplab.syllabus import Assignment

_FIRST_TITLE = "student_id"


def results_csv(assignment: Assignment, scores: Iterable[StudentScore]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([_FIRST_TITLE, "status", "score", "max_score", *assignment.exercises])
    for student in scores:
        exercises = (student.exercises[exercise] for exercise in assignment.exercises)
        # A missing exercise counts 0 only in a score that can be trusted.
        parts = (e.score if "graded" in (e.status, student.status) else None for e in exercises)
        numbers = map(_number, (student.score, student.max_score, *parts))
        writer.writerow([_as_text(student.id), student.status, *numbers])
    return text.getvalue().encode("utf-8", errors="replace")


def refuse_to_replace(output: Path, template: Path | None) -> None:
    """`-o` may name an earlier export, but not something that took work to get."""
    if output.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise UserError(f"The output is CSV, so name it {output.with_suffix('.csv')}.")
    if not output.is_file():
        return
    if template and output.samefile(template):
        raise UserError(f"{output} is the sheet itself. Give -o another name for the filled copy.")
    with output.open("rb") as file:
        is_earlier_export = file.read(len(_FIRST_TITLE)) == _FIRST_TITLE.encode()
    if (
        output.suffix.lower() not in (".csv", ".tsv")
        and not is_earlier_export
        and output.stat().st_size
    ):
        raise UserError(f"{output} exists and is no CSV file. Give -o another name.")
    if not template and is_sheet(output):
        raise UserError(
            f"{output} is a platform's sheet. To fill it in, give it to --into, "
            "and give -o another name."
        )


def _number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4):.10g}"


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
