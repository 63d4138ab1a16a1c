"""Our own table of scores."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from loopgrader.gradebook.classlist import Student
from loopgrader.gradebook.scores import StudentScore
from loopgrader.gradebook.totals import Term
from loopgrader.sheets.platforms import is_sheet
from looplab.errors import UserError
from looplab.syllabus import Assignment

_FIRST_TITLE = "student_id"


def results_csv(
    assignment: Assignment, scores: Iterable[StudentScore], names: bool = False
) -> bytes:
    rows = []
    for student in scores:
        exercises = (student.exercises[exercise] for exercise in assignment.exercises)
        # A missing exercise counts 0 only in a score that can be trusted.
        parts = (e.score if "graded" in (e.status, student.status) else None for e in exercises)
        rows.append((student, student.status, [student.score, student.max_score, *parts]))
    return _csv(assignment.exercises, rows, names)


def totals_csv(term: Term, names: bool = False) -> bytes:
    most = sum(term.worth.values())
    rows = [(t.student, t.status, [t.score, most, *t.scores.values()]) for t in term.totals]
    return _csv(term.worth, rows, names)


def _csv(
    columns: Iterable[str],
    rows: Iterable[tuple[StudentScore | Student, str, list[float | None]]],
    names: bool,
) -> bytes:
    text, details = io.StringIO(), ("last_name", "first_name", "email") if names else ()
    writer = csv.writer(text)
    writer.writerow(
        [_FIRST_TITLE, *details, "status", "score", "max_score", *map(_as_text, columns)]
    )
    for student, status, numbers in rows:
        texts = (student.id, *(getattr(student, detail) for detail in details))
        writer.writerow([*map(_as_text, texts), status, *map(_number, numbers)])
    # Without the mark, Excel garbles the accents in names.
    return text.getvalue().encode("utf-8-sig" if names else "utf-8", errors="replace")


def refuse_to_replace(output: Path, template: Path | None) -> None:
    """`-o` may name an earlier export, but not something that took work to get."""
    if output.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise UserError(f"The output is CSV, so name it {output.with_suffix('.csv')}.")
    if not output.is_file():
        return
    if template and output.samefile(template):
        raise UserError(f"{output} is the sheet itself. Give -o another name for the filled copy.")
    with output.open("rb") as file:
        is_earlier_export = _FIRST_TITLE.encode() in file.read(len(_FIRST_TITLE) + 3)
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
