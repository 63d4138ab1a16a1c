"""A graded submission in the form of Gradescope's `results.json`."""

from collections.abc import Mapping
from textwrap import dedent
from typing import Any

from loopgrader.pages.statements import STATEMENTS, problem_of
from loopgrader.submissions.record import TRUSTED, NotebookRecord, Record
from looplab.checking.results import CheckResult
from looplab.i18n import _
from looplab.views.verdicts import results_text

Json = dict[str, Any]

# Left to itself, Gradescope renders HTML in the top-level output.
_SETTINGS = {
    "output_format": "text",
    "test_output_format": "text",
    "test_name_format": "text",
    "visibility": "visible",
    "stdout_visibility": "hidden",
}


def results(record: Record, points: Mapping[str, float]) -> Json:
    """No total is written: Gradescope adds one up, and withholds it while tests are withheld."""
    notebooks = list(record.notebooks.values())
    problems = [n.status for n in notebooks if n.status not in TRUSTED]
    handed_in = any(notebook.status != "missing" for notebook in notebooks)
    lines = [] if handed_in else [_(STATEMENTS["no_notebook"])]
    tests: list[Json] = []
    for notebook in notebooks:
        lines += [f"{notebook.exercise}: {note.translated}" for note in notebook.repairs]
        if notebook.status == "graded":
            tests += [_test(notebook.exercise, result.redacted()) for result in notebook.results]
        else:
            tests.append(_ungraded(notebook, points[notebook.exercise]))
            lines.append(f"{notebook.exercise}: {tests[-1]['output']}")
    lines.append(_("The hidden checks and your total are shown when grades are published."))
    status = problems[0] if problems else "graded" if handed_in else "no_notebook"
    output = "\n".join(lines)
    return {**_SETTINGS, "output": output, "extra_data": {"status": status}, "tests": tests}


def failure() -> Json:
    """Gradescope has no way to leave a score blank, so the words must say that it is none."""
    output = f"{_(STATEMENTS['grader_error'])}\n{_placeholder()}"
    test = {"name": _("Not graded"), "status": "failed", "output": output, "visibility": "visible"}
    extra = {"status": "grader_error"}
    return {**_SETTINGS, "score": 0, "output": output, "extra_data": extra, "tests": [test]}


def _test(exercise: str, result: CheckResult) -> Json:
    _heading, *explanation, _total = results_text([result]).split("\n")
    return {
        "name": f"{exercise}: {result.label}",
        "score": result.score,
        "max_score": result.points,
        "status": "passed" if result.status == "passed" else "failed",
        "output": dedent("\n".join(explanation)),
        "tags": [exercise],
        # Not `after_due_date`: whoever may still hand in late could then probe the checks.
        "visibility": "after_published" if result.hidden else "visible",
    }


def _ungraded(notebook: NotebookRecord, points: float) -> Json:
    remark = "" if notebook.status == "missing" else f"\n{_placeholder()}"
    return {
        "name": f"{notebook.exercise}: {_('Not graded')}",
        "score": 0,
        "max_score": points,
        "status": "failed",
        "output": problem_of(notebook) + remark,
        "tags": [notebook.exercise],
        "visibility": "visible",
    }


def _placeholder() -> str:
    return _("The 0 that is shown is not a grade. It stands in until this work is graded.")
