"""The start page: the course map with progress, the environment's health, and handing in."""

from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from markupsafe import Markup

from looplab.errors import UserError
from looplab.host import is_grading
from looplab.i18n import _
from looplab.views.course_map import CourseMap
from looplab.views.markup import tag, view
from looplab.views.notices import (
    Notice,
    laid_notices,
    notice_html,
    notices_html,
    notices_text,
    restored_notices,
)
from looplab.views.present import bundle_of, present
from looplab.workspace.carrying import gather, restore
from looplab.workspace.environment import Defect, faults_of
from looplab.workspace.folder import Workspace
from looplab.workspace.laying import lay_out
from looplab.workspace.packing import Parcel, is_outdated, pack, zip_of
from looplab.workspace.progress import Progress, known_progress
from looplab.workspace.updating import update


def start() -> None:
    """Show the start page of the workspace that this notebook is in."""
    if is_grading():
        return
    from looplab.views.start_controls import StartControls

    page = StartPage(Workspace.open())
    page.lay_out()
    page.refresh()
    show_start(page, StartControls(page).widget)


def show_start(page: "StartPage", widget: Callable[[], Any]) -> None:
    without_kernel = _(
        "This is an old picture of your progress. Click the cell above and press Shift+Enter "
        "to bring it up to date and get the buttons."
    )
    present(bundle_of(page.text(), page.html()), widget, without_kernel)


class StartPage:
    may_be_open = True
    """Whether a notebook that is open stays as it was when its file is replaced."""

    def __init__(self, workspace: Workspace, here: Path | None = None) -> None:
        """Links start from `here`, which is the working folder unless it is given."""
        self.workspace = workspace
        self.faults: list[Defect] = []
        self.progress: dict[str, Progress] = {}
        self.parcels: list[Parcel] = []
        self.news: list[Notice] = []
        self.gathered: Path | None = None
        """The zip of all the student's work, while it is current."""
        self.on_change: Callable[[], None] = lambda: None
        self.seen: object = None
        """The workspace at a glance, when the page was last refreshed."""
        self._outdated: list[Path] = []
        self._was_checked_afresh = False
        self._here = here or Path.cwd()

    def lay_out(self, restore: bool = False) -> None:
        """A handout may have been unzipped here since the last time."""
        try:
            self.news = list(laid_notices(lay_out(self.workspace.root, restore)))
        except UserError as error:
            self.news = [("bad", f"✗ {error}")]
        self.workspace = Workspace.at(self.workspace.root)

    def update(self, handout: Path | IO[bytes], shown: str) -> None:
        laid = update(self.workspace.root, handout, shown)
        self.news = list(laid_notices(laid)) or [("good", _("Your workspace was up to date."))]
        self.workspace = Workspace.at(self.workspace.root)

    def gather(self) -> None:
        self.gathered = gather(self.workspace.root)

    def restore(self, archive: Path | IO[bytes], shown: str) -> None:
        restored = restore(self.workspace.root, archive, shown)
        self.news = list(restored_notices(restored, self.may_be_open))

    def refresh(self, afresh: bool = False) -> None:
        """Judge the code that has changed since it was last judged, or with `afresh` all of it."""
        if waiting := self.look(afresh):
            # Imported late: a page with nothing to judge opens sooner.
            from looplab.workspace.afresh import check_afresh

            for exercise, progress in check_afresh(self.workspace, only=waiting):
                self.progress[exercise] = progress
                self.on_change()

    def look(self, afresh: bool = False) -> list[str]:
        """All that needs no running. It gives the exercises that are left to judge."""
        workspace, before = self.workspace, self.seen
        self.seen = workspace.glance()
        self.gathered = self.gathered if self.seen == before else None
        self.faults = faults_of(workspace)
        outdated = (unit for unit in workspace.units if is_outdated(workspace, unit))
        self._outdated = [zip_of(workspace, unit) for unit in outdated]
        self.parcels = [p for p in self.parcels if p.exercises and p.path not in self._outdated]
        known = {e: None if afresh else known_progress(workspace, e) for e in workspace.exercises}
        self.progress = {exercise: progress for exercise, progress in known.items() if progress}
        self._was_checked_afresh = afresh
        self.on_change()
        return [exercise for exercise in known if exercise not in self.progress]

    def pack(self) -> None:
        self.refresh()
        self.pack_as_judged()

    def pack_as_judged(self) -> None:
        self.parcels = pack(self.workspace, self.progress)
        written = [parcel.path for parcel in self.parcels if parcel.exercises]
        self._outdated = [path for path in self._outdated if path not in written]
        self.on_change()

    def text(self) -> str:
        return "\n".join([notices_text(self._notices()), self._map().text(), "", self._status()])

    def parcels_text(self) -> str:
        return "\n".join(map(self._map().parcel_text, self.parcels))

    def html(self) -> Markup:
        return view(
            "start",
            self._gathered_html(),
            map(self._map().parcel_html, self.parcels),
            notices_html(self._notices()),
            tag("p", "dim", self._status(), role="status"),
            self._map().html(),
        )

    def remark_on(self, notebook: Path) -> str:
        """What the map says beside its title."""
        return ""

    def standing_notices(self) -> list[Notice]:
        return []

    def _gathered_html(self) -> Markup | None:
        if not self.gathered:
            return None
        sentence = _("`{file}` holds all your work, as last saved.").format(file=self.gathered.name)
        return notice_html(("good", f"✓ {sentence}"), self._map().download_link(self.gathered))

    def _map(self) -> CourseMap:
        return CourseMap(self.workspace, self.progress, self._here, self.remark_on)

    def _status(self) -> str:
        if len(self.progress) < len(self.workspace.exercises):
            return _("Checking your saved notebooks…")
        if self._was_checked_afresh:
            return _("Checked afresh. Hidden checks add their points when your work is graded.")
        return _("Points are those of the visible checks, on the code that you last saved.")

    def _notices(self) -> list[Notice]:
        notices = fault_notices(self.faults) or [("good", "✓ " + _("Your environment is ready."))]
        if not self.workspace.units:
            sentence = _("This is not a student's workspace. `make lab` lays one and opens it.")
            notices.append(("calm", sentence))
        stale = _("`{file}` does not hold what you last saved. Pack again before you upload it.")
        notices += [("wait", stale.format(file=self.workspace.relative(p))) for p in self._outdated]
        return [*self.news, *notices, *self.standing_notices()]


def fault_notices(faults: list[Defect]) -> list[Notice]:
    return [("bad", f"✗ {fault.what} {fault.mend}") for fault in faults]
