"""Check results: what was expected, what happened, why, and one next step.

The grader and the feedback pages import this, so it loads no LangChain, IPython or ipywidgets.
"""

from collections.abc import Sequence
from textwrap import indent

from markupsafe import Markup

from looplab.checking.results import CheckResult, Evidence, Status, Step, StudentError
from looplab.i18n import _, ngettext
from looplab.views.conversation import trace_html
from looplab.views.markup import clip, facts, foldable, join, prose, stylesheet, table, tag, view
from looplab.views.present import Bundle, bundle_of

__all__ = ["results_bundle", "results_html", "results_text", "stylesheet"]

MARKS: dict[Status, str] = {"passed": "✓", "failed": "✗", "not_started": "○"}
TONES: dict[Status, str] = {"passed": "good", "failed": "bad", "not_started": "calm"}


def results_bundle(results: Sequence[CheckResult]) -> Bundle:
    """Both forms of the results, the HTML with its styles, as a cell's output."""
    return bundle_of(results_text(results), results_html(results))


def results_text(results: Sequence[CheckResult]) -> str:
    lines = []
    for result, explain in _with_explanations(results):
        lines.append(f"{MARKS[result.status]} {result.label:<66} {_points([result])}")
        if explain:
            lines.extend(_explanation_text(result))
    return "\n".join([*lines, f"{_verdict(results):<68} {_points(results)}"])


def results_html(results: Sequence[CheckResult]) -> Markup:
    """The results without styles; a page of its own puts `stylesheet()` in its head once."""
    rows = (
        tag(
            "li",
            TONES[result.status],
            _heading(tag("b", "", MARKS[result.status]) + " " + prose(result.label), [result]),
            _explanation_html(result) if explain else None,
        )
        for result, explain in _with_explanations(results)
    )
    banner = _heading(tag("strong", "", _verdict(results)), results)
    tones = {TONES[result.status] for result in results}
    tone = "bad" if "bad" in tones else "good" if tones == {"good"} else "calm"
    return view("results", tag("div", f"top {tone}", banner), tag("ul", "", rows))


def error_html(error: StudentError) -> Markup:
    place = join(tag("div", "dim", _place(error)), tag("pre", "", clip(error.line)))
    return tag("div", "say", tag("b", "", error.kind), f": {clip(error.message)}") + (
        place if error.line else ""
    )


def error_text(error: StudentError) -> str:
    place = f"\n{_place(error)}\n    {clip(error.line.strip())}" if error.line else ""
    return f"{error.kind}: {clip(error.message)}{place}"


def _with_explanations(results: Sequence[CheckResult]) -> list[tuple[CheckResult, bool]]:
    """One fault often fails several checks in the same way; it is explained at the first."""
    seen = set()
    rows = []
    for result in results:
        error = result.evidence.error if result.evidence else None
        cause = (result.why, result.next_step, error)
        shared = result.status == "not_started" or error is not None
        rows.append((result, result.status != "passed" and not (shared and cause in seen)))
        seen.add(cause)
    return rows


def _verdict(results: Sequence[CheckResult]) -> str:
    if all(result.status == "not_started" for result in results):
        return _("Not started yet")
    passed = sum(result.status == "passed" for result in results)
    wording = ngettext(
        "{passed} of {count} check passed", "{passed} of {count} checks passed", len(results)
    )
    return wording.format(passed=passed, count=len(results))


def _points(results: Sequence[CheckResult]) -> str:
    return f"{sum(r.score for r in results):g} / {sum(r.points for r in results):g}"


def _place(error: StudentError) -> str:
    if error.function and not error.function.startswith("<"):
        wording = _("In {function}, line {number} of your cell:")
    else:
        wording = _("Line {number} of your cell:")
    return wording.format(function=error.function, number=error.line_number)


def _evidence(result: CheckResult) -> Evidence:
    # Work that is not started has no fault to show.
    return (result.status == "failed" and result.evidence) or Evidence()


def _first_difference(steps: Sequence[Step]) -> int:
    return next((number for number, step in enumerate(steps, 1) if not step.matches), 0)


def _explanation_text(result: CheckResult) -> list[str]:
    evidence = _evidence(result)
    rows = [(_("Asked"), clip(evidence.asked))]
    if number := _first_difference(evidence.steps):
        step = evidence.steps[number - 1]
        sides = [(_("expected"), step.expected), (_("got"), step.got)]
        both = "\n".join(f"{side:<9} " + (clip(text) or _("(nothing)")) for side, text in sides)
        rows.append((_("Step {number}").format(number=number), both))
    rows += [
        (_("Expected"), clip(evidence.expected)),
        (_("Got"), clip(evidence.got)),
        (_("Error"), error_text(evidence.error) if evidence.error else ""),
        (_("Why"), result.why),
        (_("Next"), result.next_step),
        (_("Write"), evidence.error.advice if evidence.error else ""),
    ]
    return [f"  {term:<9} {indent(text, ' ' * 12).lstrip()}" for term, text in rows if text]


def _heading(title: Markup, results: Sequence[CheckResult]) -> Markup:
    return tag("div", "split", tag("span", "", title), " ", tag("span", "pts", _points(results)))


def _explanation_html(result: CheckResult) -> Markup:
    evidence = _evidence(result)
    advice = evidence.error.advice if evidence.error else ""
    rows = [
        (_("Asked"), clip(evidence.asked)),
        (_("Steps"), _steps_html(evidence.steps) if evidence.steps else ""),
        (_("Expected"), clip(evidence.expected)),
        (_("Got"), clip(evidence.got)),
        (_("Error"), error_html(evidence.error) if evidence.error else ""),
        (_("Why"), prose(result.why)),
        (_("Next"), result.next_step and tag("strong", "", prose(result.next_step))),
        (_("Write"), advice and tag("pre", "", clip(advice))),
    ]
    return join(
        facts((term, value) for term, value in rows if value),
        foldable(_("See the whole run"), trace_html(evidence.trace)) if evidence.trace else None,
    )


def _steps_html(steps: Sequence[Step]) -> Markup:
    first = _first_difference(steps)
    nothing = tag("i", "dim", _("(nothing)"))
    rows = []
    for number, step in enumerate(steps, 1):
        flag = tag("div", "", tag("b", "", "▲ " + _("first difference")))
        cells = [
            tag("td", "", f"{number} {'✓' if step.matches else '✗'}"),
            tag("td", "", clip(step.expected) or nothing),
            tag("td", "", clip(step.got) or nothing, flag if number == first else None),
        ]
        rows.append(tag("tr", "first" if number == first else "", cells))
    return table(("#", _("Expected"), _("Got")), rows)
