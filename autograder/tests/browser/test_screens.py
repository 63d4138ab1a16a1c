"""What a student sees in the dark theme, in a narrow window, and after a kernel is gone."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output
from support.browser import browser_page, jupyter_server
from support.lab import SETTINGS, Lab, expect, unpacked_handout

from looplab.model.endpoint import Endpoint

pytestmark = pytest.mark.long

DARK = {"@jupyterlab/apputils-extension:themes": {"theme": "JupyterLab Dark"}}
KEY = "sk-0123456789abcdef"
AGENT = """import looplab
from langchain.agents import create_agent
looplab.setup()
agent = create_agent(looplab.FakeModel())
agent"""
FAILURE = """from looplab.checking.results import CheckResult, Evidence, Step
from looplab.views.verdicts import results_bundle

steps = (Step("a call to get_population", "an answer that mentions inhabitants " * 4, False),)
failed = CheckResult("a", "A check", "a", 1, "failed", evidence=Evidence(steps=steps))
display(results_bundle([failed]), raw=True)"""
BROKEN_WORDS = """cells => cells.flatMap(cell => [...cell.firstChild.data.matchAll(/\\w+/g)].filter(
    word => {
        const range = new Range();
        range.setStart(cell.firstChild, word.index);
        range.setEnd(cell.firstChild, word.index + word[0].length);
        return range.getClientRects().length > 1;
    }).map(String))"""
BOX_COLOUR = """async image => {
    const svg = document.body.appendChild(document.createElement("div"));
    svg.innerHTML = await (await fetch(image.src)).text();
    const fill = getComputedStyle(svg.querySelector(".node.default :is(rect, path)")).fill;
    svg.remove();
    return fill;
}"""


@pytest.fixture(scope="module")
def served(pristine_course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("screens")
    home = unpacked_handout(pristine_course, folder)
    cells = [AGENT, 'looplab.step(agent, "Hello!")', FAILURE]
    notebook = nbformat.read(home / "start.ipynb", 4)
    notebook.cells = list(map(new_code_cell, cells))
    nbformat.write(notebook, home / "views.ipynb")
    settings = SETTINGS | DARK
    server = jupyter_server(home, folder / "jupyter", lab_settings=settings, module="looplab lab")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("LOOPLAB_PROVIDER", raising=False)
        with server as jupyter, browser_page() as page:
            yield home, jupyter, Lab(page)


def test_views_in_the_dark_in_a_narrow_window_and_without_a_kernel(served, tmp_path):
    home, jupyter, lab = served
    lab.page.goto(jupyter.url("lab/tree/views.ipynb"))
    lab.run_all("views")
    box = lab.cell(0).locator(".jp-RenderedMermaid img").evaluate(BOX_COLOUR)
    assert max(map(int, re.findall(r"\d+", box)[:3])) < 128

    expect(lab.cell(2).locator("table")).to_be_visible()
    for width in (600, 700, 800):
        lab.page.set_viewport_size({"width": width, "height": 1400})
        assert lab.cell(2).locator("td").evaluate_all(BROKEN_WORDS) == []
    lab.page.screenshot(path=tmp_path / "narrow.png")
    lab.page.set_viewport_size({"width": 1280, "height": 1000})

    forward = lab.cell(1).get_by_role("button", name="Forward")
    expect(forward).to_be_visible()
    lab.save("views")
    lab.menu("Kernel", "Restart Kernel…")
    lab.page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(lab.cell(1).get_by_text("Run this cell again to get its controls back.")).to_be_visible()
    expect(forward).to_be_hidden()
    expect(lab.cell(1).locator(".ll-still svg")).to_be_visible()

    html = nbformat.read(home / "views.ipynb", 4).cells[1].outputs[-1].data["text/html"]
    cell = new_code_cell("1", outputs=[new_output("display_data", {"text/html": html})])
    nbformat.write(new_notebook(cells=[cell]), home / "untrusted.ipynb")
    lab.page.goto(jupyter.url("lab/tree/untrusted.ipynb"))
    lab.show_tab("untrusted")
    graph = lab.notebook.locator(".ll-graph")
    expect(graph).to_have_text(re.compile("^The graph: START → model"), use_inner_text=True)


def test_choosing_a_model_and_updating_on_the_start_page(served, tmp_path):
    home, jupyter, lab = served
    lab.page.goto(jupyter.url("lab/tree/start.ipynb"))
    lab.run_all("start")
    page = lab.notebook.locator(".ll-live")
    page.get_by_text("Choose the model").click()
    page.get_by_label("Provider").select_option(label="Another server, such as Ollama")
    page.get_by_label("Address").fill(Endpoint().url)
    page.get_by_label("Model", exact=True).fill("local")
    page.get_by_label("API key").fill(KEY)
    page.get_by_role("button", name="Save and test").click()
    expect(page).to_contain_text("local answers")
    expect(page.get_by_label("API key")).to_have_value("")

    (home / "unit1/01_one_tool.ipynb").unlink()
    expect(page).to_contain_text("01_one_tool.ipynb is missing")
    with lab.page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Update from a handout").click()
    chooser.value.set_files(home.parent / "handout.zip")
    expect(page).to_contain_text("Added: unit1/01_one_tool.ipynb.")
    lab.page.screenshot(path=tmp_path / "start.png")
    lab.save("start")
    holders = [p.name for p in home.rglob("*") if p.is_file() and KEY.encode() in p.read_bytes()]
    assert holders == [".env"]
