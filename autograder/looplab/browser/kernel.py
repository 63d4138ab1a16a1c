"""What happens around each cell in JupyterLite's kernel."""

import json
import os
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from looplab.browser.local_only import TAG
from looplab.disk import write_whole
from looplab.i18n import _, use_edition
from looplab.syllabus import load_syllabus
from looplab.views.markup import view
from looplab.views.notices import Notice, laid_notices, notice_html
from looplab.views.present import bundle_of, present
from looplab.workspace.folder import ORIGINALS, STATE
from looplab.workspace.laying import lay_out
from looplab.workspace.unrun import follow_kernel

ROOT = Path("/drive")
_RELEASE = ROOT / STATE / "site.txt"
_NEWS = ROOT / STATE / "news.json"

page: Any = None
"""The functions of scripts/kernel.js, which reach the page and the browser's storage."""


def catch_up(release: str) -> None:
    """Bring the student's saved files into line with this release of the site."""
    use_edition(load_syllabus(ROOT / ORIGINALS).edition)
    if not _RELEASE.is_file() or _RELEASE.read_text(encoding="utf-8") != release:
        if news := list(laid_notices(lay_out(ROOT), may_be_open=False)):
            write_whole(_NEWS, json.dumps([*take_news(), *news]).encode())
        write_whole(_RELEASE, release.encode())


def take_news() -> list[Notice]:
    """What `catch_up` has done since the start page last told of it."""
    news = json.loads(_NEWS.read_bytes()) if _NEWS.is_file() else []
    _NEWS.unlink(missing_ok=True)
    return [(tone, sentence) for tone, sentence in news]


def prepare() -> None:
    """When the site is built. The saved memory can hold nothing of JavaScript's."""

    async def load_nothing(code: str) -> None:
        """Every package is there already."""

    _replace_pip()
    main = sys.modules["__main__"]
    sys.modules["pyodide_js"] = SimpleNamespace(loadPackagesFromImports=load_nothing)  # type: ignore[assignment]
    kernel = import_module("pyodide_kernel").kernel_instance
    # The shell has taken these, which starting Pyodide needs once more.
    sys.modules["__main__"] = main
    del sys.modules["pyodide_js"]
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    kernel.interpreter.Completer.use_jedi = False
    kernel.run = _Cells(kernel).run


def begin(functions: Any) -> None:
    global page
    page, lite = functions, import_module("pyodide_kernel")
    sys.modules["__main__"] = lite.ipython_shell.user_module
    sys.stdout, sys.stderr = lite.stdout_stream, lite.stderr_stream
    follow_kernel()


class _Cells:
    def __init__(self, kernel: Any) -> None:
        self._kernel, self._is_first = kernel, True
        self._run: Callable[[str], Awaitable[Any]] = kernel.run

    async def run(self, code: str) -> Any:
        session = self._kernel.get_parent()["header"]["session"]
        cell = await page.beforeCell(session, code)
        await _keep_files()
        if self._is_first:
            self._is_first = False
            with suppress(OSError):
                os.chdir(ROOT / cell.folder)
        if TAG in cell.tags:
            _say("calm", _("This cell needs a local install, so it was not run in your browser."))
            code = ""
        try:
            return await self._run(code)
        finally:
            page.afterCell()
            await _keep_files()


async def _keep_files() -> None:
    try:
        await page.sync()
    except Exception as error:
        message = _("Your browser did not store the files that were written: {reason}")
        _say("bad", "✗ " + message.format(reason=error))


def _say(tone: str, sentence: str) -> None:
    present(bundle_of(sentence, view("start", notice_html((tone, sentence)))))


def _replace_pip() -> None:
    """JupyterLite's installer would ask another host."""

    async def refuse(arguments: list[str]) -> str:
        sentence = _("This site holds the course's packages. Any other needs a local install.")
        return f"print({sentence!r})\n"

    parts = {"piplite": SimpleNamespace(), "cli": SimpleNamespace(get_transformed_code=refuse)}
    package = sys.modules["piplite"] = ModuleType("piplite")
    vars(package).update(parts)
    sys.modules.update({f"piplite.{name}": getattr(package, name) for name in parts})
