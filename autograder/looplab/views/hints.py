"""Hints that open one at a time. They are plain HTML, so they need no widget and no kernel."""

from collections import Counter
from collections.abc import Sequence

from markupsafe import Markup

from looplab.host import is_grading
from looplab.i18n import _
from looplab.views.markup import foldable, prose, tag, view
from looplab.views.present import bundle_of, present

# Text cannot fold, so there each request for the same hints reveals one more.
_times_asked: Counter[tuple[str, ...]] = Counter()


def show_hints(hints: Sequence[str]) -> None:
    if is_grading() or not hints:
        return
    _times_asked[tuple(hints)] += 1
    present(bundle_of(_hints_text(hints, _times_asked[tuple(hints)]), hints_html(hints)))


def hints_html(hints: Sequence[str]) -> Markup:
    inner = None
    for number, hint in reversed(list(enumerate(hints, 1))):
        inner = foldable(_title(number, hints), tag("p", "say", prose(hint)), inner)
    return view("hints", inner)


def _hints_text(hints: Sequence[str], revealed: int) -> str:
    lines = [f"{_title(number, hints)}: {hint}" for number, hint in enumerate(hints[:revealed], 1)]
    if revealed < len(hints):
        lines.append(_("Run this again for the next hint."))
    return "\n".join(lines)


def _title(number: int, hints: Sequence[str]) -> str:
    return _("Hint {number} of {count}").format(number=number, count=len(hints))
