"""A student's first hour, in JupyterLab opened on the handout."""

import re
import zipfile

import nbformat
import pytest
from support.browser import browser_page, find_browser, jupyter_server

from loopgrader.building.handout import write_handout

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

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

    def run_all(self, name, command=("Run", "Run All Cells")):
        self.show_tab(name)
        expect(self.notebook.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute(
            "data-status", "idle"
        )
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


def test_a_spanish_workspace_opens_in_spanish(spanish_course, tmp_path):
    handout = unpacked_handout(spanish_course, tmp_path)
    server = jupyter_server(handout, tmp_path / "jupyter", module="looplab lab")
    with server as jupyter, browser_page() as page:
        page.goto(jupyter.url(""))
        lab = Lab(page)
        lab.run_all("start", ("Ejecutar", "Ejecutar todas las celdas"))
        expect(page.locator(".lm-MenuBar-itemLabel")).to_have_text(
            ["Archivo", "Editar", "Ver", "Ejecutar", "Kernel", "Pestañas", "Configuración", "Ayuda"]
        )
        start_page = lab.notebook.locator(".ll-live")
        expect(start_page).to_contain_text("Tu entorno está listo.")
        expect(start_page.locator("tr", has_text="Ejercicio 1")).to_contain_text("Sin empezar")
        expect(page.locator(".jp-Dialog")).to_have_count(0)
    log = (tmp_path / "jupyter/server.log").read_bytes()
    assert re.findall(rb"nbgrader_config|eavesdropping|Traceback", log) == []


def test_running_at_once_asks_for_no_kernel(pristine_course, tmp_path):
    """On a notebook's first opening, Lab makes a checkpoint before it chooses the kernel."""
    handout = unpacked_handout(pristine_course, tmp_path)
    server = jupyter_server(handout, tmp_path / "jupyter", module="looplab lab")
    with server as jupyter, browser_page() as page:
        held = []
        page.route(re.compile("checkpoints"), lambda route: held.append(route))
        page.goto(jupyter.url(""))
        expect(page.locator(".jp-CodeCell")).to_be_visible()
        with page.expect_request(lambda r: r.method == "POST" and "api/sessions" in r.url):
            Lab(page).menu("Run", "Run All Cells")
        expect(page.locator(".jp-Dialog")).to_have_count(0)
        assert held


def test_a_student_takes_a_lesson_solves_a_part_and_hands_in(pristine_course, tmp_path):
    handout = unpacked_handout(pristine_course, tmp_path)
    server = jupyter_server(
        handout, tmp_path / "jupyter", lab_settings=SETTINGS, module="looplab lab"
    )
    with server as jupyter, browser_page() as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(jupyter.url(""))
        lab = Lab(page)
        lab.run_all("start")
        start_page = lab.notebook.locator(".ll-live")
        expect(start_page).to_contain_text("Your environment is ready.")

        start_page.locator("a[href*='01_first_agent']").click()
        lab.run_all("01_first_agent")
        answer_a_question(lab)
        move_the_stepper(lab)
        expect(lab.notebook.locator("[data-mime-type$='stderr']")).to_have_count(0)

        lab.show_tab("start")
        start_page.locator("a[href*='01_one_tool']").click()
        fail_take_a_hint_and_pass(lab, nbformat.read(handout / "unit1/01_one_tool.ipynb", 4))

        lab.show_tab("start")
        check_and_pack(lab, start_page)
    assert [url for url in requests if re.match("http", url) and jupyter.origin not in url] == []


def answer_a_question(lab):
    question = lab.notebook.locator(".ll-quiz li").first
    expect(question.get_by_text("Right.")).to_be_hidden()
    question.locator(".bad summary").first.click()
    expect(question.get_by_text("Not quite.").first).to_be_visible()
    question.locator(".good summary").press("Enter")
    expect(question.get_by_text("Right.")).to_be_visible()


def move_the_stepper(lab):
    stepper = lab.notebook.locator(".ll-live", has_text="Forward").first
    lit = stepper.locator(".lit text")
    expect(lit).to_have_text("START")
    stepper.get_by_role("button", name="Forward").click()
    expect(lit).to_have_text("model")
    stepper.get_by_role("button", name="Back").press("Enter")
    expect(lit).to_have_text("START")
    stepper.get_by_role("slider").press("ArrowRight")
    expect(lit).to_have_text("model")
    expect(lab.notebook.locator(".ll-still").first).to_be_hidden()


def fail_take_a_hint_and_pass(lab, exercise):
    ids = [cell.id for cell in exercise.cells]
    answer, test, hint = map(ids.index, ["tool_answer", "tool", "tool_hint"])
    lab.run_all("01_one_tool")
    expect(lab.cell(answer)).to_contain_text("NotImplementedError Traceback")
    expect(lab.run(test)).to_contain_text("Not started yet")

    lab.run(answer, TOOL.format(verb="print"))
    expect(lab.run(test)).to_contain_text("returned nothing")

    hints = lab.run(hint).locator(".ll-hints")
    hints.get_by_text("Hint 1").click()
    expect(hints.locator("p:visible")).to_have_count(1)

    lab.run(answer, TOOL.format(verb="return "))
    expect(lab.run(test).locator(".top")).to_contain_text(re.compile(r"(\d+) of \1 checks? passed"))
    with lab.page.expect_response(lambda r: r.request.method == "PUT" and "01_one_tool" in r.url):
        lab.page.keyboard.press("ControlOrMeta+s")


def check_and_pack(lab, start_page):
    start_page.get_by_role("button", name="Check my saved notebooks").click()
    expect(start_page).to_contain_text("Checked afresh.")
    expect(start_page.locator("tr", has_text="Exercise 1")).to_contain_text("In progress · 3")
    start_page.get_by_role("button", name="Pack my work").click()
    with lab.page.expect_download() as download:
        start_page.get_by_role("link", name="Download").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert b"POPULATION_MILLIONS.get" in archive.read("01_one_tool.ipynb")
