"""From the site's link to lesson 1's first answer in Chromium, against installing with pip.

It needs Chromium, Node.js and the package index. The site is served on loopback, uncompressed.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import psutil

from loopgrader.building.init import init_course
from loopgrader.website.site import write_site


class Host(ThreadingHTTPServer):
    """A plain static server on loopback, which counts what it sends."""

    request_queue_size = 128

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=str(folder)))
        self.origin = f"http://127.0.0.1:{self.server_address[1]}"
        self.sent: list[tuple[int, str]] = []


class _Handler(SimpleHTTPRequestHandler):
    server: Host

    def copyfile(self, source: Any, outputfile: Any) -> None:
        data = source.read()
        self.server.sent.append((len(data), self.path))
        outputfile.write(data)

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the output for the figures."""


@contextmanager
def hosting(folder: Path) -> Iterator[Host]:
    with Host(folder) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()


def first_answer(page: Any, url: str) -> None:
    """As a student does: the start page, its link to lesson 1, and Run All Cells."""
    page.goto(url)
    page.get_by_role("link", name="the first lesson").click()
    lesson = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden)", has_text="create_agent(")
    lesson.get_by_text("Python (Pyodide)").wait_for()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text("Run All Cells", exact=True).click()
    asking = lesson.locator(".jp-CodeCell", has_text=".invoke(").first
    asking.locator(".jp-InputPrompt", has_text="*").wait_for(state="attached")
    asking.locator(".jp-InputPrompt", has_text="*").wait_for(state="detached")
    if lesson.locator("[data-mime-type$='stderr']").count():
        sys.exit("Lesson 1 failed in the browser.")


def _cpu_seconds() -> float:
    """Of all the processes that this one has started, ended or not."""
    own = os.times()
    living = (child.cpu_times() for child in psutil.Process().children(recursive=True))
    return float(own.children_user + own.children_system + sum(sum(one[:4]) for one in living))


@contextmanager
def _measured(label: str, host: Host | None = None) -> Iterator[list[float]]:
    figures, began, cpu = list[float](), time.perf_counter(), _cpu_seconds()
    yield figures
    figures += [time.perf_counter() - began, _cpu_seconds() - cpu]
    fetched = f"{sum(size for size, _path in host.sent) / 1e6:7.1f} MB" if host else ""
    print(f"{label:<26}{figures[0]:6.1f} s{figures[1]:7.1f} CPU s{fetched}", flush=True)


def visits(host: Host, url: str, profile: Path) -> list[float]:
    """The figures of the first."""
    from playwright.sync_api import sync_playwright

    program = shutil.which(os.environ.get("LOOPLAB_BROWSER", "chromium"))
    with sync_playwright() as playwright:
        found = []
        for label in ("the site, cold", "the site, cached"):
            browser = playwright.chromium.launch_persistent_context(
                profile, executable_path=program, viewport={"width": 1280, "height": 2000}
            )
            browser.set_default_timeout(300_000)
            host.sent.clear()
            with _measured(label, host) as figures:
                first_answer(browser.pages[0], url)
            found.append(figures)
            browser.close()
    return found[0]


def main() -> None:
    if not all(map(shutil.which, ("npm", os.environ.get("LOOPLAB_BROWSER", "chromium")))):
        print("Skipped: it needs npm, and Chromium on PATH or in LOOPLAB_BROWSER.")
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        course = init_course(folder / "course")[0]
        write_site(course, folder / "www/site", list(course.syllabus.assignments))
        with hosting(folder / "www") as host:
            cold = visits(host, f"{host.origin}/site/", folder / "profile")
        zipfile.ZipFile(folder / "www/site/handout.zip").extractall(folder / "handout")
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        install = ["-m", "pip", "install", "-q", "--no-cache-dir", "-r", "requirements.txt"]
        with _measured("pip installs the handout") as pip:
            python = str(folder / "venv/bin/python")
            subprocess.run(
                [python, *install], cwd=folder / "handout", check=True, capture_output=True
            )
    print(f"cold takes {cold[0] / pip[0]:.2f} of pip's time (target: at most 0.33, under 35 MB)")


if __name__ == "__main__":
    main()
