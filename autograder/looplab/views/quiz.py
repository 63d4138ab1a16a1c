"""Self-check questions. Choosing an option unfolds its explanation, with or without a kernel."""

import random
import tomllib
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from textwrap import indent
from typing import Any

from markupsafe import Markup

from looplab.host import is_grading
from looplab.i18n import _
from looplab.syllabus import find_upwards
from looplab.text import decoded
from looplab.views.markup import foldable, join, prose, tag, view
from looplab.views.present import bundle_of, present


@dataclass(frozen=True)
class Option:
    text: str
    why: str
    right: bool = False


@dataclass(frozen=True)
class Question:
    ask: str
    options: list[Option]
    code: str = ""


def quiz(lesson: str) -> None:
    """Ask the questions in `quizzes/LESSON.toml`, beside the lesson."""
    if is_grading():
        return
    file = f"quizzes/{lesson}.toml"
    path = find_upwards(file, f"lessons/{file}")
    if path is None:
        message = _("{file} was not found. Keep this notebook in the folder that it came in.")
        raise FileNotFoundError(message.format(file=file))
    questions = load_quiz(path)
    present(bundle_of(_quiz_text(questions), quiz_html(questions)))


def load_quiz(path: Path) -> list[Question]:
    """The questions, each with its options shuffled in a way that is the same on every run."""
    try:
        entries = tomllib.loads(decoded(path.read_bytes()))["questions"]
        return [_question(entry, f"{path.stem}:{n}") for n, entry in enumerate(entries)]
    except (KeyError, TypeError, ValueError) as error:
        message = _("{file} is not a valid quiz: {problem}")
        raise ValueError(message.format(file=path.name, problem=repr(error))) from error


def _question(entry: dict[str, Any], seed: str) -> Question:
    options = sorted((Option(**option) for option in entry["options"]), key=lambda o: o.text)
    if sum(option.right for option in options) != 1:
        raise ValueError(_("Exactly one option of each question must have right = true."))
    random.Random(seed).shuffle(options)
    return Question(**{**entry, "options": options})


def quiz_html(questions: list[Question]) -> Markup:
    items = (
        tag(
            "li",
            "",
            tag("small", "", _title(number, questions)),
            tag("p", "", tag("strong", "", prose(question.ask))),
            tag("pre", "", question.code.strip("\n")) if question.code else None,
            map(_option_html, ascii_uppercase, question.options),
        )
        for number, question in enumerate(questions, 1)
    )
    return view("quiz", tag("ul", "", items))


def _option_html(letter: str, option: Option) -> Markup:
    verdict = "✓ " + _("Right.") if option.right else "✗ " + _("Not quite.")
    return foldable(
        join(tag("span", "", f"{letter}."), " ", prose(option.text)),
        tag("p", "", tag("b", "", verdict), " ", prose(option.why)),
        classes="good" if option.right else "bad",
    )


def _quiz_text(questions: list[Question]) -> str:
    """Text cannot fold, so the answers come after all the questions."""
    lines, answers = [], []
    for number, question in enumerate(questions, 1):
        lines.append(f"{number}. {question.ask}")
        lines += indent(question.code.strip("\n"), "       ").splitlines()
        for letter, option in zip(ascii_uppercase, question.options, strict=False):
            lines.append(f"   {letter}. {option.text}")
            answers.append(f"{number}{letter} {'✓' if option.right else '✗'} {option.why}")
        lines.append("")
    return "\n".join([*lines, _("Answers"), *answers])


def _title(number: int, questions: list[Question]) -> str:
    return _("Question {number} of {count}").format(number=number, count=len(questions))
