"""The class report on a phone."""

import pytest
from support.browser import browser_page, find_browser
from support.submissions import UNIT, Draft, grade, hand_in
from support.term import succeed

pytestmark = pytest.mark.long

WIDTH = 375


def test_each_total_and_status_is_on_the_screen(course):
    find_browser()
    hand_in(course, "ana", Draft(course))
    hand_in(course, "ben", b"")
    with course.gradebook() as gradebook:
        gradebook.add_student("ben", first_name="Muestra", last_name="Núñez de la Torre")
    grade(course)
    succeed(course, "report", UNIT)
    with browser_page(viewport={"width": WIDTH, "height": 800}) as page:
        page.goto(course.report(UNIT).as_uri())
        page.locator("#everyone summary").click()
        for cell in (page.locator("#everyone td b"), page.locator("#everyone td.dim")):
            box = cell.bounding_box()
            assert box["x"] + box["width"] <= WIDTH
