"""JupyterLab, as a student works it."""

import re
import zipfile

import pytest
from support.browser import find_browser

from loopgrader.building.handout import write_handout

expect = pytest.importorskip("playwright.sync_api").expect

# Cells that are scrolled out of sight stay in the page.
SETTINGS = {"@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"}}
TOOL = '''from langchain.tools import tool
@tool
def get_population(country: str) -> str:
    """Look up the population of a country."""
    {verb}(f"{{country}}: {{POPULATION_MILLIONS.get(country, 'unknown')}}")
'''


class Lab:
    def __init__(self, page):
        self.page = page
        self.notebook = None

    def menu(self, title, item):
        self.page.get_by_role("menuitem", name=title, exact=True).click()
        self.page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()

    def wait_for_kernel(self):
        # The indicator also reads "idle" before there is any kernel.
        connected = re.compile(r"Python 3 \(ipykernel\) \|")
        expect(self.page.locator("#jp-main-statusbar")).to_contain_text(connected)
        expect(self.notebook.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute(
            "data-status", "idle"
        )

    def run_all(self, name, command=("Run", "Run All Cells")):
        self.show_tab(name)
        self.wait_for_kernel()
        prompt = self.notebook.locator(".jp-CodeCell .jp-InputPrompt").first
        self.menu(*command)
        expect(prompt).to_have_text(re.compile(r"\d"))

    def cell(self, position):
        return self.notebook.locator(".jp-Cell").nth(position)

    def run(self, position, source=None):
        editor = self.cell(position).locator(".cm-content")
        editor.click()
        if source is not None:
            editor.press("ControlOrMeta+a")
            self.page.keyboard.insert_text(source)
        editor.press("Shift+Enter")
        return self.cell(position)

    def save(self, name):
        with self.page.expect_response(lambda r: r.request.method == "PUT" and name in r.url):
            self.page.keyboard.press("ControlOrMeta+s")

    def show_tab(self, name):
        tab = self.page.locator("#jp-main-dock-panel .lm-TabBar-tab", has_text=name)
        tab.click()
        self.notebook = self.page.locator(f"[id='{tab.get_attribute('data-id')}']")


def unpacked_handout(course, tmp_path):
    find_browser()
    write_handout(course, tmp_path / "handout.zip", ["unit1"])
    with zipfile.ZipFile(tmp_path / "handout.zip") as archive:
        archive.extractall(tmp_path / "handout")
    return tmp_path / "handout"
