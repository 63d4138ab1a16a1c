"""Formgrader, in a real browser, on a course that loopgrader has graded."""

import pytest
from support.browser import browser_page, find_browser, jupyter_server
from support.submissions import EXERCISE, UNIT, Draft, grade, hand_in
from support.system import needs_confinement

from loopgrader.scores import load_scores

pytestmark = needs_confinement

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
