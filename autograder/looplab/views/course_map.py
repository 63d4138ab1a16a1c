"""Each unit's lessons and exercises, with progress, and what each packed zip holds."""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from textwrap import indent
from urllib.parse import quote

from markupsafe import Markup

from looplab.i18n import _, ngettext
from looplab.syllabus import Assignment
from looplab.views.markup import foldable, join, prose, table, tag
from looplab.views.notices import Notice, notice_html, notices_html, notices_text
from looplab.views.verdicts import results_html, results_text
from looplab.workspace.folder import Workspace, title_of
from looplab.workspace.packing import Parcel
from looplab.workspace.progress import Progress


class CourseMap:
    def __init__(
        self,
        workspace: Workspace,
        progress: Mapping[str, Progress],
        here: Path,
        remark_on: Callable[[Path], str],
    ) -> None:
        """An exercise that `progress` lacks is being checked. Links start from `here`."""
        self._workspace, self._progress, self._remark_on = workspace, progress, remark_on
        self._up = "../" * len(here.relative_to(workspace.root).parts)

    def text(self) -> str:
        lines = []
        for unit in self._workspace.units:
            lines += ["", f"{unit_name(unit)}: {unit.title}"]
            for lesson, exercises in _rows(unit):
                lines.append(f"  {title_of(self._workspace.lesson(lesson))}")
                lines += [indent(self._exercise_text(exercise), "    ") for exercise in exercises]
        return "\n".join(lines)

    def html(self) -> Markup:
        return join(map(self._unit_html, self._workspace.units))

    def parcel_text(self, parcel: Parcel) -> str:
        held = [("", f"  {name:<32} {standing}") for name, standing in _held(parcel)]
        return notices_text([*self._packed(parcel), *held, *_warnings(parcel)])

    def parcel_html(self, parcel: Parcel) -> Markup:
        link = self.download_link(parcel.path)
        held = (tag("li", "", tag("code", "", name), " ", says) for name, says in _held(parcel))
        more = (link, tag("ul", "", held)) if parcel.exercises else ()
        packed = (notice_html(notice, *more) for notice in self._packed(parcel))
        return join(packed, notices_html(_warnings(parcel)))

    def download_link(self, path: Path) -> Markup:
        return tag("a", "", _("Download"), href=self._href(path), download=path.name)

    def _packed(self, parcel: Parcel) -> Iterator[Notice]:
        if parcel.is_untouched:
            wording = _("{unit} has no saved answer yet, so it was not packed.")
            yield "calm", "○ " + wording.format(unit=unit_name(parcel.unit))
        if not (held := parcel.exercises.values()):
            return
        news = ngettext(
            "`{file}` holds {count} notebook, as last saved.",
            "`{file}` holds {count} notebooks, as last saved.",
            len(held),
        ).format(file=self._workspace.relative(parcel.path), count=len(held))
        if not any(one.problem for one in held):
            points = _points(sum(one.score for one in held), sum(one.points for one in held))
            news += " " + _("It scores {points} on the visible checks.").format(points=points)
        if parcel.companions:
            also = _("It also holds these files, which your code uses: {files}.")
            news += " " + also.format(files=", ".join(parcel.companions))
        if all(one.done for one in held) and len(held) == len(parcel.unit.exercises):
            yield "good", f"✓ {news} " + _("Upload this file.")
        else:
            yield "wait", f"◐ {news} " + _("Upload this file, or finish the rest and pack again.")

    def _exercise_text(self, exercise: str) -> str:
        progress = self._progress.get(exercise)
        line = f"{title_of(self._workspace.notebook(exercise)):<58} {_standing(progress)[1]}"
        if progress and _to_mend(progress):
            return f"{line}\n{indent(results_text(progress.results), '  ')}"
        return line

    def _unit_html(self, unit: Assignment) -> Markup:
        rows = []
        for lesson, exercises in _rows(unit):
            first = tag("td", "", self._link(self._workspace.lesson(lesson)))
            if not exercises:
                rows.append(tag("tr", "", first, tag("td", colspan=2)))
            for position, exercise in enumerate(exercises):
                rows.append(self._exercise_html(tag("td") if position else first, exercise))
        titles = (_("Lesson"), _("Exercise"), _("Progress"))
        return tag("h3", "", prose(f"{unit_name(unit)}: {unit.title}")) + table(titles, rows)

    def _exercise_html(self, lesson_cell: Markup, exercise: str) -> Markup:
        progress = self._progress.get(exercise)
        tone, standing = _standing(progress)
        link = tag("td", "", self._link(self._workspace.notebook(exercise)))
        row = tag("tr", "", lesson_cell, link, tag("td", tone, tag("b", "", prose(standing))))
        if not (progress and _to_mend(progress)):
            return row
        details = foldable(_("What is left to do"), results_html(progress.results))
        return row + tag("tr", "more", tag("td", "", details, colspan=3))

    def _link(self, notebook: Path) -> Markup:
        link = tag("a", "", prose(title_of(notebook)), href=self._href(notebook))
        remark = self._remark_on(notebook)
        return join(link, " ", tag("span", "dim", f"({remark})")) if remark else link

    def _href(self, path: Path) -> str:
        return quote(self._up + self._workspace.relative(path))


def unit_name(unit: Assignment) -> str:
    number = re.fullmatch(r"unit(\d+)", unit.id)
    return _("Unit {number}").format(number=number[1]) if number else unit.id


def _rows(unit: Assignment) -> list[tuple[str, list[str]]]:
    """Each lesson, with the exercises that it prepares."""
    return [
        (lesson, [exercise for exercise, after in unit.exercises.items() if after == lesson])
        for lesson in dict.fromkeys([*unit.lessons, *unit.exercises.values()])
    ]


def _held(parcel: Parcel) -> list[tuple[str, str]]:
    return [(f"{name}.ipynb", _standing(one)[1]) for name, one in parcel.exercises.items()]


def _warnings(parcel: Parcel) -> list[Notice]:
    return [("bad", f"✗ {warning}") for warning in parcel.warnings]


def _points(score: float, points: float) -> str:
    return f"{score:g}\u00a0/\u00a0{points:g}"


def _standing(progress: Progress | None) -> Notice:
    if progress is None:
        return "calm", _("Checking…")
    points = _points(progress.score, progress.points)
    if progress.problem:
        return "bad", f"✗ {progress.problem}"
    if progress.done:
        return "good", "✓ " + _("Done") + f" · {points}"
    if progress.started:
        return "wait", "◐ " + _("In progress") + f" · {points}"
    return "calm", "○ " + _("Not started")


def _to_mend(progress: Progress) -> bool:
    return bool(progress.results) and progress.started and not progress.done
