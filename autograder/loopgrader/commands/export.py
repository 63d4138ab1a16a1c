from collections import Counter
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loopgrader.commands.listing import echo_lists
from looplab.errors import UserError

if TYPE_CHECKING:
    from loopgrader.sheets.filling import Filled
    from loopgrader.sheets.platforms import Seat, Sheet


def export(
    assignment: Annotated[str, typer.Argument(help="Such as unit1.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The CSV file to write.", dir_okay=False)
    ],
    into: Annotated[
        Path | None,
        typer.Option(
            help="Fill in a copy of this Moodle grading worksheet or Canvas gradebook.",
            exists=True,
            dir_okay=False,
        ),
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The Canvas column to fill, by its name or number.")
    ] = None,
    max_points: Annotated[
        float | None,
        typer.Option(help="Scale to this, not to the sheet's maximum.", min=0.01, max=1e6),
    ] = None,
) -> None:
    """Write the scores as CSV, or fill in a learning platform's own sheet.

    A score that cannot be trusted is left blank and listed. It is never written as 0.
    """
    from loopgrader.coursedir import Course
    from loopgrader.gradebook.scores import load_scores
    from loopgrader.sheets.filling import fill
    from loopgrader.sheets.platforms import read_sheet
    from loopgrader.sheets.score_table import refuse_to_replace, results_csv
    from loopgrader.submissions.receipt import read_receipt, write_receipt

    course = Course.open()
    unit = course.assignment(assignment)
    if into is None and (column or max_points):
        raise UserError("--column and --max-points describe a platform's sheet. Add --into.")
    course.check_private_output(output)
    refuse_to_replace(output, into)
    scores = load_scores(course, assignment)
    output.parent.mkdir(parents=True, exist_ok=True)
    if into is None:
        output.write_bytes(results_csv(unit, scores.values()))
        unscored = [student for student in scores.values() if student.score is None]
        lines = [f"{s.label}: {s.status}" for s in unscored]
        echo_lists({"Without a score": lines} | _legend([s.status for s in unscored]))
        typer.echo(f"Wrote {output}. Scored: {len(scores) - len(unscored)} of {len(scores)}.")
        return
    sheet = read_sheet(into, unit, column, Decimal(str(max_points)) if max_points else None)
    receipts = {student: read_receipt(course.submitted(student, assignment)) for student in scores}
    filled = fill(sheet, scores, receipts)
    output.write_bytes(filled.data)
    for student in filled.teams:  # Only the sheet tells a group's id from a participant's.
        if (receipt := receipts[student]) and not receipt.team:
            write_receipt(course.submitted(student, assignment), replace(receipt, team=True))
    _report(sheet, filled, output)


def _legend(reasons: list[str]) -> dict[str, list[str]]:
    from loopgrader.gradebook.statuses import STATUSES

    counts = Counter(reason for reason in reasons if reason in STATUSES)
    return {"Why": [f"{status} ({n}): {STATUSES[status]}" for status, n in counts.items()]}


def _report(sheet: "Sheet", filled: "Filled", output: Path) -> None:
    def described(seats: "list[tuple[Seat, str]]") -> list[str]:
        return [f"line {seat.line}, {seat.name} ({seat.id}): {text}" for seat, text in seats]

    echo_lists(
        {
            "Rows not filled": described(filled.unfilled),
            **_legend([reason.partition(";")[0] for _seat, reason in filled.unfilled]),
            "Handed in, but without a row of their own in the sheet": [
                s.label
                + (f": {s.status}" if s.score is None else f": {s.score:g} of {s.max_score:g}")
                for s in filled.absent
            ],
            "Worth a look": described(filled.notes),
            "When you upload": sheet.advice,
        }
    )
    typer.echo(
        f"Wrote {output} for {sheet.platform.title()}. Rows filled under "
        f"{sheet.table.header[sheet.column]!r}: {len(filled.grades)} of {len(sheet.seats)}."
    )
