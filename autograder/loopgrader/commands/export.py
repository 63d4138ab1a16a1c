from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loopgrader.commands.listing import echo_assumed, echo_lists
from loopgrader.coursedir import Course
from looplab.disk import write_whole
from looplab.errors import UserError

if TYPE_CHECKING:
    from loopgrader.gradebook.totals import Total
    from loopgrader.sheets.filling import Filled
    from loopgrader.sheets.platforms import Seat, Sheet


def export(
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The CSV file to write.", dir_okay=False)
    ],
    assignment: Annotated[
        str | None, typer.Argument(help="Such as unit1.", show_default=False)
    ] = None,
    whole_term: Annotated[
        bool, typer.Option("--all", help="The term's totals, with a column for each assignment.")
    ] = False,
    missing_as_zero: Annotated[
        bool, typer.Option("--missing-as-zero", help="With --all, count work not handed in as 0.")
    ] = False,
    names: Annotated[
        bool, typer.Option("--names", help="Add each student's name and address to the CSV file.")
    ] = False,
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
    from loopgrader.sheets.score_table import refuse_to_replace

    course = Course.open()
    if whole_term == bool(assignment):
        raise UserError("Name one assignment, such as unit1, or give --all for the term's totals.")
    if into is None and (column or max_points):
        raise UserError("--column and --max-points describe a platform's sheet. Add --into.")
    if into and (whole_term or names):
        raise UserError("--into fills in one assignment's grades, so it takes no --all or --names.")
    if missing_as_zero and not whole_term:
        raise UserError("--missing-as-zero is for the term's totals. Add --all.")
    course.check_private_output(output)
    refuse_to_replace(output, into)
    if assignment is None:
        _export_term(course, output, missing_as_zero, names)
    elif into is None:
        _export_table(course, assignment, output, names)
    else:
        from loopgrader.sheets.platforms import read_sheet

        maximum = Decimal(str(max_points)) if max_points else None
        sheet = read_sheet(into, course.assignment(assignment), column, maximum)
        _fill_in(course, assignment, sheet, output)


def _export_term(course: Course, output: Path, missing_as_zero: bool, names: bool) -> None:
    from loopgrader.gradebook.totals import TERM_STATUSES, load_term
    from loopgrader.sheets.score_table import totals_csv

    term = load_term(course, missing_as_zero)
    write_whole(output, totals_csv(term, names))
    unscored = [total for total in term.totals if total.score is None]

    def causes(total: "Total") -> str:
        named = (f"{status} in {unit}" for unit, status in total.problems.items())
        return total.status if total.is_unclear else ", ".join(named)

    echo_lists(
        {
            "Counted as 0": [
                f"{t.student.label}: {', '.join(t.zeros)}" for t in term.totals if t.zeros
            ],
            "Without a total": [f"{total.student.label}: {causes(total)}" for total in unscored],
            **_legend([total.status for total in unscored], TERM_STATUSES),
            "In the totals, though nobody has handed it in": term.unstarted,
        }
    )
    echo_assumed(term.assumed_on_time)
    typer.echo(f"Wrote {output}. Totals: {len(term.totals) - len(unscored)} of {len(term.totals)}.")


def _export_table(course: Course, assignment: str, output: Path, names: bool) -> None:
    from loopgrader.gradebook.scores import load_scores
    from loopgrader.sheets.score_table import results_csv

    scores = load_scores(course, assignment).values()
    write_whole(output, results_csv(course.assignment(assignment), scores, names))
    unscored = [student for student in scores if student.score is None]
    lines = [f"{s.label}: {s.status}" for s in unscored]
    echo_lists({"Without a score": lines} | _legend([s.status for s in unscored]))
    echo_assumed(sum(student.timing.is_assumed for student in scores))
    typer.echo(f"Wrote {output}. Scored: {len(scores) - len(unscored)} of {len(scores)}.")


def _fill_in(course: Course, assignment: str, sheet: "Sheet", output: Path) -> None:
    from loopgrader.gradebook.classlist import ClassList
    from loopgrader.gradebook.scores import load_scores
    from loopgrader.sheets.filling import fill
    from loopgrader.submissions.receipt import read_receipt, write_receipt

    scores = load_scores(course, assignment)
    with course.gradebook() as gradebook:
        aliases = {name: s.keys for name, s in ClassList(course, gradebook).students.items()}
    receipts = {student: read_receipt(course.submitted(student, assignment)) for student in scores}
    filled = fill(sheet, scores, receipts, aliases)
    write_whole(output, filled.data)
    for student in filled.teams:  # Only the sheet tells a group's id from a participant's.
        if (receipt := receipts[student]) and not receipt.team:
            write_receipt(course.submitted(student, assignment), replace(receipt, team=True))
    echo_assumed(sum(student.timing.is_assumed for student in scores.values()))
    _report(sheet, filled, output)


def _legend(reasons: list[str], more: Mapping[str, str] | None = None) -> dict[str, list[str]]:
    from loopgrader.gradebook.statuses import STATUSES

    meanings = {**STATUSES, **(more or {})}
    counts = Counter(reason for reason in reasons if reason in meanings)
    return {"Why": [f"{status} ({n}): {meanings[status]}" for status, n in counts.items()]}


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
            "The newest Moodle skips a grade of 0, so check these after the upload": [
                f"{seat.name} ({seat.id})" for seat in filled.zeros
            ],
        }
    )
    typer.echo(
        f"Wrote {output} for {sheet.platform.title()}. Rows filled under "
        f"{sheet.table.header[sheet.column]!r}: {len(filled.grades)} of {len(sheet.seats)}."
    )
