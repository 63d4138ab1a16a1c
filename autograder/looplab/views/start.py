"""The start page: the course map with progress, the environment's health, and handing in."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import indent
from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from looplab.host import is_grading
from looplab.i18n import _, ngettext
from looplab.syllabus import Assignment
from looplab.views.markup import foldable, join, prose, table, tag, view
from looplab.views.present import bundle_of, present
from looplab.views.verdicts import results_html, results_text
from looplab.workspace.environment import faults_of
from looplab.workspace.folder import Workspace, title_of
from looplab.workspace.packing import Parcel, pack
from looplab.workspace.progress import Progress, saved_progress

Notice = tuple[str, str]
"""A tone and a sentence."""


def start() -> None:
    """Show the start page of the workspace that this notebook is in."""
    if not is_grading():
        page = StartPage(Workspace.open())
        present(bundle_of(page.text(), page.html()), page.widget)


class StartPage:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.faults = faults_of(workspace)
        self.progress = {
            exercise: saved_progress(workspace.notebook(exercise))
            for exercise in workspace.exercises
        }
        self.parcels: list[Parcel] = []
        self._source = _("Points are those of the visible checks, as you last ran and saved them.")

    def check(self) -> Iterator[None]:
        """Check every notebook afresh, pausing whenever the page has something new to show."""
        # Imported late: the page must open, and say what to mend, even when LangChain is broken.
        from looplab.workspace.afresh import check_afresh

        self._source = _("Checking your saved notebooks…")
        yield
        for exercise, progress in check_afresh(self._workspace):
            self.progress[exercise] = progress
            yield
        self._source = _("Checked afresh. Hidden checks add their points when your work is graded.")
        yield

    def pack(self) -> None:
        self.parcels = pack(self._workspace)

    def text(self) -> str:
        lines = [sentence for _tone, sentence in self._environment()]
        for unit in self._workspace.units:
            lines += ["", unit.title]
            for lesson, exercises in _rows(unit):
                lines.append(f"  {title_of(self._workspace.lesson(lesson))}")
                lines += [indent(self._exercise_text(exercise), "    ") for exercise in exercises]
        return "\n".join([*lines, "", self._source])

    def parcels_text(self) -> str:
        return "\n".join(line for parcel in self.parcels for _tone, line in self._packed(parcel))

    def html(self) -> Markup:
        return view(
            "start",
            map(self._parcel_html, self.parcels),
            map(_notice_html, self._environment()),
            tag("p", "dim", self._source, role="status"),
            map(self._unit_html, self._workspace.units),
        )

    def widget(self) -> Any:
        import ipywidgets as widgets

        check = widgets.Button(description=_("Check my saved notebooks"), button_style="primary")
        packer = widgets.Button(description=_("Pack my work"))
        # Links to other notebooks open inside JupyterLab from an Output, but not from an HTML.
        stage = widgets.Output()

        def draw() -> None:
            data = bundle_of("", self.html())
            stage.outputs = ({"output_type": "display_data", "data": data, "metadata": {}},)

        def on_check(button: Any) -> None:
            self.parcels = []
            for _news in self.check():
                draw()

        def on_pack(button: Any) -> None:
            self.pack()
            draw()

        draw()
        check.on_click(on_check)
        packer.on_click(on_pack)
        return widgets.VBox([widgets.HBox([check, packer]), stage])

    def _environment(self) -> list[Notice]:
        notices = [("bad", f"✗ {fault.what} {fault.mend}") for fault in self.faults]
        notices = notices or [("good", "✓ " + _("Your environment is ready."))]
        if not self._workspace.units:
            sentence = _("This is not a student's workspace. `make lab` lays one and opens it.")
            notices.append(("calm", sentence))
        return notices

    def _packed(self, parcel: Parcel) -> list[Notice]:
        count, file = len(parcel.notebooks), self._workspace.relative(parcel.path)
        wording = ngettext(
            "`{file}` holds {count} notebook, as last saved. Upload this file.",
            "`{file}` holds {count} notebooks, as last saved. Upload this file.",
            count,
        )
        news = "✓ " + wording.format(file=file, count=count)
        if parcel.companions:
            also = _("It also holds these files, which your code uses: {files}.")
            news += " " + also.format(files=", ".join(parcel.companions))
        done = [("good", news)] if count else []
        return [*done, *(("bad", f"✗ {warning}") for warning in parcel.warnings)]

    def _parcel_html(self, parcel: Parcel) -> Markup:
        link = tag("a", "", _("Download"), href=self._href(parcel.path), download=parcel.path.name)
        return join(
            _notice_html(notice, link if notice[0] == "good" else None)
            for notice in self._packed(parcel)
        )

    def _exercise_text(self, exercise: str) -> str:
        progress = self.progress[exercise]
        line = f"{title_of(self._workspace.notebook(exercise)):<58} {_standing(progress)[1]}"
        return (
            f"{line}\n{indent(results_text(progress.results), '  ')}"
            if _to_mend(progress)
            else line
        )

    def _unit_html(self, unit: Assignment) -> Markup:
        rows = []
        for lesson, exercises in _rows(unit):
            first = tag("td", "", self._link(self._workspace.lesson(lesson)))
            if not exercises:
                rows.append(tag("tr", "", first, tag("td", colspan=2)))
            for position, exercise in enumerate(exercises):
                rows.append(self._exercise_html(tag("td") if position else first, exercise))
        titles = (_("Lesson"), _("Exercise"), _("Progress"))
        return tag("h3", "", prose(unit.title)) + table(titles, rows)

    def _exercise_html(self, lesson_cell: Markup, exercise: str) -> Markup:
        progress = self.progress[exercise]
        tone, standing = _standing(progress)
        link = tag("td", "", self._link(self._workspace.notebook(exercise)))
        row = tag("tr", "", lesson_cell, link, tag("td", tone, tag("b", "", standing)))
        if not _to_mend(progress):
            return row
        details = foldable(_("What is left to do"), results_html(progress.results))
        return row + tag("tr", "more", tag("td", "", details, colspan=3))

    def _link(self, notebook: Path) -> Markup:
        return tag("a", "", prose(title_of(notebook)), href=self._href(notebook))

    def _href(self, path: Path) -> str:
        up = "../" * len(Path.cwd().relative_to(self._workspace.root).parts)
        return quote(up + self._workspace.relative(path))


def _rows(unit: Assignment) -> list[tuple[str, list[str]]]:
    """Each lesson, with the exercises that it prepares."""
    return [
        (lesson, [exercise for exercise, after in unit.exercises.items() if after == lesson])
        for lesson in dict.fromkeys([*unit.lessons, *unit.exercises.values()])
    ]


def _standing(progress: Progress) -> Notice:
    points = f"{progress.score:g}\u00a0/\u00a0{progress.points:g}"
    if progress.problem:
        return "bad", f"✗ {progress.problem}"
    if progress.done:
        return "good", "✓ " + _("Done") + f" · {points}"
    if progress.started:
        return "wait", "◐ " + _("In progress") + f" · {points}"
    return "calm", "○ " + _("Not started")


def _to_mend(progress: Progress) -> bool:
    return bool(progress.results) and progress.started and not progress.done


def _notice_html(notice: Notice, link: Markup | None = None) -> Markup:
    return tag("div", f"news {notice[0]}", prose(notice[1]), " ", link)
