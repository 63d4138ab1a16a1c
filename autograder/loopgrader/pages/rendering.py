"""Templates in which users' text stays text, and the data that both kinds of page need."""

import base64
import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from loopgrader.coursedir import Course
from loopgrader.gradebook.scores import StudentScore, load_scores
from looplab.errors import UserError
from looplab.i18n import _, current_edition, ngettext
from looplab.views.markup import prose, stylesheet
from looplab.views.verdicts import results_html
from looplab.workspace.folder import title_of

_TEMPLATES = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class Topic:
    """An exercise, with the lesson that prepares it."""

    title: str
    lesson: str
    lesson_file: str


def scores_to_show(course: Course, assignment: str) -> dict[str, StudentScore]:
    if scores := load_scores(course, assignment):
        return scores
    raise UserError(f"There are no students yet. Run `loopgrader import {assignment} ZIP` first.")


def topics_of(course: Course, assignment: str) -> dict[str, Topic]:
    return {
        exercise: Topic(
            title_of(course.release(assignment) / f"{exercise}.ipynb"),
            title_of(course.root / "lessons" / f"{lesson}.ipynb"),
            f"lessons/{lesson}.ipynb",
        )
        for exercise, lesson in course.assignment(assignment).exercises.items()
    }


def render(page: str, **values: object) -> bytes:
    template = _environment().get_template(f"{page}.html")
    html = template.render(**values, **_styles(page), edition=current_edition())
    return html.encode(errors="replace")  # A student's string may hold half a surrogate pair.


def markdown(text: str) -> Markup:
    """An instructor's comment. HTML in it stays text, and it loads no image."""
    return Markup(_markdown_parser().render(text))


@cache
def _markdown_parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False, "breaks": True}).disable("image")


def points(value: float) -> str:
    return f"{round(value, 2):g}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(_=_, ngettext=ngettext)
    environment.filters.update(
        prose=prose, markdown=markdown, points=points, results_html=results_html
    )
    return environment


@cache
def _styles(page: str) -> dict[str, str]:
    """The page's one stylesheet, with the digest by which its security policy allows no other."""
    views = str(stylesheet()).removeprefix("<style>").removesuffix("</style>")
    sheets = [(_TEMPLATES / f"{name}.css").read_text(encoding="utf-8") for name in ("base", page)]
    # Bars take their lengths from classes, since the policy forbids `style` attributes too.
    extra = views if page == "feedback" else "".join(f".p{n}{{--p:{n}%}}" for n in range(101))
    css = "".join([extra, *sheets])
    digest = base64.b64encode(hashlib.sha256(css.encode()).digest()).decode()
    return {"css": Markup(css), "css_digest": digest}
