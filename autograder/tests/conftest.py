import shutil

import pytest

from loopgrader.building.init import init_course
from loopgrader.coursedir import Course


@pytest.fixture(scope="session")
def pristine_course(tmp_path_factory):
    """A course straight from `init`, shared by many tests: read it, never change it."""
    return init_course(tmp_path_factory.mktemp("pristine"))[0]


@pytest.fixture(scope="session")
def spanish_course(tmp_path_factory):
    """The same, in the Spanish edition."""
    return init_course(tmp_path_factory.mktemp("spanish"), "es")[0]


@pytest.fixture
def course(pristine_course, tmp_path):
    """A course of this test's own."""
    return Course.open(shutil.copytree(pristine_course.root, tmp_path / "course"))
