"""nbgrader's exchange, with `loopgrader grade` and `feedback` in the middle."""

import getpass
import sys

import pytest
from support.graded import Page
from support.submissions import FILE, GRADE, UNIT, Draft, command, hand_in
from support.term import configure, exported, succeed

from loopgrader.coursedir import Course

pytestmark = pytest.mark.long


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange on Windows.")
def test_from_release_to_fetched_feedback(small, tmp_path):
    exchange = f"c.Exchange.root = '{tmp_path}/exchange'\nc.Exchange.cache = '{tmp_path}/cache'"
    configure(small, exchange)
    home = Course(tmp_path / "home", "en")
    home.root.mkdir()
    configure(home, f"{exchange}\nc.CourseDirectory.course_id = 'agents'")

    command(small, "nbgrader", "release_assignment", UNIT)
    command(home, "nbgrader", "fetch_assignment", UNIT)
    (home.root / UNIT / FILE).write_bytes(bytes(Draft(small)))
    (home.root / UNIT / "03_inspect_flow.ipynb").unlink()
    command(home, "nbgrader", "submit", UNIT)
    command(small, "nbgrader", "collect", UNIT)
    hand_in(small, "by_mail", Draft(small, None))
    with small.gradebook() as gradebook:
        gradebook.add_student("absent")
    succeed(small, *GRADE)
    succeed(small, "feedback", UNIT)
    command(small, "nbgrader", "release_feedback", UNIT)
    command(home, "nbgrader", "fetch_feedback", UNIT)

    (fetched,) = home.root.glob(f"{UNIT}/feedback/*/*")
    assert fetched.name == "01_one_tool.html"
    assert Page(fetched).text("header").endswith(f"{getpass.getuser()} 10 / 20")
    assert exported(small)[getpass.getuser()] == ("graded", 10)
