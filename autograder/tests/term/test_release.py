"""What `release` and `handout` give to students, and what they do to a course in use."""

import shutil
import zipfile

import nbformat
import pytest
from support.downloads import saved_zip, snapshot, zipped
from support.submissions import EXERCISE, FILE, GRADE, UNIT, Draft, grade, hand_in
from support.term import (
    configure,
    edit,
    exported,
    graded_cell,
    mark,
    refused,
    source_cells,
    succeed,
)

import looplab
from loopgrader.building import release
from loopgrader.coursedir import Course
from looplab.workspace.folder import ORIGINALS

SECOND = "03_inspect_flow"
ENTRY = f', {{ id = "{SECOND}", lesson = "01_first_agent" }}'


def handout(course):
    succeed(course, "handout", "handout.zip")
    with zipfile.ZipFile(course.root / "handout.zip") as archive:
        return {n.removeprefix(f"{ORIGINALS}/"): archive.read(n) for n in archive.namelist()}


def files(course):
    return {name: held[0] for name, held in snapshot(course.root).items() if held is not True}


def name_files(course, top="", unit=""):
    manifest = course.root / "course.toml"
    text = manifest.read_text(encoding="utf-8")
    manifest.write_text(f"files = [{top}]\n{text}files = [{unit}]\n", encoding="utf-8")
    return Course.open(course.root)


def test_only_what_course_toml_names_goes_out(small):
    strays = [
        *(
            f"source/unit1/{name}"
            for name in ("scratch.ipynb", "notes.md", "hidden.py", "answers.py")
        ),
        "source/unit1/checks/old.py",
        "lessons/grades.csv",
        "lessons/draft.ipynb",
        "lessons/quizzes/exam.toml",
        "release/unit1/solved.txt",
        "release/unit1/.env",
    ]
    for name in strays:
        (small.root / name).write_text("PRIVATE WORDS", encoding="utf-8")
    output = succeed(small, "release")
    assert all(name.removeprefix("release/unit1") in output for name in strays)
    assert not [name for name, data in handout(small).items() if b"PRIVATE WORDS" in data]
    released = {name for name in files(small) if name.startswith("release/unit1")}
    assert released == {
        f"release/unit1/{name}"
        for exercise in (EXERCISE, SECOND)
        for name in (f"{exercise}.ipynb", f"checks/{exercise}.py")
    }
    assert len(list(small.root.glob("set_aside/*/*"))) == 2


def test_named_files_go_out_and_are_there_when_grading(small):
    (small.source(UNIT) / "data").mkdir()
    (small.source(UNIT) / "data/cities.csv").write_text("Lima", encoding="utf-8")
    (small.root / "syllabus.pdf").write_bytes(b"%PDF")
    small = name_files(small, '"syllabus.pdf"', '"data"')
    sent = handout(small)
    assert (sent["unit1/data/cities.csv"], sent["syllabus.pdf"]) == (b"Lima", b"%PDF")
    draft = Draft(small).wrap(
        "agent_answer",
        after="build_agent = open('data/cities.csv').read() == 'Lima' and build_agent",
    )
    hand_in(small, "ana", draft)
    hand_in(small, "ana", b"Edited", "data/cities.csv")
    assert grade(small)[1]["ana"].score == 10
    (small.source(UNIT) / "data/cities.csv").write_text("Quito", encoding="utf-8")
    assert exported(small)["ana"] == ("checks_changed", None)


@pytest.mark.parametrize(
    ("top", "unit", "message"),
    [
        ('"hidden"', "", "not for students"),
        ('"gradebook.db"', "", "not for students"),
        ('"source/unit1/01_one_tool.ipynb"', "", "not for students"),
        ("", f'"{FILE}"', "not for students"),
        ("", '"link.py"', "not for students"),
        ("", '"copy.ipynb"', "would hand out a solution"),
        ("", '"../../hidden/secret"', "inside its folder"),
        ("", '"more.py"', "a hidden check"),
        ("", '"absent.csv"', "does not exist"),
    ],
)
def test_naming_something_private_is_refused(small, top, unit, message):
    (small.source(UNIT) / "link.py").symlink_to(small.hidden_checks(EXERCISE))
    shutil.copy(small.source(UNIT) / FILE, small.source(UNIT) / "copy.ipynb")
    shutil.copy(small.hidden_checks(EXERCISE), small.source(UNIT) / "more.py")
    name_files(small, top, unit)
    assert message in refused(small, "handout", "handout.zip")
    assert not (small.root / "handout.zip").exists()


@pytest.mark.parametrize(
    "place",
    ["lessons", "release/unit1", "source", "feedback/ana", "autograded/ana", "extras", "link"],
)
def test_no_command_writes_grades_where_students_get_them(graded, place):
    (graded.root / "extras").mkdir()
    (graded.root / "link").symlink_to("lessons")
    name_files(graded, '"extras"')
    for command, option, name in [
        ("export", "-o", "grades.csv"),
        ("report", "-o", "report.html"),
        ("feedback", "--zip", "pages.zip"),
        ("gradescope", "-o", "bundle.zip"),
    ]:
        assert "can reach students" in refused(graded, command, UNIT, option, f"{place}/{name}")


def test_the_handout_never_lags_behind_the_source(small):
    with source_cells(small) as cells:
        cells[:] = [cell for cell in cells if cell.id != "try_statement"]
        answer = next(cell for cell in cells if cell.id == "tool_answer")
        answer.source = answer.source.replace("# Define the tool get_population(country) here.", "")
    edit(small.visible_checks(EXERCISE), "with `@tool` above", "with `@tool` over")
    shutil.copy(small.source(UNIT) / f"{SECOND}.ipynb", small.release(UNIT))
    sent = handout(small)
    assert (
        b"Try it" not in sent[f"unit1/{FILE}"] and b"Define the tool" not in sent[f"unit1/{FILE}"]
    )
    assert b"`@tool` over" in sent[f"unit1/checks/{EXERCISE}.py"]
    assert b"BEGIN SOLUTION" not in sent[f"unit1/{SECOND}.ipynb"]


def test_a_backup_and_an_essay_can_join_a_graded_course(graded):
    mark(graded, "ben", "final", manual_score=1)
    shutil.copy(graded.source(UNIT) / FILE, graded.source(UNIT) / "01_one_tool-Copy1.ipynb")
    with source_cells(graded) as cells:
        cells.insert(-1, graded_cell("why", "Because.", 5, essay=True))
    assert "Run `loopgrader release`" in refused(graded, *GRADE)
    succeed(graded, "release")
    succeed(graded, *GRADE)
    assert exported(graded)["ben"] == ("needs_manual_grade", None)
    mark(graded, "ben", "why", manual_score=4)
    assert exported(graded)["ben"] == ("graded", 8 + 1 + 4)

    with source_cells(graded) as cells:
        del cells[-2]
    before = files(graded)
    assert "manual score or comment for ben" in refused(graded, "release")
    assert files(graded) == before
    mark(graded, "ben", "why", manual_score=None)
    succeed(graded, "release")
    assert grade(graded)[1]["ben"].score == 9


@pytest.mark.parametrize("is_marked", [False, True])
def test_a_dropped_exercise_stays_out_and_can_come_back(graded, is_marked):
    mark(graded, "ana", "count", SECOND, manual_score=1 if is_marked else None)
    edit(graded.root / "course.toml", ENTRY, "")
    if not is_marked:
        (graded.source(UNIT) / f"{SECOND}.ipynb").unlink()
    succeed(graded, "init", ".")
    assert (graded.source(UNIT) / f"{SECOND}.ipynb").exists() == is_marked
    assert not [name for name in handout(graded) if SECOND in name]
    assert not list(graded.release(UNIT).rglob(f"{SECOND}*"))
    assert exported(graded) == {"ana": ("graded", 10), "ben": ("graded", 8)}
    edit(graded.root / "course.toml", " }]", f" }}{ENTRY}]")
    succeed(graded, "init", ".")
    succeed(graded, *GRADE)
    assert exported(graded)["ana"] == ("graded", 19 if is_marked else 20)


def test_an_exercise_moves_with_the_instructors_edits(small):
    edit(small.visible_checks(SECOND), "HINTS = {", "# Mine.\nHINTS = {")
    week = f']\n[assignments.week2]\ntitle = "Two"\nlessons = []\nexercises = [{ENTRY[2:]}'
    edit(small.root / "course.toml", ENTRY, week)
    assert b"# Mine." in handout(small)[f"week2/checks/{SECOND}.py"]
    assert not list(small.source(UNIT).rglob(f"{SECOND}*"))
    with small.gradebook() as gradebook:
        assert [gradebook.find_assignment(unit).max_score for unit in (UNIT, "week2")] == [10, 10]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (graded_cell("plain", "assert build_agent", 2, essay=False), "test cell plain in source/"),
        (nbformat.v4.new_code_cell("### BEGIN SOLUTION\nx = 1\n### END SOLUTION"), FILE),
        (graded_cell("tool", "Twice.", 1, essay=True), "Duplicate grade id"),
    ],
    ids=["plain assert", "unmarked solution", "duplicate id"],
)
def test_a_faulty_source_changes_nothing_and_is_not_handed_out(graded, cell, message):
    with source_cells(graded, SECOND) as cells:
        cells[0].source += " Edited."
    with source_cells(graded) as cells:
        cells.append(nbformat.from_dict({**cell, "id": "added"}))
    before = files(graded)
    assert message in refused(graded, "handout", "handout.zip")
    assert files(graded) == before


def test_an_interrupted_release_changes_nothing(graded, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    with source_cells(graded) as cells:
        cells[0].source += " Edited."
    before = files(graded)
    monkeypatch.setattr("loopgrader.gradebook.registering.register", interrupt)
    with pytest.raises(KeyboardInterrupt):
        release.release(graded)
    assert files(graded) == before


def test_checks_need_no_hints(small, monkeypatch, capsys):
    edit(small.visible_checks(EXERCISE), "HINTS = {", "UNUSED = {")
    succeed(small, "release")
    monkeypatch.chdir(small.release(UNIT))
    monkeypatch.setattr("looplab.views.present.ipython_shell", lambda: None)
    looplab.hint(EXERCISE, "tool")
    assert "This part has no hints." in capsys.readouterr().out


def test_gradescope_is_told_the_points_of_the_checks(small):
    edit(small.visible_checks(EXERCISE), '"agent", points=2', '"agent", points=7')
    with source_cells(small) as cells:
        next(cell for cell in cells if cell.id == "agent").metadata.nbgrader.points = 7
    succeed(small, "release")
    assert "25 autograder points" in succeed(small, "gradescope", UNIT, "-o", "bundle.zip")


SOLVED = """def final_answer(agent, question: str) -> str:
    result = agent.invoke({"messages": [{"role": "user", "content": question}]})
    return result["messages"][-1].text"""


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (
            nbformat.v4.new_code_cell("def build_agent(m):\n    return make(m)"),
            "defines build_agent",
        ),
        (nbformat.v4.new_code_cell("# " + SOLVED.replace("\n", "\n# ")), "repeats the solution"),
        (nbformat.v4.new_markdown_cell(SOLVED.replace("final_answer", "old")), "repeats the"),
    ],
    ids=["another draft", "commented out", "renamed, in the text"],
)
def test_a_scratch_copy_of_a_solution_does_not_go_out(small, cell, cause):
    with source_cells(small) as cells:
        cells.insert(2, cell)
    assert f"Cell 3 of source/unit1/{FILE} {cause}" in refused(small, "release")


def test_an_archive_goes_out_only_by_its_own_name_and_if_it_is_harmless(small):
    (small.root / "extras").mkdir()
    saved_zip(small.root / "extras/old.zip", {"grades.csv": "ana,20"})
    name_files(small, '"extras"')
    assert "extras/old.zip is an archive" in refused(small, "release")
    edit(small.root / "course.toml", '"extras"', '"extras", "extras/old.zip"')
    assert "extras/old.zip" in handout(small)
    inner = zipped({FILE: (small.source(UNIT) / FILE).read_bytes()})
    saved_zip(small.root / "extras/old.zip", {"more.bak": inner})
    assert f"old.zip/more.bak/{FILE} would hand out a solution" in refused(small, "release")


def test_a_key_does_not_go_out(small):
    edit(small.root / ".env.example", "# OPENAI_API_KEY=", '# OPENAI_API_KEY = "sk-1"')
    assert "has a value for OPENAI_API_KEY" in refused(small, "release")
    (small.root / ".env.example").unlink()
    (small.root / ".env").write_text("OPENAI_API_KEY=sk-0123456789abcdef", encoding="utf-8")
    edit(small.root / "lessons/01_first_agent.ipynb", "import ", "key = 'sk-0123456789abcdef' # ")
    assert "01_first_agent.ipynb would hand out" in refused(small, "release")


def test_nothing_is_generated_again_until_something_that_shapes_it_changes(small, monkeypatch):
    def generates():
        calls.clear()
        succeed(small, "release")
        return bool(calls)

    calls, generate = [], release.generate
    monkeypatch.setattr(release, "generate", lambda *a: calls.append(a) or generate(*a))
    assert not generates()
    with small.gradebook() as gradebook:
        gradebook.remove_notebook(SECOND, UNIT)
    assert generates()
    monkeypatch.setenv("STUB", "pass")
    configure(small, "import os; c.ClearSolutions.code_stub = {'python': os.environ['STUB']}")
    assert generates() and not generates()
    monkeypatch.setenv("STUB", "to_do = 1")
    assert b"to_do = 1" in handout(small)[f"unit1/{FILE}"]
    configure(small, "c.IncludeHeaderFooter.header = 'header.ipynb'")
    for words in ("First words", "Second words"):
        header = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(words)])
        nbformat.write(header, small.root / "header.ipynb")
        assert words.encode() in handout(small)[f"unit1/{FILE}"]
