"""HTML in which anything that is not already markup stays text, and the styles that it needs."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from markupsafe import Markup, escape

from looplab.i18n import _

LONGEST_TEXT = 4000

Child = str | Iterable[str] | None

_INLINE_CODE = re.compile(r"`([^`\n]+)`")
_SECTION = re.compile(r"/\* section: ([\w-]+) \*/")


def tag(name: str, classes: str = "", /, *children: Child, **attributes: object) -> Markup:
    """An element. Children that are None are left out; `aria_label` is written `aria-label`."""
    opening = f'{name} class="{escape(classes)}"' if classes else name
    for key, value in attributes.items():
        opening += f' {key.replace("_", "-")}="{escape(value)}"'
    return Markup(f"<{opening}>{join(*children)}</{name}>")


def join(*children: Child) -> Markup:
    pieces: list[str] = []
    for child in children:
        if isinstance(child, str):
            pieces.append(escape(child))
        elif child is not None:
            pieces.extend(map(escape, child))
    return Markup("".join(pieces))


def prose(text: str) -> Markup:
    """Text in which `backticks` mark code."""
    pieces = _INLINE_CODE.split(text)
    return join(tag("code", "", piece) if n % 2 else piece for n, piece in enumerate(pieces))


def foldable(summary: Child, *children: Child, classes: str = "") -> Markup:
    return tag("details", classes, tag("summary", "", summary), *children)


def facts(rows: Iterable[tuple[str, Child]]) -> Markup:
    return tag("dl", "", (tag("dt", "", term) + tag("dd", "", value) for term, value in rows))


def table(titles: Iterable[str], rows: Iterable[Markup]) -> Markup:
    return tag("table", "", tag("tr", "", (tag("th", "", title) for title in titles)), rows)


def view(kind: str, *children: Child) -> Markup:
    # Without the two "ignore" classes MathJax would typeset whatever lies between two prices.
    return tag("div", f"ll ll-{kind} mathjax_ignore tex2jax_ignore", *children)


def clip(text: str, longest: int = LONGEST_TEXT) -> str:
    if len(text) <= longest:
        return text
    return _("{text}… ({count} characters in all)").format(text=text[:longest], count=len(text))


def stylesheet() -> Markup:
    """A `<style>` element for every view, for the head of a page that holds several."""
    return _style(_sections().values())


def styled(html: str) -> str:
    """A view with just the parts of the stylesheet that it uses, to stand as a cell's output."""
    kinds = set(re.findall(r'<(?:div class="ll )?(ll-\w+|table)', html))
    used = (css for name, css in _sections().items() if name in kinds)
    return str(_style([_sections()["base"], *used])) + str(html)


def _style(sections: Iterable[str]) -> Markup:
    return tag("style", "", Markup("".join(sections)))


@cache
def _sections() -> dict[str, str]:
    source = Path(__file__).with_name("views.css").read_text(encoding="utf-8")
    parts = _SECTION.split(source)[1:]
    return dict(zip(parts[::2], map(_compact, parts[1::2]), strict=True))


def _compact(css: str) -> str:
    css = re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL)
    return re.sub(r" ?([{};,>]) ?|(:) ", r"\1\2", " ".join(css.split())).replace(";}", "}")
