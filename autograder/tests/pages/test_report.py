from dataclasses import replace

import pytest
from support.browser import browser_page
from support.downloads import loopgrader
from support.graded import FIRST, MARKUP, Page, hand_in

from loopgrader.pages import tallies
from loopgrader.scores import load_scores


def report(course):
    assert loopgrader("report", "unit1").exit_code == 0
    return Page(course.root / "reports/unit1.html")


@pytest.fixture(scope="module")
def scores(graded_once):
    return load_scores(graded_once, "unit1")


def test_the_report_has_the_classes_figures(graded):
    with graded.gradebook() as book:
        book.find_student("untouched").first_name = MARKUP
        book.db.commit()
    page = report(graded)
    page.assert_inert()
    assert "Graded4 / 5" in page.text()
    assert "0–9 percent:3" in page.text("scores")
    assert "30–39 percent:1" in page.text("scores")
    assert "The agent answers with the tool's result 20%" in page.text("checks")
    assert "2 students The tool returned nothing" in page.text("mistakes")
    assert "Lesson 1: Your first agent 2 in 01_one_tool" in page.text("mistakes")
    attention = page.text("attention")
    assert "prints 03_inspect_flow.ipynb: The file is cut short" in attention
    assert f"{MARKUP} untouched0Under half marks. Not started: 01_one_tool." in attention


def test_a_mistake_counts_students_and_not_checks(scores):
    results = scores["prints"].exercises[FIRST].record.results
    assert sum(result.mistake == "tool_returns_nothing" for result in results) > 1
    found = tallies.mistakes(scores.values())
    assert found[0].students == {"prints", "prints_too"}
    assert not any("untouched" in tally.students for tally in found)


def test_results_of_earlier_work_are_not_counted(graded):
    hand_in(graded, "prints_too", FIRST)
    page = report(graded)
    assert "1 student The tool returned nothing" in page.text("mistakes")
    assert "No score, work changed (1)" in page.text("attention")


def test_passing_only_the_visible_checks_is_a_concern(scores):
    exercise = scores["right"].exercises[FIRST]
    student = replace(scores["right"], score=50, exercises={FIRST: exercise})
    assert tallies.concerns(student) == []
    results = [replace(r, status="failed") if r.hidden else r for r in exercise.record.results]
    fitted = replace(exercise, record=replace(exercise.record, results=tuple(results)))
    assert tallies.concerns(replace(student, exercises={FIRST: fitted})) == [
        "Passes every visible check and no hidden one: 01_one_tool"
    ]


@pytest.mark.parametrize(
    ("score", "band"),
    [(0, "0–9"), (5.99, "0–9"), (6, "10–19"), (42, "70–79"), (59.9, "90–99"), (62, "100")],
)
def test_bands(scores, score, band):
    assert tallies.distribution([replace(scores["right"], score=score)])[band] == 1


def test_only_all_is_100_percent_and_only_none_is_0():
    assert [tallies.percent(n, 600) for n in (0, 1, 300, 599, 600)] == [0, 1, 50, 99, 100]


@pytest.mark.parametrize(
    "arguments",
    [
        ("report", "-o", "feedback/right/unit1/class.html"),
        ("report", "-o", "reports/../release/unit1/class.html"),
        ("feedback", "--zip", "lessons/all.zip"),
        ("gradescope", "-o", "source/unit1/bundle.zip"),
        ("report", "-o", "gradebook.db"),
    ],
)
def test_private_files_go_nowhere_that_does_harm(graded_once, monkeypatch, arguments):
    monkeypatch.chdir(graded_once.root)
    result = loopgrader(arguments[0], "unit1", *arguments[1:])
    assert result.exit_code == 1
    assert "can reach students" in result.stderr or "must end in .html" in result.stderr


def test_a_class_with_no_students_or_no_grades(course, monkeypatch):
    monkeypatch.chdir(course.root)
    assert "no students yet" in loopgrader("report", "unit1").stderr
    hand_in(course, "waiting", FIRST)
    assert "No score, not graded (1)" in report(course).text("attention")


def test_in_a_narrow_browser_the_policy_allows_the_styles_and_the_link_works(graded):
    loopgrader("feedback", "unit1")
    report(graded)
    with browser_page(viewport={"width": 360, "height": 800}, color_scheme="dark") as page:
        complaints = []
        page.on("console", lambda message: complaints.append(message.text))
        page.goto((graded.root / "reports/unit1.html").as_uri())
        assert page.locator(".histogram i").first.bounding_box()["width"] > 100
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.locator("#attention").get_by_text("echoes").click()
        page.wait_for_selector("#total")
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(17, 20, 24)"
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert complaints == []
