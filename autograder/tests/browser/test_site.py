"""From the site's link to a grade, with nothing installed."""

import pytest
from support.downloads import moodle, saved_zip
from support.lab import expect
from support.site import build, visiting
from support.submissions import EXERCISE, GRADE, UNIT, Draft
from support.term import exported, keep_exercises, succeed

pytestmark = pytest.mark.long


def test_a_student_answers_reloads_and_hands_in_for_full_marks(course, tmp_path):
    course = keep_exercises(course, EXERCISE)
    build(course, tmp_path / "www")
    solved = Draft(course).cells
    with visiting(tmp_path / "www") as site:
        expect(site.arrive()).to_contain_text("Your work is saved in this browser only")
        site.follow(EXERCISE)
        for position, cell in enumerate(solved):
            if cell["metadata"].get("nbgrader", {}).get("solution"):
                site.write(position, "".join(cell["source"]))
        site.wait_until_saved()

        expect(site.arrive().locator("tr", has_text="Exercise 1")).to_contain_text("Done")
        site.press("Pack my work")
        packed = site.download(site.notebook.locator(".ll-live a[download][href^='blob:']"))

    download = saved_zip(tmp_path / "moodle.zip", {moodle(7, "unit1.zip"): packed})
    succeed(course, "import", UNIT, download)
    succeed(course, *GRADE)
    assert list(exported(course).values()) == [("graded", 10)]
