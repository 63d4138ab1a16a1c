"""The course's website, as a student works it."""

import re
import shutil
from contextlib import contextmanager

import pytest
from support.browser import browser_page, find_browser
from support.lab import Lab, expect
from support.term import succeed

from benchmarks.browser import hosting

PATH = "some/class"
# Cells that are scrolled out of sight stay in the page.
TRACKER = '"@jupyterlab/notebook-extension:tracker": {'
STORE = """async ([path, content]) => void await jupyterapp.serviceManager.contents.save(
    path, {type: "notebook", format: "json", content})"""
STORED = """async (path) =>
    (await jupyterapp.serviceManager.contents.get(path, {content: true})).content"""
RUN_ALL = """async (path) => {
    const panel = await jupyterapp.commands.execute("docmanager:open", {path});
    await panel.context.ready;
    await panel.sessionContext.ready;
    jupyterapp.shell.activateById(panel.id);
    while (jupyterapp.shell.currentWidget !== panel) await new Promise((go) => setTimeout(go, 50));
    await jupyterapp.commands.execute("notebook:run-all-cells");
    const cells = JSON.stringify(panel.context.model.toJSON().cells);
    await panel.context.save();
    await panel.sessionContext.shutdown();
    panel.dispose();
    return cells;
}"""


def build(course, www, *options):
    find_browser()
    shutil.which("npm") or pytest.skip("No npm on PATH. Install Node.js.")
    succeed(course, "site", www / PATH, *options)
    config = www / PATH / "jupyter-lite.json"
    text = config.read_text(encoding="utf-8").replace(TRACKER, f'{TRACKER}"windowingMode": "none",')
    text = text.replace('"appName"', '"exposeAppInBrowser": true, "appName"')
    config.write_text(text, encoding="utf-8")


@contextmanager
def visiting(www):
    """It fails if the page asks anything of another host, or if a script fails."""
    with hosting(www) as host, browser_page() as page:
        requests, errors = [], []
        page.context.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error.stack))
        yield Site(page, f"{host.origin}/{PATH}/")
    assert [url for url in requests if re.match("http", url) and host.origin not in url] == []
    # JupyterLab's own throttler can fire once more after its tab is closed.
    assert not (failed := [stack for stack in errors if "at Throttler.invoke" not in stack]), failed


class Site(Lab):
    def __init__(self, page, url):
        super().__init__(page)
        self.url = url

    def arrive(self):
        self.page.goto(self.url)
        return self.start_page()

    def start_page(self):
        self.show_tab("start.ipynb")
        expect(self.notebook.locator(".ll-live table").first).to_be_visible()
        return self.notebook.locator(".ll-live")

    def follow(self, name):
        self.start_page().locator(f"a[title*='{name}'], a[href*='{name}']").first.click()
        self.show_tab(name)
        self.wait_for_kernel()

    def wait_for_kernel(self):
        expect(self.notebook.get_by_text("Python (Pyodide)")).to_be_visible()

    def press(self, button):
        self.start_page().get_by_role("button", name=button).click()

    def wait_until_saved(self):
        expect(self.page.locator("#jp-main-dock-panel .jp-mod-dirty")).to_have_count(0)

    def download(self, clicked):
        with self.page.expect_download() as download:
            clicked.click()
        return download.value.path().read_bytes()

    def write(self, position, source):
        editor = self.cell(position).locator(".cm-content")
        editor.click()
        editor.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)

    def store(self, path, notebook):
        """As if the student had typed and saved it."""
        self.page.evaluate(STORE, [path, notebook])

    def stored(self, path):
        return self.page.evaluate(STORED, path)
