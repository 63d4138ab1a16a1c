import pytest
from support.submissions import QUICK, UNIT, Draft

from loopgrader.grading.grader import Grader


@pytest.fixture(scope="module")
def grader(pristine_course):
    """Warm, confined where the system can, and with short time limits."""
    with Grader(pristine_course, UNIT, QUICK) as grader:
        yield grader


@pytest.fixture
def right(pristine_course):
    return Draft(pristine_course)


@pytest.fixture
def unsolved(pristine_course):
    return Draft(pristine_course, None)
