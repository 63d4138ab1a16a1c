"""The notebook that Formgrader and `nbgrader generate_feedback` show.

It is built anew: no output, attachment, id or metadata of the student's is copied into it.
"""

import html
import json
from collections.abc import Mapping
from typing import Any

from loopgrader.submissions.record import NotebookRecord
from looplab.i18n import _
from looplab.notebooks.repair import Placed
from looplab.running.supervisor import CellRun
from looplab.views.verdicts import results_bundle


def autograded_notebook(
    metadata: dict[str, Any],
    cells: list[Placed],
    runs: Mapping[Placed, CellRun],
    record: NotebookRecord,
) -> bytes:
    notes = [note.translated for note in (record.problem, *record.repairs) if note]
    content = [{"cell_type": "markdown", "metadata": {}, "source": _inert("\n".join(notes))}]
    content = content if notes else []
    content += [_cell(cell, runs.get(cell), record) for cell in cells]
    notebook = {
        "cells": [{"id": f"cell-{number}", **cell} for number, cell in enumerate(content)],
        "metadata": metadata,
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook).encode() + b"\n"


def _cell(cell: Placed, run: CellRun | None, record: NotebookRecord) -> dict[str, Any]:
    metadata = {"nbgrader": cell.slot.cell.marks} if cell.slot and cell.slot.cell.grade_id else {}
    if cell.kind != "code":
        is_ours = cell.slot and cell.is_untouched and cell.slot.cell.kind == "markdown"
        source = cell.slot.cell.source if cell.slot and is_ours else _inert(cell.source)
        return {"cell_type": "markdown", "metadata": metadata, "source": source}
    if cell.slot and cell.role == "test":
        outputs = _test_outputs(cell.slot.cell.grade_id, record)
    else:
        outputs = _run_outputs(run) if run else []
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": metadata,
        "outputs": outputs,
        "source": cell.source,
    }


def _inert(text: str) -> str:
    """On one line inside `pre`, neither Markdown nor MathJax reads it: no link or image lives."""
    escaped = "&#10;".join(html.escape(text).splitlines())
    return f'<pre style="white-space: pre-wrap">{escaped}</pre>'


def _test_outputs(part: str, record: NotebookRecord) -> list[dict[str, Any]]:
    results = [result for result in record.results if result.part == part]
    if not results:
        return []
    score = {"text/plain": f"{record.part_score(part):g}", "text/html": "<span hidden></span>"}
    return [
        {"output_type": "display_data", "metadata": {}, "data": results_bundle(results)},
        {"output_type": "execute_result", "metadata": {}, "execution_count": None, "data": score},
    ]


def _run_outputs(run: CellRun) -> list[dict[str, Any]]:
    """Plain text only, which every viewer escapes."""
    error = f"{run.error_kind}: {run.error_message}" if run.error_kind else ""
    if run.fault:
        error = f"{_(run.fault.why)} {_(run.fault.next_step)}"
    streams = {"stdout": run.printed, "stderr": error and f"{error}\n"}
    return [
        {"output_type": "stream", "name": name, "text": text}
        for name, text in streams.items()
        if text
    ]
