"""The start page's buttons, and the watch that keeps it current while its kernel lives."""

import io
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING, Any, ClassVar

from looplab.errors import UserError
from looplab.i18n import _
from looplab.views.markup import view
from looplab.views.model_panel import model_panel
from looplab.views.notices import notice_html
from looplab.views.present import bundle_of

if TYPE_CHECKING:
    from looplab.views.start import StartPage

GLANCE_SECONDS = 0.5


def nothing() -> None:
    """A step that is left out."""


class StartControls:
    _replaced: ClassVar[threading.Event] = threading.Event()
    """Ends the watch of a page when its cell is run again."""

    def __init__(self, page: "StartPage") -> None:
        self._page = page
        self._busy = threading.Lock()

    @classmethod
    def stop_watching(cls) -> None:
        cls._replaced.set()
        cls._replaced = threading.Event()

    def widget(self) -> Any:
        import ipywidgets as widgets

        page = self._page
        check = widgets.Button(description=_("Check my saved notebooks"), button_style="primary")
        packer = widgets.Button(description=_("Pack my work"))
        download = widgets.Button(description=_("Download all my work"))
        # Links to other notebooks open inside JupyterLab from an Output, but not from an HTML.
        self._stage = widgets.Output()
        page.on_change = lambda: self._draw(page.html())
        page.on_change()
        check.on_click(lambda button: self._act(afresh=True))
        packer.on_click(lambda button: self._act(then=page.pack_as_judged))
        download.on_click(lambda button: self._download())
        restore = self._upload(_("Restore my work"), page.restore)
        buttons, panels = self._own_widgets()
        row = widgets.HBox([check, packer, download, restore, *buttons])
        row.layout.flex_flow = "row wrap"
        self._watch()
        return widgets.VBox([row, *panels, self._stage])

    def _own_widgets(self) -> tuple[list[Any], list[Any]]:
        """More buttons, and the panels under them."""
        update = self._upload(_("Update from a handout"), self._page.update)
        return [update], [model_panel(self._page.workspace.root)]

    def _upload(self, label: str, take: Callable[[IO[bytes], str], None]) -> Any:
        import ipywidgets as widgets

        def take_in(files: Any) -> None:
            for file in files:
                try:
                    take(io.BytesIO(file["content"]), file["name"])
                except UserError as error:
                    self._page.news = [("bad", f"✗ {error}")]

        upload = widgets.FileUpload(description=label, accept=".zip")
        upload.observe(lambda change: self._act(lambda: take_in(change["new"])), "value")
        return upload

    def _watch(self) -> None:
        def watch(replaced: threading.Event) -> None:
            while not replaced.wait(GLANCE_SECONDS):
                if self._page.workspace.glance() != self._page.seen:
                    self._act()

        self.stop_watching()
        threading.Thread(target=watch, args=[self._replaced], daemon=True).start()

    def _download(self) -> None:
        def gather() -> None:
            self._page.gather()
            self._page.on_change()

        self._act(then=gather)

    def _act(
        self,
        first: Callable[[], None] = nothing,
        afresh: bool = False,
        then: Callable[[], None] = nothing,
    ) -> None:
        """Between the two steps, the page is refreshed."""
        with self._busy, self._reporting():
            first()
            self._page.refresh(afresh)
            then()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Nobody would see it, and old figures would stay.
            message = _("This page could not be brought up to date: {reason}")
            self._draw(view("start", notice_html(("bad", message.format(reason=error)))))

    def _draw(self, html: str) -> None:
        data = bundle_of("", html)
        self._stage.outputs = ({"output_type": "display_data", "data": data, "metadata": {}},)
