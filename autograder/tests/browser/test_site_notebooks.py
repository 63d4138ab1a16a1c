"""Every lesson and solved exercise of the site, in Chromium, and two of them in Firefox."""

import json
import shutil
import zipfile

import pytest
from support.firefox import firefox_at
from support.lab import expect
from support.site import PATH, RUN_ALL, STORE, build, visiting
from support.submissions import EXERCISE, Draft

from benchmarks.browser import hosting
from loopgrader.content import CONTENT
from loopgrader.coursedir import Course
from looplab.browser.local_only import TAG, local_share
from looplab.syllabus import load_syllabus
from looplab.workspace.afresh import check_afresh
from looplab.workspace.folder import Workspace, title_of
from looplab.workspace.laying import lay_out

pytestmark = pytest.mark.slow

SYLLABUS = load_syllabus(CONTENT)


@pytest.fixture(scope="module")
def built(pristine_course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    course = Course.open(shutil.copytree(pristine_course.root, folder / "course"))
    build(course, folder / "www")
    zipfile.ZipFile(folder / "www" / PATH / "handout.zip").extractall(folder / "local")
    lay_out(folder / "local")
    return course, folder / "www", Workspace.at(folder / "local")


def test_the_site_holds_no_solution_hidden_check_or_secret(built):
    course, www, local = built
    given = {p.relative_to(www / PATH / "files"): p for p in (www / PATH / "files").rglob("*.*")}
    assert len(given) > len(SYLLABUS.lessons)
    assert all(path.read_bytes() == (local.root / n).read_bytes() for n, path in given.items())
    marks = (b"BEGIN SOLUTION", b"@hidden(", course.secret.encode())
    assert not [p for p in given.values() for mark in marks if mark in p.read_bytes()]


def test_a_lesson_and_an_exercise_pass_in_firefox(built):
    course, www, local = built
    with hosting(www) as host, firefox_at(f"{host.origin}/{PATH}/lab/index.html") as call:
        call(SHOWN, "Not started")
        assert complaints(json.loads(call(RUN_ALL, "lessons/01_first_agent.ipynb"))) == []
        path = local.relative(local.notebook(EXERCISE))
        call(STORE, [path, Draft(course).content])
        cells = json.loads(call(RUN_ALL, path))
        assert complaints(cells) == []
        assert scores(cells) == full_marks(cells)
        call(SHOWN, "Done")


class TestInChromium:
    @pytest.fixture(scope="class")
    @staticmethod
    def site(built):
        with visiting(built[1]) as site:
            site.arrive()
            # Out of the way, or it would check each exercise that is saved.
            site.page.evaluate("jupyterapp.shell.currentWidget.dispose()")
            yield site

    @pytest.mark.parametrize("lesson", SYLLABUS.lessons)
    def test_a_lesson_runs(self, built, site, lesson):
        local = built[2]
        cells = json.loads(site.page.evaluate(RUN_ALL, local.relative(local.lesson(lesson))))
        assert complaints(cells) == []
        for cell in cells:
            if TAG in cell["metadata"].get("tags", ()):
                assert "needs a local install" in json.dumps(cell["outputs"])

    @pytest.mark.parametrize("exercise", SYLLABUS.exercises)
    def test_a_solved_exercise_gets_full_marks(self, built, site, exercise):
        course, _www, local = built
        if local_share(local.notebook(exercise)) == "all":
            pytest.skip("It needs a local install.")
        path = local.relative(local.notebook(exercise))
        site.store(path, Draft(course, exercise=exercise).content)
        cells = json.loads(site.page.evaluate(RUN_ALL, path))
        assert complaints(cells) == []
        assert scores(cells) == full_marks(cells) != []

    def test_saved_notebooks_score_as_on_a_local_install(self, built, site):
        """Every other one is left with its last answer undone."""
        course, _www, local = built
        runnable = [e for e in local.exercises if local_share(local.notebook(e)) != "all"]
        for number, exercise in enumerate(runnable):
            draft = Draft(course, exercise=exercise)
            answers = [c for c in draft.cells if c["metadata"].get("nbgrader", {}).get("solution")]
            if number % 2:
                draft.undo(answers[-1]["id"])
            site.store(local.relative(local.notebook(exercise)), draft.content)
            local.notebook(exercise).write_text(json.dumps(draft.content), encoding="utf-8")
        page = site.arrive()
        for exercise, progress in check_afresh(local, only=runnable):
            row = page.locator("tr", has_text=title_of(local.notebook(exercise)))
            expect(row).to_contain_text(f"· {progress.score:g} / {progress.points:g}")
        for lesson in SYLLABUS.lessons:
            if local_share(local.lesson(lesson)) != "none":
                cell = page.locator("td", has_text=title_of(local.lesson(lesson)))
                expect(cell).to_contain_text("a local install")


SHOWN = """async (text) => {
    const isShown = () => document.querySelector(".ll-live")?.textContent.includes(text);
    while (!isShown()) await new Promise((go) => setTimeout(go, 200));
}"""


def complaints(cells):
    """Cells that did not run, unexpected errors, and warnings."""
    found = []
    for cell in (cell for cell in cells if cell["cell_type"] == "code" and cell["source"]):
        may_raise = "raises-exception" in cell["metadata"].get("tags", ())
        found += [f"{cell['id']} did not run"] if cell["execution_count"] is None else []
        for output in cell["outputs"]:
            if output.get("name") == "stderr" or (
                output["output_type"] == "error" and not may_raise
            ):
                found.append(f"{cell['id']}: {output.get('text') or output['traceback'][-3:]}")
    return found


def visible_tests(cells):
    return [cell for cell in cells if "looplab.check(" in "".join(cell["source"])]


def scores(cells):
    return [float("".join(c["outputs"][-1]["data"]["text/plain"])) for c in visible_tests(cells)]


def full_marks(cells):
    return [cell["metadata"]["nbgrader"]["points"] for cell in visible_tests(cells)]
