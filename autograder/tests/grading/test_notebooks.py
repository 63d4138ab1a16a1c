"""Reading notebooks, and finding each exercise among a student's files."""

import json

import pytest
from support.submissions import EXERCISE, FILE, Draft

from loopgrader.submissions.recogniser import Recogniser
from loopgrader.submissions.work import find_work
from looplab.notebooks import reader
from looplab.notebooks.reader import UnreadableNotebook, parse_notebook, read_notebook


@pytest.fixture(scope="module")
def recogniser(pristine_course):
    return Recogniser(pristine_course)


@pytest.fixture
def find(tmp_path, recogniser):
    def find(files):
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(bytes(data))
        return find_work(tmp_path, [EXERCISE], recogniser)

    return find


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_the_encoding_makes_no_difference(right, encoding):
    text = json.dumps(right.content, ensure_ascii=False, indent=1).replace("\n", "\r\n")
    assert parse_notebook(text.encode(encoding)) == parse_notebook(bytes(right))


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b" \n", reader.EMPTY),
        (b'{"cells": [{"cell_type": "co', reader.DAMAGED),
        (b"<html>", reader.DAMAGED),
        (b"[1]", reader.DAMAGED),
        (b'{"cells": [1]}', reader.DAMAGED),
        (b'{"cells": [{"source": [1]}]}', reader.DAMAGED),
        (b"[" * 100_000, reader.DAMAGED),
        (json.dumps({"cells": [{}] * 2001}).encode(), reader.TOO_LARGE),
        (json.dumps({"cells": [{"source": "x" * 2**22}]}).encode(), reader.TOO_LARGE),
        (b'{"cells": [], "metadata": [' + b"{}," * 2**21 + b"{}]}", reader.TOO_LARGE),
    ],
    ids=range(10),
)
def test_an_unreadable_file_says_why(data, reason):
    with pytest.raises(UnreadableNotebook) as raised:
        parse_notebook(data)
    assert str(raised.value) == reason


def test_every_exercise_is_known_by_its_content(pristine_course, recogniser):
    for exercise in pristine_course.syllabus.exercises:
        draft = Draft(pristine_course, exercise=exercise).strip()
        assert recogniser.exercise_of(parse_notebook(bytes(draft)), FILE) == exercise
        draft.cells[:] = [cell for cell in draft.cells if exercise not in cell["source"]]
        assert recogniser.exercise_of(parse_notebook(bytes(draft)), "Untitled.ipynb") == exercise


def test_lessons_and_the_start_page_are_no_exercises(pristine_course, recogniser):
    root = pristine_course.root
    for path in [root / "start.ipynb", *root.glob("lessons/*.ipynb")]:
        assert recogniser.exercise_of(read_notebook(path), FILE) is None, path.name


@pytest.mark.parametrize("name", [f"{EXERCISE} (1).ipynb", "unit1/Mine.IPYNB", f"{FILE}.txt"])
def test_a_renamed_file_is_found_and_reported(find, right, name):
    found = find({name: right, f".ipynb_checkpoints/{FILE}": b"", f"._{FILE}": b""}).found[EXERCISE]
    assert found.notebook
    assert [note.english for note in found.repairs] == [
        f"The file {name} was recognised as this exercise."
    ]


def test_the_worked_copy_wins_over_the_starter(find, right, unsolved):
    found = find({FILE: unsolved, "copy.ipynb": right}).found[EXERCISE]
    assert found.file == "copy.ipynb"
    assert FILE in found.repairs[0].english


def test_a_starter_does_not_hide_a_damaged_copy(find, right, unsolved):
    found = find({FILE: unsolved, f"{EXERCISE} (1).ipynb": bytes(right)[:900]}).found[EXERCISE]
    assert found.problem.message == reader.DAMAGED


@pytest.mark.parametrize("name", ["Untitled.ipynb", f"{EXERCISE}.pdf", "work.zip"])
def test_a_file_that_may_be_the_exercise_is_no_zero(find, name):
    assert name in find({name: b"?"}).found[EXERCISE].problem.english


def test_a_link_to_the_solution_is_not_followed(find, pristine_course, tmp_path):
    (tmp_path / FILE).symlink_to(pristine_course.source("unit1") / FILE)
    assert find({}).found[EXERCISE].notebook is None


def answers_alone(course, exercise="01_one_tool"):
    draft = Draft(course, exercise=exercise)
    draft.cells[:] = [c for c in draft.cells if c["metadata"].get("nbgrader", {}).get("solution")]
    return draft.strip()


def test_a_notebook_made_afresh_is_known_by_what_it_defines(pristine_course, recogniser):
    for exercise in pristine_course.syllabus.exercises:
        notebook = parse_notebook(bytes(answers_alone(pristine_course, exercise)))
        assert recogniser.exercise_of(notebook, "Untitled.ipynb") == exercise


def test_copies_rank_by_answers_wherever_they_stand(pristine_course, recogniser, right, unsolved):
    afresh = answers_alone(pristine_course)
    at_the_end = Draft(pristine_course, None).add("\n".join(c["source"] for c in afresh.cells))
    drafts = [right, at_the_end, afresh, Draft(pristine_course).undo("final_answer"), unsolved]
    left = [recogniser.unfinished(parse_notebook(bytes(d)), "01_one_tool") for d in drafts]
    assert left == [(0, 0, 0), (0, 0, 0), (0, 0, True), (1, 0, 0), (3, 0, 0)]
