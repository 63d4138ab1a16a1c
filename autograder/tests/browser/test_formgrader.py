"""Formgrader, in a real browser, on a course that loopgrader has graded."""

import re

import pytest
from support.browser import browser_page, find_browser, jupyter_server
from support.graded import Page
from support.submissions import EXERCISE, UNIT, Draft, grade, hand_in
from support.system import needs_confinement
from support.term import keep_exercises, set_due, use_late_plugin

from loopgrader.scores import load_scores

pytestmark = [pytest.mark.long, needs_confinement]

expect = pytest.importorskip("playwright.sync_api").expect

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"


def test_it_shows_scores_and_messages_and_takes_a_manual_score(course, tmp_path):
    find_browser()
    draft = Draft(course).add(f"{SCRIPT}\n\n[link](javascript:window.ran=1)", "setup", "markdown")
    draft.add(f"from IPython.display import HTML\nprint({SCRIPT!r})\nHTML({SCRIPT!r})", "tool")
    draft.write(
        "final_answer", f"def final_answer(agent, question):\n    raise OSError({SCRIPT!r})"
    )
    hand_in(course, "sample", draft)
    before = grade(course)[1]["sample"].score

    with jupyter_server(course.root, tmp_path / "home") as server, browser_page() as page:
        page.request.get(server.url("lab"))  # Formgrader's own pages set no login cookie.
        page.goto(server.url(f"formgrader/gradebook/{UNIT}/{EXERCISE}"))
        row = page.locator("tbody tr").first
        expect(row).to_contain_text(f"{before:g} / 10")
        page.goto(server.origin + row.get_by_role("link").first.get_attribute("href"))

        expect(page.get_by_text("2 of 2 checks passed")).to_be_visible()
        expect(page.get_by_text("Your code raised an exception.").first).to_be_visible()
        expect(page.locator("input#tool")).to_have_attribute("placeholder", "3")
        expect(page.locator("input#final")).to_have_attribute("placeholder", "0")
        expect(page.get_by_text("[link](javascript:")).to_be_visible()
        assert page.evaluate("window.ran") is None

        with page.expect_response(lambda response: response.request.method == "PUT") as saved:
            page.locator("input#final").fill("0.5")
            page.locator("input#final").blur()
        assert saved.value.ok

    assert load_scores(course, UNIT)["sample"].score == before + 0.5


def test_its_buttons_and_lists_follow_loopgrader(course, tmp_path):
    find_browser()
    course, escape = keep_exercises(course, EXERCISE), tmp_path / "escaped"
    hand_in(course, "ana", Draft(course).add(f"open({str(escape)!r}, 'w')"), "renamed.ipynb")
    hand_in(course, "ana", b"2030-03-02 12:00:00 UTC", "timestamp.txt")
    hand_in(course, "ben", b"%PDF", "work.pdf")
    use_late_plugin(course)
    set_due(course, "2030-03-01 12:00:00 UTC")
    grade(course, students=["ben"])

    with jupyter_server(course.root, tmp_path / "home") as server, browser_page() as page:
        page.request.get(server.url("lab"))

        def row(student):
            page.goto(server.url(f"formgrader/manage_submissions/{UNIT}"))
            return page.locator("tbody tr", has_text=student)

        def press(student, button, says):
            row(student).locator(f".{button} a").click()
            expect(page.locator("#success-modal")).to_contain_text(says)

        def open_notebook(student):
            page.goto(server.url(f"formgrader/manage_students/{student}/{UNIT}"))
            link = page.locator("tbody tr").get_by_role("link").first
            page.goto(server.origin + link.get_attribute("href"))

        def saving(action):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                action()

        press("ana", "autograde", "was recognised as this exercise")
        assert not escape.exists()
        expect(row("ana")).to_contain_text("9 / 10")
        press("ana", "generate-feedback", "Pages: 2")
        assert "9 / 10" in Page(course.feedback_page("ana", UNIT)).text("header")
        set_due(course, "2030-02-26 12:00:00 UTC")
        expect(row("ana")).to_contain_text("6 / 10")

        expect(row("ben")).to_contain_text("needs manual grading")
        open_notebook("ben")
        for part in ("tool", "agent", "final", "hidden"):
            page.locator(f"input#{part}").fill("1")
            saving(page.locator(f"input#{part}").blur)
        expect(row("ben").locator(".status")).to_have_text("graded")

        hand_in(course, "ben", Draft(course))
        expect(row("ben")).to_contain_text("needs autograding")
        press("ben", "autograde", "manual_score_outdated")
        open_notebook("ben")
        for left in (4, 3, 2, 1):
            expect(page.locator(".mark-graded:visible")).to_have_count(left)
            saving(page.locator(".mark-graded:visible").first.click)
        expect(row("ben")).to_contain_text(re.compile(r"graded\s*4 / 10"))
