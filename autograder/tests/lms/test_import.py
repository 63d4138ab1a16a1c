"""Each platform's download ends up in submitted/, and every entry is accounted for."""

import json
import unicodedata
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.downloads import (
    FIRST,
    attempt,
    loopgrader,
    moodle,
    saved_folder,
    saved_zip,
    snapshot,
    starter,
    zipped,
)

from loopgrader.intake.importing import import_download
from loopgrader.intake.students import student_ids
from loopgrader.submissions.receipt import read_receipt
from looplab.errors import UserError

STAMP = "attempt_2026-12-14-09-05-00"


def placed(course):
    found = (course.root / "submitted").glob(f"*/unit1/{FIRST}")
    return {path.parts[-3]: path.read_bytes() for path in found}


@pytest.mark.parametrize(
    ("pattern", "platform", "ids"),
    [
        ("Sample {n}_10{n}_assignsubmission_file/a.ipynb", "moodle", "101 102"),
        ("Sample {n}_10{n}_assignsubmission_file_/a.ipynb", "moodle", "101 102"),
        ("Sample {n}_10{n}_assignsubmission_file_01_2_x.ipynb", "moodle", "101 102"),
        ("course/Participant_10{n}_assignsubmission_file/a.ipynb", "moodle", "101 102"),
        ("sample{n}_10{n}_555{n}_01_one_tool-1.ipynb", "canvas", "101 102"),
        ("de_la_muestra_LATE_10{n}_555{n}_7_8_a.ipynb", "canvas", "101 102"),
        ("_10{n}_555{n}_a.ipynb", "canvas", "101 102"),
        ("anon_aB3c{n}_555{n}_a.ipynb", "canvas", "anon_aB3c1 anon_aB3c2"),
        (f"Unit_1_user{{n}}_{STAMP}_a.ipynb", "blackboard", "user1 user2"),
        (f"unit1_a_user{{n}}_{STAMP}_a.ipynb", "blackboard", "a_user1 a_user2"),
        ("user{n}/a.ipynb", "folders", "user1 user2"),
        ("user{n}/lab_1_2_final.ipynb", "folders", "user1 user2"),
        ("user_2026_{n}_a/a.ipynb", "folders", "user_2026_1_a user_2026_2_a"),
        ("submitted/user{n}/unit1/a.ipynb", "folders", "user1 user2"),
        ("unit1/user{n}/A.IPYNB", "folders", "user1 user2"),
        ("user{n}\\work\\a.ipynb.json", "folders", "user1 user2"),
        ("学生{n}/تمرين.ipynb", "folders", "学生1 学生2"),
    ],
)
def test_layouts_are_recognised_without_settings(course, tmp_path, pattern, platform, ids):
    files = {pattern.format(n=n): attempt(course, n) for n in (1, 2)}
    download = saved_zip(tmp_path / "d.zip", files | {"__MACOSX/._a": b"", ".DS_Store": b""})
    assert import_download(course, "unit1", download).platform == platform
    assert placed(course) == dict(zip(ids.split(), files.values(), strict=True))


@pytest.mark.parametrize(("receipts", "platform"), [(True, "blackboard"), (False, "folders")])
def test_blackboard_in_another_language_is_known_by_its_receipts(
    course, tmp_path, receipts, platform
):
    heads = [f"unit1_user{n}_poging_2026-12-14-09-05-00" for n in (1, 2)]
    files = {f"{head}{'_' if receipts else '/'}a.ipynb": attempt(course, 1) for head in heads}
    files |= {f"{head}.txt": "" for head in heads if receipts}
    outcome = import_download(course, "unit1", saved_zip(tmp_path / "d.zip", files))
    assert outcome.platform == platform


@pytest.mark.parametrize(
    "name", ["ana/a.ipynb", "ana/course/unit1/a.ipynb", "submitted/ana/unit1/a.ipynb"]
)
def test_a_class_of_one(course, tmp_path, name):
    import_download(course, "unit1", saved_folder(tmp_path / "d", {name: attempt(course, 1)}))
    assert list(placed(course)) == ["ana"]


def test_a_zip_for_each_student(course, tmp_path):
    files = {"ana.zip": zipped({FIRST: attempt(course, 1)}), "ben.ZIP": b"PK cut short"}
    files["unit1.zip"] = zipped({FIRST: attempt(course, "nobody's")})
    outcome = import_download(course, "unit1", saved_folder(tmp_path / "d", files))
    assert {s.student: list(s.receipt.notebooks) for s in outcome.students} == {
        "ana": [FIRST],
        "ben": [],
    }
    assert "does not say whose" in outcome.fates[-1].text


@pytest.mark.parametrize("names", [[], [FIRST], [f"unit1/{FIRST}", "lessons/a.ipynb"]])
def test_work_without_an_owner_is_refused(course, tmp_path, names):
    download = saved_zip(tmp_path / "d.zip", dict.fromkeys(names, attempt(course, 1)))
    with pytest.raises(UserError, match="No student's work"):
        import_download(course, "unit1", download)


def test_two_downloads_in_a_folder_are_not_two_students(course, tmp_path):
    section = zipped({moodle(n, FIRST): attempt(course, n) for n in (1, 2)})
    folder = saved_folder(tmp_path / "d", {"a.zip": section, "b.zip": section})
    with pytest.raises(UserError, match="one download at a time"):
        import_download(course, "unit1", folder)


def test_a_whole_workspace_gives_the_solved_copy(course, tmp_path):
    lesson = {"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    link = zipfile.ZipInfo("w/env/bin/python")
    link.external_attr = 0o120777 << 16
    workspace = {
        f"w/unit1/{FIRST}": starter(course),
        "w/unit1/01_one_tool (1).ipynb": attempt(course, "mine"),
        "w/unit1/.ipynb_checkpoints/01_one_tool-checkpoint.ipynb": attempt(course, "stale"),
        "w/unit1/checks/01_one_tool.py": b"",
        "w/lessons/01_first_agent.ipynb": json.dumps(lesson),
        "w/start.ipynb": json.dumps(lesson),
        "w/env/pyvenv.cfg": b"",
        link: b"/usr/bin/python3",
        "__MACOSX/w/unit1/._01_one_tool.ipynb": b"\0\5",
        "w/essay.pdf": b"%PDF",
    }
    files = {moodle(101, "outer.zip"): zipped({"inner.zip": zipped(workspace)}), "index.html": b""}
    outcome = import_download(course, "unit1", saved_zip(tmp_path / "d.zip", files))
    assert placed(course) == {"101": attempt(course, "mine")}
    assert {fate.entry.path[-1]: fate.kind for fate in outcome.fates} == {
        "01_one_tool (1).ipynb": "placed",
        "essay.pdf": "notable",
        "index.html": "notable",
        **dict.fromkeys([FIRST, ".ipynb_checkpoints", "01_one_tool.py", "env"], "routine"),
        **dict.fromkeys(["01_first_agent.ipynb", "start.ipynb", "__MACOSX"], "routine"),
    }


def test_of_two_solved_copies_the_one_saved_last_wins(course, tmp_path):
    copies = {
        zipfile.ZipInfo(name, (2026, 12, day, 9, 0, 0)): attempt(course, day)
        for name, day in [(FIRST, 1), ("final.ipynb", 3), ("z.ipynb", 2)]
    }
    download = saved_zip(tmp_path / "d.zip", {moodle(101, "w.zip"): zipped(copies)})
    outcome = import_download(course, "unit1", download)
    assert placed(course) == {"101": attempt(course, 3)}
    assert sum("final.ipynb" in fate.text for fate in outcome.fates) == 2


def test_a_truncated_copy_is_not_hidden_by_the_starter(course, tmp_path):
    cut = attempt(course, 1)[:-200]
    files = {moodle(101, FIRST): starter(course), moodle(101, "01_one_tool (1).ipynb"): cut}
    import_download(course, "unit1", saved_zip(tmp_path / "d.zip", files))
    assert placed(course) == {"101": cut}


def test_names_and_marks_are_kept(course, tmp_path):
    with course.gradebook() as gradebook:
        gradebook.add_student("102", first_name="From", last_name="Roster")
    files = {moodle(101, FIRST, "Muestra Núñez 李"): b"", moodle(102, FIRST): b""}
    import_download(course, "unit1", saved_zip(tmp_path / "m.zip", files))
    import_download(course, "unit1", saved_zip(tmp_path / "c.zip", {"a_LATE_7_9_a.ipynb": b""}))
    with course.gradebook() as gradebook:
        names = {s.id: (s.first_name, s.last_name) for s in gradebook.students}
    assert names == {"101": ("Muestra", "Núñez 李"), "102": ("From", "Roster"), "7": ("a", None)}
    receipt = read_receipt(course.submitted("101", "unit1"))
    assert receipt.folder == "Muestra Núñez 李_101_assignsubmission_file"
    assert (receipt.late, read_receipt(course.submitted("7", "unit1")).late) == (False, True)
    assert not list(course.root.rglob("timestamp.txt"))


def test_utf8_names_that_a_zip_does_not_flag(course, tmp_path):
    data = zipped({"NuXXez/a.ipynb": attempt(course, 1)}).replace(b"NuXX", "Nuñ".encode())
    (tmp_path / "d.zip").write_bytes(data)
    import_download(course, "unit1", tmp_path / "d.zip")
    assert list(placed(course)) == ["Nuñez"]


def test_awkward_ids_stay_apart_and_keep_their_folders(course, tmp_path):
    raw = ["Ana", "ana", "José", unicodedata.normalize("NFD", "José"), "a[1]*", ".x", "CON", "=1"]
    files = {f"{name}/a.ipynb": attempt(course, name) for name in raw}
    outcome = import_download(course, "unit1", saved_zip(tmp_path / "d.zip", files))
    ids = {s.receipt.platform_id: s.student for s in outcome.students}
    assert placed(course) == {ids[name]: attempt(course, name) for name in raw}
    assert [name for name in raw if ids[name] == name] == ["Ana", "José", "=1"]
    files = {"ana/a.ipynb": attempt(course, "again")}
    import_download(course, "unit1", saved_zip(tmp_path / "e.zip", files))
    assert placed(course)[ids["ana"]] == attempt(course, "again")
    assert placed(course)["Ana"] == attempt(course, "Ana")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sets(st.text("aAéeÉ\u0301ß.* /\n", max_size=3), max_size=12))
def test_ids_are_distinct_safe_and_stable(raw):
    ids = student_ids(raw, set())
    assert len({unicodedata.normalize("NFC", name).lower() for name in ids.values()}) == len(raw)
    assert all(name and name == name.strip(". ") for name in ids.values())
    assert not set("*/\n") & set("".join(ids.values()))
    assert student_ids(raw, set(ids.values())) == ids


def test_the_command_lists_what_it_left_and_changes_nothing_twice(course, tmp_path, monkeypatch):
    monkeypatch.chdir(course.root)
    files = {
        moodle(101, "a.ipynb"): attempt(course, 1),
        moodle(102, "work\x1b[2J.pdf", "Sample Two"): b"%PDF",
        moodle(103, "work.zip"): zipped({FIRST: attempt(course, 3)})[:-30],
        "Sample Four_104_assignsubmission_onlinetext/onlinetext.html": b"<p>",
    }
    download = saved_zip(tmp_path / "d.zip", files)
    first = loopgrader("import", "unit1", download).output
    assert "work?[2J.pdf: not a notebook" in first
    assert "work.zip: a damaged zip" in first
    assert "onlinetext.html: online text" in first
    assert "102 (Sample Two) sent no notebook" in first
    assert "4 new" in first
    before = snapshot(course.root)
    second = loopgrader("import", "unit1", download, "-v").output
    assert "4 unchanged" in second
    assert f"a.ipynb -> 101/unit1/{FIRST}" in second
    assert snapshot(course.root) == before
