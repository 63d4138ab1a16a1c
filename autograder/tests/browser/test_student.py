"""A student's first hour, in JupyterLab opened on the handout."""

import re
import zipfile

import nbformat
import pytest
from support.browser import browser_page, jupyter_server
from support.lab import SETTINGS, TOOL, Lab, expect, unpacked_handout

pytestmark = pytest.mark.long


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


def test_a_student_takes_a_lesson_solves_a_part_hands_in_and_comes_back(pristine_course, tmp_path):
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
        lab.save("start")
    assert [url for url in requests if re.match("http", url) and jupyter.origin not in url] == []

    server = jupyter_server(
        handout, tmp_path / "later", lab_settings=SETTINGS, module="looplab lab"
    )
    with server as jupyter, browser_page() as page:
        page.goto(jupyter.url(""))
        come_back_the_next_day(Lab(page))


def come_back_the_next_day(lab):
    lab.show_tab("start")
    expect(lab.notebook.get_by_text("This is an old picture of your progress.")).to_be_visible()
    lab.wait_for_kernel()
    lab.run(1)
    row = lab.notebook.locator(".ll-live tr", has_text="Exercise 1")
    expect(row).to_contain_text("In progress · 3")
    expect(lab.notebook.get_by_text("This is an old picture")).to_be_hidden()

    row.locator("a[href*='01_one_tool']").click()
    lab.show_tab("01_one_tool")
    lab.wait_for_kernel()
    test = lab.notebook.locator(".jp-CodeCell", has_text="looplab.check(").first
    test.locator(".cm-content").press("Shift+Enter")
    expect(test).to_contain_text("Run the notebook from the top")
    lab.save("01_one_tool")
    lab.show_tab("start")
    lab.notebook.get_by_role("button", name="Pack my work").click()
    expect(lab.notebook.locator(".ll-live li", has_text="01_one_tool")).to_contain_text("· 3")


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
    expect(lab.run(test).locator(".top.good")).to_be_visible()
    lab.run(answer, TOOL.format(verb="return return "))
    expect(lab.run(test).locator(".ll-results:has(.top.bad)")).to_contain_text("SyntaxError")

    lab.run(answer, TOOL.format(verb="return "))
    expect(lab.run(test).locator(".top")).to_contain_text(re.compile(r"(\d+) of \1 checks? passed"))
    lab.save("01_one_tool")


def check_and_pack(lab, start_page):
    expect(start_page.locator("tr", has_text="Exercise 1")).to_contain_text("In progress · 3")
    start_page.get_by_role("button", name="Check my saved notebooks").click()
    expect(start_page).to_contain_text("Checked afresh.")
    expect(start_page.locator("tr", has_text="Exercise 1")).to_contain_text("In progress · 3")
    start_page.get_by_role("button", name="Pack my work").click()
    with lab.page.expect_download() as download:
        start_page.get_by_role("link", name="Download").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert b"POPULATION_MILLIONS.get" in archive.read("01_one_tool.ipynb")
