"""The start page's buttons, and the watch that keeps it current while its kernel lives."""

import io
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

from looplab.errors import UserError
from looplab.i18n import _
from looplab.views.markup import view
from looplab.views.model_panel import model_panel
from looplab.views.notices import notice_html
from looplab.views.present import bundle_of

if TYPE_CHECKING:
    from looplab.views.start import StartPage

GLANCE_SECONDS = 0.5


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
        upload = widgets.FileUpload(description=_("Update from a handout"), accept=".zip")
        # Links to other notebooks open inside JupyterLab from an Output, but not from an HTML.
        self._stage = widgets.Output()
        page.on_change = lambda: self._draw(page.html())
        page.on_change()
        check.on_click(lambda button: self._do(lambda: page.refresh(afresh=True)))
        packer.on_click(lambda button: self._do(page.pack))
        upload.observe(lambda change: self._do(lambda: self._update(upload)), "value")
        self.stop_watching()
        threading.Thread(target=self._watch, args=[self._replaced], daemon=True).start()
        buttons = widgets.HBox([check, packer, upload])
        return widgets.VBox([buttons, model_panel(page.workspace.root), self._stage])

    def _update(self, upload: Any) -> None:
        for file in upload.value:
            try:
                self._page.update(io.BytesIO(file["content"]), file["name"])
            except UserError as error:
                self._page.news = [("bad", f"✗ {error}")]
            self._page.refresh()

    def _watch(self, replaced: threading.Event) -> None:
        while not replaced.wait(GLANCE_SECONDS):
            if self._page.workspace.glance() != self._page.seen:
                self._do(self._page.refresh)

    def _do(self, action: Callable[[], None]) -> None:
        with self._busy:
            try:
                action()
            except Exception as error:  # Nobody would see it, and old figures would stay.
                message = _("This page could not be brought up to date: {reason}")
                self._draw(view("start", notice_html(("bad", message.format(reason=error)))))

    def _draw(self, html: str) -> None:
        data = bundle_of("", html)
        self._stage.outputs = ({"output_type": "display_data", "data": data, "metadata": {}},)
