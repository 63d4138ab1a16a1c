import shutil

import pytest
from support.submissions import EXERCISE, FILE, GRADE, Draft, hand_in
from support.term import keep_exercises, succeed

from loopgrader.coursedir import Course

SECOND = "03_inspect_flow"


@pytest.fixture(scope="session")
def small_pristine(pristine_course, tmp_path_factory):
    """A course of two exercises: read it, never change it."""
    root = shutil.copytree(pristine_course.root, tmp_path_factory.mktemp("small") / "course")
    return keep_exercises(Course.open(root), EXERCISE, SECOND)


@pytest.fixture(scope="session")
def graded_pristine(small_pristine, tmp_path_factory):
    """In it, ana has 20 and ben, who left a part and an exercise, has 8. Both came a day late."""
    course = Course.open(shutil.copytree(small_pristine.root, tmp_path_factory.mktemp("g") / "c"))
    hand_in(course, "ana", Draft(course))
    hand_in(course, "ana", Draft(course, exercise=SECOND), f"{SECOND}.ipynb")
    hand_in(course, "ben", Draft(course).undo("final_answer"), FILE)
    for student in ("ana", "ben"):
        hand_in(course, student, b"2030-03-02 12:00:00 UTC", "timestamp.txt")
    succeed(course, *GRADE)
    return course


@pytest.fixture
def small(small_pristine, tmp_path):
    return Course.open(shutil.copytree(small_pristine.root, tmp_path / "course"))


@pytest.fixture
def graded(graded_pristine, tmp_path):
    return Course.open(shutil.copytree(graded_pristine.root, tmp_path / "course"))
