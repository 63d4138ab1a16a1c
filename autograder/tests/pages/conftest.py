import shutil

import pytest
from support.graded import graded_class

from loopgrader.coursedir import Course


@pytest.fixture(scope="session")
def graded_once(pristine_course, tmp_path_factory):
    return graded_class(pristine_course, tmp_path_factory.mktemp("graded") / "course")


@pytest.fixture
def graded(graded_once, tmp_path, monkeypatch):
    """A copy of the graded class, as the working directory."""
    course = Course.open(shutil.copytree(graded_once.root, tmp_path / "course"))
    monkeypatch.chdir(course.root)
    return course
