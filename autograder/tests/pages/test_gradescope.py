import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pytest
from support.downloads import loopgrader
from support.graded import FIRST, MARKUP, SECOND, THIRD, hand_in
from support.system import LIBRARIES, WITHOUT_LANDLOCK, needs_confinement, runtime_for_any_user

from loopgrader.confinement import unprivileged
from loopgrader.gradescope.results_json import results
from loopgrader.scores import load_scores
from loopgrader.submissions.record import NotebookRecord, Record
from looplab.notebooks.note import Note

POINTS = defaultdict(lambda: 10)


@pytest.fixture(scope="module")
def bundle(graded_once, tmp_path_factory):
    path = tmp_path_factory.mktemp("bundle") / "bundle.zip"
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(graded_once.root)
        assert "60 autograder points" in loopgrader("gradescope", "unit1", "-o", path).output
    return path


@pytest.fixture
def root(bundle):
    """Gradescope's layout, in a folder that every user can enter, as `/autograder` is.

    In place of running setup.sh, the bundle's own code is put in front of this Python's.
    """
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        root = Path(scratch, "autograder")
        shutil.unpack_archive(bundle, root / "source")
        shutil.copytree(root / "source/kit", root.with_name("kit"))
        Path(shutil.copy(root / "source/run_autograder", root)).chmod(0o755)
        (root / "submission").mkdir()
        (root / "submission_metadata.json").write_text("{}", encoding="utf-8")
        yield root


def run_autograder(root, *wrapper, runtime=sys.prefix):
    environment = {
        "PATH": os.defpath,
        "LOOPGRADER_RUNTIME": str(runtime),
        "PYTHONPATH": f"{root.with_name('kit')}:{LIBRARIES}",
    }
    command = [*wrapper, root / "run_autograder"]
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, check=True)
    written = json.loads((root / "results/results.json").read_bytes())
    assert_follows_the_spec(written)
    return written, (done.stdout + done.stderr).decode()


def assert_follows_the_spec(written):
    assert "score" in written or all("score" in test for test in written["tests"])
    assert written["output_format"] == written["test_output_format"] == "text"
    assert written["stdout_visibility"] == "hidden"
    for test in written["tests"]:
        assert test["status"] in ("passed", "failed")
        assert test["visibility"] in ("visible", "after_published")
        assert 0 <= test.get("score", 0) <= test.get("max_score", 0)


def total(written, exercise):
    return sum(test["score"] for test in written["tests"] if test["tags"] == [exercise])


def test_the_bundle_has_its_scripts_pins_and_secret_and_no_students(bundle, graded_once):
    with zipfile.ZipFile(bundle) as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o111
            assert archive.read(script).startswith(b"#!/usr/bin/env bash\n")
        assert b"\nlangchain==" in archive.read("kit/versions.txt")
        assert archive.read("course/hidden/secret") == graded_once.secret_file.read_bytes()
        names = archive.namelist()
    assert not [n for n in names if n.startswith(("course/submitted", "course/gradebook"))]
    # Students' code can read what is installed.
    assert not [n for n in names if n.startswith("kit/") and n.endswith((".ipynb", "hidden.py"))]


@needs_confinement
def test_it_agrees_with_grade_and_says_what_it_could_not_read(root, graded_once):
    shutil.copytree(graded_once.submitted("prints", "unit1"), root / "submission/my work")
    written, log = run_autograder(root)
    graded = load_scores(graded_once, "unit1")["prints"]
    assert written["extra_data"] == {"status": graded.status}, log
    for name, exercise in graded.exercises.items():
        assert total(written, name) == (exercise.score or 0)
    assert (total(written, FIRST), total(written, SECOND)) == (2, 10)
    assert sum(test["max_score"] for test in written["tests"]) == 60
    assert f"{THIRD}: A file could not be read" in written["output"]
    assert "is not a grade" in written["output"]
    assert "The tool returned nothing" in written["tests"][0]["output"]


@needs_confinement
def test_without_landlock_students_code_is_still_shut_out(root, course):
    runtime = runtime_for_any_user(root.with_name("runtime"))
    note = Path("/tmp", root.parent.name + "-note")
    private = [
        root / "source/course/hidden/secret",
        root / f"source/course/hidden/{FIRST}.py",
        root / f"source/course/source/unit1/{FIRST}.ipynb",
        root / "submission_metadata.json",
    ]
    # It spoils its own answer unless each of these is denied and its own folder works.
    probe = f"""
import fractions, os
def is_denied(*arguments):
    try:
        open(*arguments).close()
    except PermissionError:
        return True
kept, get_population = get_population, None
assert os.getuid() and all(map(is_denied, {list(map(str, private))}))
assert is_denied("{root}/results/results.json", "a") and not is_denied("own.txt", "w")
open("{note}", "w").close()
get_population = kept
"""
    shutil.copy(hand_in(course, "probe", FIRST, extra=probe), root / "submission")
    reader = f'if os.path.exists("{note}"):\n    del get_weather'
    shutil.copy(hand_in(course, "probe", SECOND, extra=f"import os\n{reader}"), root / "submission")
    written, log = run_autograder(root, sys.executable, "-c", WITHOUT_LANDLOCK, runtime=runtime)
    assert "Landlock cannot be used here" in log
    assert written["extra_data"] == {"status": "graded"}, log
    assert (total(written, FIRST), total(written, SECOND)) == (10, 10)
    assert not note.exists()


@needs_confinement
def test_changing_user_is_refused_if_it_would_guard_nothing():
    with pytest.raises(RuntimeError, match=r"every user can enter /usr|only root can"):
        unprivileged.prepare(Path("unused"), [Path("/usr")])


@needs_confinement
def test_a_grader_that_cannot_start_says_so(root):
    written, log = run_autograder(root, runtime=root / "nowhere")
    assert "This is not your mistake" in written["output"]
    assert "is not a grade" in written["output"]
    assert written["extra_data"] == {"status": "grader_error"}
    assert "not graded" in log


def test_what_a_student_sees_does_not_depend_on_the_hidden_checks(graded_once):
    def seen(record):
        written = results(record, POINTS)
        return {**written, "tests": [t for t in written["tests"] if t["visibility"] == "visible"]}

    record = load_scores(graded_once, "unit1")["echoes"].record
    notebook = record.notebooks[FIRST]
    passing = tuple(replace(r, status="passed") if r.hidden else r for r in notebook.results)
    assert passing != notebook.results
    other = replace(
        record, notebooks=record.notebooks | {FIRST: replace(notebook, results=passing)}
    )
    assert seen(record) == seen(other)
    assert MARKUP in seen(record)["tests"][0]["output"]
    assert "Japan" not in json.dumps(results(record, POINTS))


@pytest.mark.parametrize(
    ("status", "words"),
    [
        ("grader_error", "not your mistake"),
        ("timed_out", "ran out of time"),
        ("missing", "None of your files is an exercise"),
    ],
)
def test_no_zero_is_silent(status, words):
    written = results(Record({FIRST: NotebookRecord(FIRST, status, problem=Note("Japan"))}), POINTS)
    assert_follows_the_spec(written)
    assert words in written["output"]
    assert "Japan" not in json.dumps(written)
