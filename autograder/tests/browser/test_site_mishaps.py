"""On the site, work outlives an endless loop, another browser and a new release."""

import io
import json
import zipfile

import pytest
from support.browser import PATIENCE
from support.lab import expect
from support.site import PATH, build, visiting
from support.submissions import EXERCISE, FILE, UNIT, Draft
from support.term import keep_exercises, source_cells

from looplab.workspace.carrying import restore
from looplab.workspace.laying import lay_out

pytestmark = pytest.mark.slow

NOTEBOOK = f"{UNIT}/{FILE}"
ENDLESS = """from pathlib import Path
Path('notes.txt').write_text('año')
kept = 6 * 7
print('look' + 'ing')
while True: pass"""


def test_work_outlives_a_loop_a_release_and_the_browser(course, tmp_path):
    course, www = keep_exercises(course, EXERCISE), tmp_path / "www"
    build(course, www)
    looping, first = Draft(course), Draft(course).cells[0]["id"]
    looping.add(ENDLESS, before=first).add("kept", before=first)
    with visiting(www) as site:
        site.arrive()
        site.store(NOTEBOOK, looping.content)
        interrupt_a_loop(site)
        # As in grading, the statement that never ends is left out.
        expect(site.start_page().locator("tr", has_text="Exercise 1")).to_contain_text("Done")

        site.page.evaluate("jupyterapp.commands.execute('application:close-all')")
        site.store(NOTEBOOK, Draft(course).add("open('notes.txt')").content)
        with source_cells(course) as cells:
            cells[0].source += "\n\nA correction."
        build(course, www)
        expect(site.arrive()).to_contain_text(f"your own cells kept: {NOTEBOOK}")
        assert "A correction." in json.dumps(site.stored(NOTEBOOK))
        expect(site.start_page().locator("tr", has_text="Exercise 1")).to_contain_text("Done")
        work = site.download(site.notebook.get_by_role("button", name="Download all my work"))

        site.page = site.page.context.browser.new_page()  # It shares no storage with the first.
        site.page.set_default_timeout(PATIENCE * 1000)
        expect(site.arrive()).to_contain_text("Not started")
        with site.page.expect_file_chooser() as choosing:
            site.press("Restore my work")
        choosing.value.set_files({"name": "my_work.zip", "mimeType": "", "buffer": work})
        expect(site.start_page().locator("tr", has_text="Exercise 1")).to_contain_text("Done")
        assert site.stored(f"{UNIT}/notes.txt") == "año"

    zipfile.ZipFile(www / PATH / "handout.zip").extractall(tmp_path / "local")
    lay_out(tmp_path / "local")
    assert NOTEBOOK in restore(tmp_path / "local", io.BytesIO(work), "my_work.zip").files


def interrupt_a_loop(site):
    site.follow(EXERCISE)
    expect(site.run(0).locator(".jp-OutputArea")).to_contain_text("looking")
    site.menu("Kernel", "Interrupt Kernel")
    expect(site.cell(0)).to_contain_text("KeyboardInterrupt")
    expect(site.run(1).locator(".jp-OutputArea")).to_contain_text("42")
    site.wait_until_saved()
