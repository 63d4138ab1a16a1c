"""One id for a student all term, though Moodle gives another number in each assignment."""

import os
import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from support.downloads import moodle, saved_zip, snapshot, worksheet
from support.submissions import EXERCISE, FILE, GRADE, Draft
from support.term import edit, mark, refused, succeed

from loopgrader import journal
from loopgrader.coursedir import Course
from loopgrader.intake import matching

WEEKS = {"unit1": EXERCISE, "week2": "03_inspect_flow"}
ANA, BEN, OTHER_ANA = ("Ana Núñez", "a@x.org"), ("Ben Dos", "b@x.org"), ("Ana Núñez", "c@x.org")


@pytest.fixture(scope="module")
def weekly_pristine(small_pristine, tmp_path_factory):
    course = Course.open(shutil.copytree(small_pristine.root, tmp_path_factory.mktemp("w") / "c"))
    second = f'{{ id = "{WEEKS["week2"]}"'
    week = f']\n[assignments.week2]\ntitle = "Two"\nlessons = []\nexercises = [{second}'
    edit(course.root / "course.toml", f", {second}", week)
    succeed(course, "release")
    for unused in course.root.glob("*/unit2"):
        shutil.rmtree(unused)
    return Course.open(course.root)


@pytest.fixture(scope="module")
def doubled_pristine(weekly_pristine, tmp_path_factory):
    """As a released version left it: Ana is 101 and 201, with manual marks; Ben 102 and 202."""
    course = Course.open(shutil.copytree(weekly_pristine.root, tmp_path_factory.mktemp("d") / "c"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matching.Index, "namesakes", lambda *arguments: [])
        for week, first in (("unit1", 101), ("week2", 201)):
            bring(course, week, {first: ANA, first + 1: BEN})
            succeed(course, "grade", week, *GRADE[2:])
    with course.gradebook() as gradebook:
        gradebook.find_grade("count", WEEKS["week2"], "week2", "201").extra_credit = 1
        gradebook.db.commit()
    mark(course, "101", "tool", manual_score=1)
    return course


@pytest.fixture
def weekly(weekly_pristine, tmp_path):
    return Course.open(shutil.copytree(weekly_pristine.root, tmp_path / "course"))


@pytest.fixture
def doubled(doubled_pristine, tmp_path):
    return Course.open(shutil.copytree(doubled_pristine.root, tmp_path / "course"))


def sheet_of(course, people):
    return worksheet(course.root.parent / "s.csv", *((n, *one) for n, one in people.items()))


def download_of(course, week, people):
    """Each notebook ends with its author's address."""
    files = {
        moodle(number, FILE, name): bytes(Draft(course, exercise=WEEKS[week]).add(f"# {email}"))
        for number, (name, email) in people.items()
    }
    return saved_zip(course.root.parent / "d.zip", files)


def bring(course, week, people, sheet=None):
    options = ["--sheet", sheet_of(course, sheet)] if sheet else []
    return succeed(course, "import", week, download_of(course, week, people), *options)


def authors(course):
    """By id, whose work each assignment's folder holds."""
    found = {}
    for path in sorted(course.root.glob("submitted/*/*/*.ipynb")):
        author = path.read_text("utf-8").rpartition('"# ')[2].partition('"')[0]
        found.setdefault(path.parts[-3], []).append(author)
    return found


def roster(course, text):
    (course.root.parent / "class.csv").write_text(text, "utf-8")
    return course.root.parent / "class.csv"


def totals(course, *options):
    succeed(course, "export", "--all", "-o", "term.csv", *options)
    return (course.root / "term.csv").read_text("utf-8-sig").splitlines()


def test_a_name_that_nobody_else_has_is_enough(weekly):
    bring(weekly, "unit1", {101: ANA, 102: BEN})
    bring(weekly, "week2", {102: ("ANA NUNEZ", "a@x.org"), 101: ("Cam Dos", "d@x.org")})
    assert authors(weekly) == {"101": ["a@x.org"] * 2, "102": ["b@x.org"], "101-2": ["d@x.org"]}


def test_namesakes_wait_for_the_sheet(weekly):
    text = "id,name,email\ns1,Ana Núñez,a@x.org\ns2,Ana Núñez,c@x.org"
    succeed(weekly, "roster", roster(weekly, text))
    assert "Kept apart" in bring(weekly, "unit1", {101: OTHER_ANA})
    assert totals(weekly, "--missing-as-zero")[2] == "s1,unclear_identity,,20,,"
    bring(weekly, "unit1", {101: OTHER_ANA}, sheet={101: OTHER_ANA, 102: ANA})
    bring(weekly, "unit1", {102: ANA})
    assert authors(weekly) == {"s1": ["a@x.org"], "s2": ["c@x.org"]}


@pytest.mark.parametrize("seed", range(3))
def test_the_sheets_put_any_history_right(weekly, seed):
    chance, people = random.Random(seed), [ANA, BEN, OTHER_ANA, ("Ana Núñez", "e@x.org")]
    sheets = {w: dict(enumerate(chance.sample(people, 4), 100 * n)) for n, w in enumerate(WEEKS, 1)}
    handed = {w: dict(chance.sample(sorted(sheets[w].items()), 2)) for w in WEEKS}
    for week in chance.sample(list(WEEKS), 2):
        bring(weekly, week, handed[week], sheet=chance.choice([None, None, sheets[week]]))
    for week in chance.sample(list(WEEKS), 2):
        said = succeed(weekly, "roster", sheet_of(weekly, sheets[week]))
    assert "Students in the class: 4" in said and "Kept apart" not in said
    with weekly.gradebook() as gradebook:
        emails = {student.id: student.email for student in gradebook.students}
    assert all(set(own) == {emails[student]} for student, own in authors(weekly).items())
    assert sum(map(len, authors(weekly).values())) == 4


def test_one_id_on_every_platform(weekly, tmp_path):
    canvas = 'Student,ID,SIS Login ID,Week 2 (9)\nPoints Possible,,,10\n"Núñez, Ana",77,a@x.org,'
    succeed(weekly, "roster", roster(weekly, "id,name,email,username\ns1,Ana Núñez,a@x.org,anun"))
    succeed(weekly, "roster", roster(weekly, canvas))
    work = bytes(Draft(weekly).add("# a@x.org"))
    for name in ("x_77_500_", "unit1_ANUN_attempt_2026-12-14-09-05-00_", "A@x.org/"):
        succeed(weekly, "import", "unit1", saved_zip(tmp_path / "d.zip", {f"{name}a.ipynb": work}))
    assert authors(weekly) == {"s1": ["a@x.org"]}


def test_another_assignments_sheet_is_refused(weekly):
    before = snapshot(weekly.root)
    for sheet, cause in (({201: ANA}, "No row of the sheet"), ({101: BEN}, "101 to Ben Dos")):
        download = download_of(weekly, "unit1", {101: ANA})
        assert cause in refused(
            weekly, "import", "unit1", download, "--sheet", sheet_of(weekly, sheet)
        )
    assert snapshot(weekly.root) == before


def by_worksheets(course):
    succeed(course, "roster", sheet_of(course, {101: ANA, 102: BEN}))
    return ["roster", sheet_of(course, {201: ANA, 202: BEN})]


def by_import(course):
    by_worksheets(course)
    download = download_of(course, "week2", {201: ANA, 202: BEN})
    return ["import", "week2", download, "--sheet", course.root.parent / "s.csv"]


def by_hand(course):
    succeed(course, "roster", "--merge", "102", "202")
    return ["roster", "--merge", "101", "201"]


@pytest.mark.parametrize(
    "way", [by_worksheets, by_import, by_hand, lambda _: ["roster", "--merge-by-name"]]
)
def test_a_doubled_class_is_joined_with_nothing_lost(doubled, way):
    assert totals(doubled, "--missing-as-zero")[1] == "101,unclear_identity,,20,8,"
    assert "backups/gradebook-" in succeed(doubled, *way(doubled))
    assert totals(doubled) == [
        "student_id,status,score,max_score,unit1,week2",
        "101,graded,19,20,8,11",
        "102,graded,20,20,10,10",
    ]


def test_the_rosters_ids_and_the_terms_totals(doubled):
    text = "id,name\ns1,Ana Núñez\ns2,Ben Dos\ns3,=Cam Tres"
    succeed(doubled, "roster", roster(doubled, text), "--merge-by-name")
    assert totals(doubled)[1::2] == ["s1,graded,19,20,8,11", "s3,no_submission,,20,,"]
    assert totals(doubled, "--missing-as-zero", "--names")[3] == "s3,Tres,'=Cam,,graded,0,20,0,0"
    sheet = sheet_of(doubled, {201: ANA})
    succeed(doubled, "export", "unit1", "-o", "unit1.csv")
    succeed(doubled, "export", "week2", "--into", sheet, "-o", "filled.csv")
    assert ",100.00,100.00," in (doubled.root / "filled.csv").read_text("utf-8")
    assert "both have work" in refused(doubled, "roster", "--merge", "s1", "s2")


def test_a_teams_score_is_each_members(weekly, tmp_path):
    rows = [(n, *one, "-", "Submitted", "Blue") for n, one in ((101, ANA), (102, BEN))]
    download = download_of(weekly, "unit1", {102: ("Blue", "")})
    sheet = worksheet(tmp_path / "s.csv", *rows, group=True)
    succeed(weekly, "import", "unit1", download, "--sheet", sheet)
    succeed(weekly, *GRADE)
    assert totals(weekly, "--missing-as-zero")[1:] == [f"{n}@x.org,graded,10,20,10,0" for n in "ab"]


def a_deadline(course):
    sheet = worksheet(course.root.parent / "s.csv", (101, *ANA, "2 March 2030, 9:00 AM"))
    succeed(course, "import", "unit1", download_of(course, "unit1", {101: ANA}), "--sheet", sheet)
    return ["due", "unit1", "2030-03-01 23:59 America/Lima", "--per-day", "10"]


def state(root):
    with closing(sqlite3.connect(root / "gradebook.db")) as database:
        rows = sorted(line for line in database.iterdump() if line.startswith("INSERT"))
    files = {
        n: v
        for n, v in snapshot(root).items()
        if not n.startswith(("gradebook.db", "backups", "."))
    }
    return rows, {name: held is True or held[0] for name, held in files.items()}


@pytest.mark.parametrize("prepare", [by_hand, by_import, a_deadline])
def test_a_kill_leaves_it_as_before_or_as_after(doubled, prepare, tmp_path, monkeypatch):
    """A kill leaves what is on the disk at that moment, so a copy stands for it."""
    arguments, copies = prepare(doubled), []

    def link_or_copy(source, target):
        in_place = source.endswith(("log", ".db", "-journal"))
        (shutil.copy if in_place else os.link)(source, target)

    def then_copying(step):
        def run(*arguments, **keywords):
            step(*arguments, **keywords)
            copy = tmp_path / f"killed{len(copies)}"
            copies.append(shutil.copytree(doubled.root, copy, copy_function=link_or_copy))

        return run

    before = state(doubled.root)
    with monkeypatch.context() as patch:
        for name in ("_log", "commit_stamped"):
            patch.setattr(journal.Journal, name, then_copying(getattr(journal.Journal, name)))
        succeed(doubled, *arguments)
    after = state(doubled.root)
    assert before != after
    assert [state(Course.open(c).root) for c in copies] == [before] * (len(copies) - 1) + [after]
