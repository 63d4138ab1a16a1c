"""The start page in a browser: it says where the work lives, and waits without threads."""

import asyncio
import base64
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

from looplab.browser import kernel
from looplab.browser.local_only import local_share
from looplab.i18n import _
from looplab.running.faults import TOO_SLOW
from looplab.views.notices import Notice
from looplab.views.start import StartPage, show_start
from looplab.views.start_controls import StartControls, nothing
from looplab.workspace.folder import Workspace
from looplab.workspace.progress import Progress


def start() -> None:
    """Show the start page of the workspace that this notebook is in."""
    if kernel.page is None:  # A saved notebook is being checked.
        return
    page = _Page(Workspace.open())
    page.news = kernel.take_news()
    page.look()
    show_start(page, _Controls(page).widget)


class _Page(StartPage):
    may_be_open = False
    is_storage_kept = False

    def remark_on(self, notebook: Path) -> str:
        remarks = {"all": _("Needs a local install"), "some": _("Some cells need a local install")}
        return remarks.get(local_share(notebook), "")

    def standing_notices(self) -> list[Notice]:
        where = _("Your work is saved in this browser only, and is lost if its data is cleared.")
        risk = _("The browser may also clear it by itself, as a private window does.")
        advice = _("Press Download all my work whenever you stop.")
        handout = _("For a local install, the handout is at `{address}`.")
        return [
            ("calm", f"{where} {advice}")
            if self.is_storage_kept
            else ("wait", f"{where} {risk} {advice}"),
            ("calm", handout.format(address=kernel.page.handout)),
        ]


class _Controls(StartControls):
    _page: _Page

    def __init__(self, page: _Page) -> None:
        super().__init__(page)
        self._turn, self._tasks = asyncio.Lock(), set[asyncio.Task[None]]()

    def _own_widgets(self) -> tuple[list[Any], list[Any]]:
        """The site brings its own updates, and reaches no real model."""
        return [], []

    def _watch(self) -> None:
        kernel.page.onReturn(self._act)
        self._act()

    def _download(self) -> None:
        """It does not wait its turn, so work can be saved while a check hangs."""
        self._spawn(self._download_now())

    def _act(
        self,
        first: Callable[[], None] = nothing,
        afresh: bool = False,
        then: Callable[[], None] = nothing,
    ) -> None:
        self._spawn(self._act_in_turn(first, afresh, then))

    def _spawn(self, work: Any) -> None:
        async def reported() -> None:
            with self._reporting():
                await work

        self._tasks.add(task := asyncio.ensure_future(reported()))
        task.add_done_callback(self._tasks.discard)

    async def _download_now(self) -> None:
        await kernel.page.saveAll()
        self._page.gather()
        assert self._page.gathered
        kernel.page.download(self._page.gathered.name, self._page.gathered.read_bytes())
        # It is not stored too, which a browser that is short of room would refuse.
        self._page.gathered.unlink()
        self._page.gathered = None

    async def _act_in_turn(
        self, first: Callable[[], None], afresh: bool, then: Callable[[], None]
    ) -> None:
        page = self._page
        async with self._turn:
            page.is_storage_kept = await kernel.page.isStorageKept()
            await kernel.page.saveAll()
            first()
            await kernel.page.sync()
            for exercise in page.look(afresh):
                page.progress[exercise] = await self._judge(exercise)
                page.on_change()
            redraw, page.on_change = page.on_change, nothing
            try:  # A link to a zip works only if the zip is stored before it is drawn.
                then()
                await kernel.page.sync()
            finally:
                page.on_change = redraw
            redraw()

    async def _judge(self, exercise: str) -> Progress:
        if local_share(self._page.workspace.notebook(exercise)) == "all":
            return Progress(problem=_("Needs a local install"))
        if verdict := await kernel.page.check(exercise):
            progress: Progress = pickle.loads(base64.b64decode(verdict))
            return progress
        return Progress(started=True, problem=f"{_(TOO_SLOW.why)} {_(TOO_SLOW.next_step)}")
