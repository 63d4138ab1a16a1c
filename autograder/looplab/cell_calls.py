"""`check`, `check_hidden` and `hint`, as a notebook's cells call them."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from looplab.checking.cells import without_left_overs
from looplab.checking.exercise import HIDDEN_PART, Check, Exercise, load_exercise
from looplab.checking.mistakes import CHECK_BROKE, UNDEFINED
from looplab.checking.observer import Observer
from looplab.checking.results import CheckResult
from looplab.host import ipython_shell, is_grading
from looplab.i18n import _
from looplab.syllabus import find_upwards
from looplab.views.markup import prose, tag, view
from looplab.views.present import bundle_of, present
from looplab.views.verdicts import results_bundle
from looplab.workspace.unrun import NOT_RUN, CellsAbove


class Score(float):
    """A test cell's value. nbgrader reads its plain text as the cell's partial credit."""

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        # The results above it show the points already.
        return {"text/plain": f"{self:g}", "text/html": "<span hidden></span>"}

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(f"{self:g}")


def check(exercise: str, part: str) -> Score:
    """Run the visible checks of one part on what the notebook has defined so far."""
    checks, namespace = _load(exercise, part).checks_of(part), sys._getframe(1).f_globals
    if "NBGRADER_EXECUTION" in os.environ or is_grading():  # The notebook runs from the top.
        return _judge(checks, namespace)
    above = CellsAbove(_find("checks", exercise).parents[1] / f"{exercise}.ipynb", part)
    with without_left_overs(namespace):
        results = [_result(item, namespace, "") for item in checks]
    if above.need_running(namespace):
        results = [
            item.failed(NOT_RUN) if result.mistake in UNDEFINED else result
            for item, result in zip(checks, results, strict=True)
        ]
    return _shown(results, dict.fromkeys(above.warnings()))


def check_hidden(exercise: str) -> Score:
    """Run the hidden checks, which only an instructor's course has."""
    hidden_file = _find("hidden", exercise)
    secret_file = hidden_file.with_name("secret")
    in_a_course = hidden_file.parent.name == "hidden"
    secret = secret_file.read_text(encoding="utf-8").strip() if in_a_course else ""
    checks = load_exercise(_find("checks", exercise), hidden_file).checks_of(HIDDEN_PART)
    return _judge(checks, sys._getframe(1).f_globals, secret)


def hint(exercise: str, part: str) -> None:
    """Offer the hints of one part, one at a time."""
    from looplab.views.hints import show_hints

    show_hints(_load(exercise, part).hints.get(part) or [_("This part has no hints.")])


def _load(exercise: str, part: str) -> Exercise:
    loaded = load_exercise(_find("checks", exercise))
    if part not in loaded.parts:
        message = _("{exercise} has no part {part}. Its parts are: {parts}.")
        raise ValueError(
            message.format(exercise=exercise, part=part, parts=", ".join(loaded.parts))
        )
    return loaded


def _find(kind: str, exercise: str) -> Path:
    """A built course keeps checks by kind; the course's source keeps them by exercise."""
    path = find_upwards(f"{kind}/{exercise}.py", f"exercises/{exercise}/{kind}.py")
    if path is None:
        message = _("{file} was not found. Keep this notebook in the folder that it came in.")
        raise FileNotFoundError(message.format(file=f"{kind}/{exercise}.py"))
    return path


def _judge(checks: Sequence[Check], namespace: dict[str, Any], secret: str = "") -> Score:
    return _shown([_result(item, namespace, secret) for item in checks])


def _shown(results: Sequence[CheckResult], warnings: Iterable[str] = ()) -> Score:
    _drop_stray_output()
    for warning in warnings:
        present(bundle_of(warning, view("start", tag("div", "news wait", prose(warning)))))
    present(results_bundle(results))
    return Score(sum(result.score for result in results))


def _result(item: Check, namespace: dict[str, Any], secret: str) -> CheckResult:
    """A check that breaks must not take the cell's other checks with it."""
    try:
        return item.run(Observer(namespace), secret)
    except Exception:
        return item.failed(CHECK_BROKE)


def _drop_stray_output() -> None:
    """A log line on stderr would make nbgrader score the cell 0, and could show a hidden input."""
    if hasattr(ipython_shell(), "kernel"):
        from IPython.display import clear_output

        clear_output()
