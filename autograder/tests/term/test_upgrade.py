"""`loopgrader upgrade`, from version 0.1's directory and from a stand-in for an earlier release."""

import json
import random
import shutil
from importlib import metadata
from pathlib import Path

import nbformat
import pytest
from support.downloads import loopgrader, snapshot
from support.submissions import EXERCISE, FILE, GRADE, UNIT
from support.term import edit, exported, graded_cell, mark, refused, source_cells, succeed

from loopgrader.building.edition import course_layout, installed_file
from loopgrader.building.given import Given, key_of, marks_in
from loopgrader.coursedir import Course
from loopgrader.journal import journalled
from loopgrader.scores import load_scores
from loopgrader.upgrading.notebooks import combined
from loopgrader.upgrading.plan import plan_upgrade

UPGRADE = ("upgrade", *GRADE[2:])
SECOND = "03_inspect_flow"
HIDDEN, LESSON = f"hidden/{EXERCISE}.py", "lessons/01_first_agent.ipynb"
SOURCE, CHECKS = f"source/unit1/{FILE}", f"source/unit1/checks/{EXERCISE}.py"


def given_as(course, name, old, new):
    """As if an earlier release had had this in the file."""
    edit(course.root / name, old, new)
    key = key_of(course_layout(course)[name])
    with journalled(course.root) as journal:
        Given(course).add(journal, {key: marks_in(key, (course.root / name).read_bytes())})


def is_ours(course, name):
    return (course.root / name).read_bytes() == installed_file(course_layout(course)[name], "en")


def test_version():
    assert loopgrader("--version").output == f"loopgrader {metadata.version('looplab')}\n"


def test_no_score_changes_without_a_go_ahead(graded):
    label = '"""`final_answer` works however many tools the agent calls"""'
    given_as(graded, HIDDEN, label, f"{label}\n    return")
    succeed(graded, *GRADE)
    mark(graded, "ben", "final", manual_score=0.5)
    assert exported(graded) == {"ana": ("graded", 20), "ben": ("graded", 9.5)}
    before = snapshot(graded.root)
    output = refused(graded, *UPGRADE)
    assert f"would change:\n  unit1, ben: 9.5 / 20 -> 8.5 / 20 ({EXERCISE})\n\n" in output
    assert "nothing to take in" in succeed(graded, *UPGRADE, "--keep", UNIT)
    assert snapshot(graded.root) == before
    succeed(graded, *UPGRADE, "--yes")
    assert exported(graded) == {"ana": ("graded", 20), "ben": ("graded", 8.5)}
    assert len(list(graded.root.glob("backups/*.db"))) == 1
    assert "Up to date." in succeed(graded, *UPGRADE)


def test_a_directory_of_version_0_1(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format_1.zip"), tmp_path)
    course = Course.open(tmp_path)
    edit(course.hidden_checks(SECOND), "\n", "\n# Mine.\n")
    kept = {path: path.read_bytes() for path in tmp_path.rglob(f"{SECOND}.py")}
    output = succeed(course, *UPGRADE, "--yes")
    assert f"since we both changed it. Ours goes under upgrade/:\n  hidden/{SECOND}.py" in output
    assert all(is_ours(course, name) for name in (SOURCE, CHECKS, HIDDEN, LESSON, "start.ipynb"))
    assert kept == {path: path.read_bytes() for path in kept}
    assert (tmp_path / "upgrade" / "hidden" / f"{SECOND}.py").is_file()
    marked = load_scores(course, UNIT)["102"].exercises[EXERCISE]
    assert (marked.status, marked.parts["tool"].manual_score) == ("graded", 2.5)
    assert marked.comments == {"tool_answer": "Return it."}


def test_running_resaving_and_reweighting_are_no_edits(small):
    given_as(small, LESSON, '"# ', '"# Old ')
    given_as(small, CHECKS, "HINTS = {", "# Old.\nHINTS = {")
    edit(small.root / "course.toml", 'agent" }', 'agent", points = 20 }')
    succeed(small, "release")
    small.visible_checks(EXERCISE).write_bytes(
        b"\xef\xbb\xbf" + (small.root / CHECKS).read_bytes().replace(b"\n", b"\r\n")
    )
    lesson = nbformat.read(small.root / LESSON, 4)
    lesson.metadata.kernelspec.name = "hub"
    for cell in lesson.cells:
        cell.metadata.slideshow = {"slide_type": "slide"}
    slides = len(lesson.cells)
    lesson.cells.append(nbformat.v4.new_code_cell(execution_count=3))
    nbformat.write(lesson, small.root / LESSON)
    plan = plan_upgrade(Course.open(small.root))
    assert ({*plan.writes}, plan.clashes, plan.combined) == ({LESSON, CHECKS}, [], [])
    assert b"POINTS_SCALED_BY = 2" in plan.writes[CHECKS] and b'"hub"' in plan.writes[LESSON]
    assert plan.writes[LESSON].count(b"slide_type") == slides


@pytest.mark.slow
def test_an_essay_stays_beside_our_fix_and_a_broken_mixture_is_refused(small):
    given_as(small, SOURCE, "You will write", "You wil write")
    given_as(small, CHECKS, "def figure(", "OLD = 1\n\n\ndef figure(")
    with source_cells(small) as cells:
        cells.insert(-1, graded_cell("why", "Because.", 5, essay=True))
    edit(small.root / HIDDEN, "    POPULATION,\n", "    OLD,\n    POPULATION,\n")
    assert "cannot import name 'OLD'" in refused(small, *UPGRADE)
    edit(small.root / HIDDEN, "    OLD,\n", "    # Mine.\n")
    succeed(small, *UPGRADE)
    assert is_ours(small, CHECKS) and "# Mine." in (small.root / HIDDEN).read_text("utf-8")
    assert "You will write" in (small.release(UNIT) / FILE).read_text(encoding="utf-8")
    with small.gradebook() as gradebook:
        assert gradebook.find_notebook(EXERCISE, UNIT).max_score == 15


@pytest.mark.parametrize("seed", range(40))
def test_a_combined_notebook_has_both_sides_changes(small_pristine, seed):
    chance, base = random.Random(seed), (small_pristine.root / SOURCE).read_bytes()
    sources = {cell["id"]: "".join(cell["source"]) for cell in json.loads(base)["cells"]}

    def changed(side):
        notebook, changes = json.loads(base), {}
        for cell in chance.sample(cells := notebook["cells"], 3):
            kind, id = chance.choice(["edit", "add", "delete"]), cell["id"]
            if kind == "add":
                cell = graded_cell(id := f"{side}_{id}", "", 2, essay=True)
                cells.insert(chance.randrange(len(cells)), cell)
            changes[id] = cell["source"] = None if kind == "delete" else f"{side} {id}"
        notebook["cells"] = [cell for cell in cells if cell["source"]]
        return json.dumps(notebook).encode(), changes

    (saved, theirs), (released, ours) = changed("theirs"), changed("ours")
    both = combined(FILE, marks_in(FILE, base), saved, released)
    if any(theirs[id] != ours[id] for id in theirs.keys() & ours.keys()):
        assert both is None
        return
    cells = json.loads(both)["cells"]
    expected = {id: source for id, source in (sources | theirs | ours).items() if source}
    assert {cell["id"]: "".join(cell["source"]) for cell in cells} == expected
    order = [cell["id"] for cell in cells]
    assert [id for id in order if id in sources] == [id for id in sources if id in expected]
    added = (cell for cell in cells if cell["id"] not in sources)
    assert all(cell["metadata"]["nbgrader"]["points"] == 2 for cell in added)
