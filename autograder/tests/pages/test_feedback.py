import re
import shutil
import zipfile
from dataclasses import replace
from datetime import datetime

import pytest
from support.downloads import loopgrader
from support.graded import FIRST, MARKUP, SECOND, THIRD, Page, hand_in
from support.submissions import GRADE
from support.term import use_late_plugin

from loopgrader.pages.feedback import write_feedback
from loopgrader.pages.statements import STATEMENTS
from loopgrader.scores import STATUSES, load_scores
from loopgrader.submissions.receipt import Receipt, write_receipt
from looplab import i18n


def pages(course):
    assert loopgrader("feedback", "unit1").exit_code == 0
    return {
        path.parents[1].name: Page(path) for path in course.root.glob("feedback/*/unit1/*.html")
    }


@pytest.fixture(scope="module")
def written(graded_once, tmp_path_factory):
    root = shutil.copytree(graded_once.root, tmp_path_factory.mktemp("written") / "course")
    course = replace(graded_once, root=root)
    paths = write_feedback(course, "unit1", load_scores(course, "unit1"))
    return {student: Page(path) for student, path in paths.items()}


def test_a_page_gives_the_total_each_check_repairs_and_missing_exercises(written):
    page = written["right"]
    assert page.text("header").endswith("right 20 / 60")
    assert "The agent answers with the tool's result 2 / 2" in page.text(FIRST)
    assert "The tool knows the whole table 1 / 1" in page.text(FIRST)
    assert "To revisit" not in page.text(FIRST)
    assert "my work (1).ipynb was recognised" in page.text(SECOND)
    assert "0 / 10 No notebook was handed in" in page.text(THIRD)


def test_a_failure_has_the_notebooks_diagnosis_its_trace_and_a_lesson(written):
    text = written["prints_too"].text(FIRST)
    assert "The tool returned nothing" in text
    assert "See the whole run" in text
    assert "To revisit: Lesson 1: Your first agent, in lessons/01_first_agent.ipynb." in text


def test_an_unreadable_notebook_is_named_and_there_is_no_total(written):
    page = written["prints"]
    assert "/ 60" not in page.text()
    assert "You have no total score" in page.text()
    assert "cut short or damaged" in page.text(THIRD)
    assert "/ 10" not in page.text(THIRD)
    assert "10 / 10" in page.text(SECOND)


def test_students_text_stays_text_and_hidden_inputs_stay_hidden(written, graded_once):
    page = written["echoes"]
    page.assert_inert()
    assert f"ECHO Spain {MARKUP}" in page.text()
    secret = graded_once.secret_file.read_text(encoding="utf-8").strip()
    for hidden in ("Japan", "Mexico", "Argentina", "Colombia", "UNSEEN", secret, "prints_too"):
        assert hidden not in page.html
    assert set(re.findall(r"ECHO (\w+)", page.html)) == {"Spain"}


def test_the_instructors_scores_comments_and_penalties_are_shown(graded):
    with graded.gradebook() as book:
        book.find_student("prints_too").first_name = MARKUP
        where = FIRST, "unit1", "prints_too"
        book.find_comment("tool_answer", *where).manual_comment = f"Close. {MARKUP}"
        book.find_grade("tool", *where).manual_score = 2.5
        book.find_grade("final", *where).extra_credit = 0.25
        book.find_assignment("unit1").duedate = datetime(2030, 1, 1)
        book.db.commit()
    (graded.submitted("prints_too", "unit1") / "timestamp.txt").write_bytes(b"2030-01-02")
    use_late_plugin(graded)
    page = pages(graded)["prints_too"]
    page.assert_inert()
    assert page.text("header").count(f"{MARKUP} 3.75 / 60") == 1
    assert "The total includes a penalty of 1." in page.text()
    assert f"From your instructor, on the part tool Close. {MARKUP}" in page.text(FIRST)
    assert "the part tool a score of 2.5 out of 3" in page.text(FIRST)
    assert "Extra credit on the part final: 0.25." in page.text(FIRST)


def test_no_page_shows_the_results_of_earlier_work(graded):
    assert "The tool returned nothing" in pages(graded)["prints_too"].text()
    hand_in(graded, "prints_too", FIRST)
    shutil.rmtree(graded.root / "submitted/echoes")
    with graded.gradebook() as book:
        book.remove_student("echoes")
    now = pages(graded)
    assert "echoes" not in now
    assert "Your latest work has not been graded yet." in now["prints_too"].text()
    assert "The tool returned nothing" not in now["prints_too"].text()
    assert " / " not in now["prints_too"].text()


def test_every_status_has_a_statement_and_no_score(graded):
    student = load_scores(graded, "unit1")["prints_too"]
    for status in STATUSES.keys() - {"graded"}:
        exercises = {
            name: replace(exercise, status=status, score=None)
            for name, exercise in student.exercises.items()
        }
        unscored = replace(student, status=status, score=None, exercises=exercises)
        text = Page(write_feedback(graded, "unit1", {student.id: unscored})[student.id]).text()
        assert STATEMENTS[status] in text
        assert " / " not in text


def test_pages_speak_the_courses_edition(graded, monkeypatch):
    class Marked:
        def gettext(self, message):
            return f"«{message}»"

        def ngettext(self, singular, plural, count):
            return f"«{plural}»"

    english = i18n.translations("en")
    monkeypatch.setattr(i18n, "translations", lambda name: Marked() if name == "es" else english)
    paths = write_feedback(replace(graded, edition="es"), "unit1", load_scores(graded, "unit1"))
    page = Page(paths["right"])
    assert ("html", {"lang": "es"}) in page.tags
    for phrase in ("«Every check passed»", "«No notebook was handed", "«The file my work"):
        assert phrase in page.text()
    assert i18n.current_edition() == "en"


def test_an_id_that_is_a_path_gets_no_page(graded):
    with graded.gradebook() as book:
        book.add_student("../release")
        book.add_student("absent")
    result = loopgrader("feedback", "unit1")
    assert "cannot be a folder's name:\n  ../release" in result.output
    assert not (graded.release("unit1") / "feedback.html").exists()
    assert "Nothing was received" in Page(graded.feedback_page("absent", "unit1")).text()


def as_moodle_reads(entry):
    """The participant, plugin and file name, by the rule of Moodle's `importziplib.php`."""
    folder, file = entry.split("/")
    _name, participant, plugin_type, plugin, rest = folder.split("_", 4)
    return participant, plugin_type, plugin, rest + file


def test_a_moodle_class_gets_a_zip_that_reaches_the_right_people(graded):
    write_receipt(graded.submitted("right", "unit1"), Receipt("moodle", "101"))
    write_receipt(graded.submitted("prints", "unit1"), Receipt("moodle", "102"))
    write_receipt(graded.submitted("echoes", "unit1"), Receipt("canvas", "103"))
    shutil.copytree(graded.root / "submitted/untouched", graded.root / "submitted/104")
    with graded.gradebook() as book:
        book.find_student("prints").first_name = "../Sample_101_assignsubmission_file_/Ñ"
        book.db.commit()
    result = loopgrader("feedback", "unit1")
    assert "participant id:\n  104\n  echoes\n" in result.output
    with zipfile.ZipFile("unit1-moodle-feedback.zip") as archive:
        delivered = {as_moodle_reads(name): archive.read(name) for name in archive.namelist()}
    assert delivered == {
        (number, "assignsubmission", "file", "unit1-feedback.html"): (
            graded.feedback_page(student, "unit1").read_bytes()
        )
        for student, number in (("right", "101"), ("prints", "102"))
    }


def test_any_other_class_gets_a_zip_only_on_request(graded):
    assert "participant id" in loopgrader("feedback", "unit1", "--zip", "out.zip").stderr
    shutil.copytree(graded.root / "submitted/untouched", graded.root / "submitted/104")
    loopgrader("feedback", "unit1")
    assert not list(graded.root.glob("*.zip"))
    loopgrader("feedback", "unit1", "--zip", "out.zip")
    with zipfile.ZipFile("out.zip") as archive:
        assert [as_moodle_reads(name)[0] for name in archive.namelist()] == ["104"]


def test_a_regrade_writes_the_pages_again_and_says_so(graded):
    pages(graded)
    loopgrader("report", "unit1")
    hand_in(graded, "untouched", FIRST)
    output = loopgrader(*GRADE).output
    assert "Written again, to match:\n  the feedback pages\n  reports/unit1.html" in output
    assert "10 / 60" in Page(graded.feedback_page("untouched", "unit1")).text("header")
    report = Page(graded.report("unit1"))
    links = [attrs["href"] for _tag, attrs in report.tags if "feedback" in attrs.get("href", "")]
    assert links and all((graded.root / "reports" / link).exists() for link in links)


def test_comments_are_markdown_and_each_names_its_part(graded):
    comments = {
        "tool_answer": "**Close**, but:\n\n- use `return`\n\n![x](http://example.org/x.png)",
        "final_answer": "Neat. [x](javascript:alert(1))",
    }
    with graded.gradebook() as book:
        for cell, text in comments.items():
            book.find_comment(cell, FIRST, "unit1", "prints_too").manual_comment = text
        book.db.commit()
    page = pages(graded)["prints_too"]
    assert "<strong>Close</strong>" in page.html and "<li>use <code>return</code></li>" in page.html
    assert re.search("on the part tool Close.*on the part final Neat", page.text(FIRST))
    assert "<img" not in page.html and 'href="javascript' not in page.html


@pytest.mark.parametrize("name", ["Team Alpha", "Grupo 3", "The Agents", "Orcas"])
def test_a_teams_zip_is_written_only_on_request(graded, name):
    write_receipt(graded.submitted("right", "unit1"), Receipt("moodle", "7", name))
    write_receipt(graded.submitted("prints", "unit1"), Receipt("moodle", "8", "Red Pandas"))
    assert "right may be a team" in loopgrader("feedback", "unit1").output
    assert not list(graded.root.glob("*.zip"))
    loopgrader("feedback", "unit1", "--zip", "teams.zip")
    assert len(zipfile.ZipFile("teams.zip").namelist()) == 2


def test_a_worksheet_tells_a_team_that_is_named_like_a_person(graded):
    write_receipt(graded.submitted("right", "unit1"), Receipt("moodle", "7", "Red Pandas"))
    (graded.root / "sheet.csv").write_text(
        "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade)\n"
        "Participant 101,Sample One,Red Pandas,,60.00,-\n",
        encoding="utf-8",
    )
    assert loopgrader("export", "unit1", "--into", "sheet.csv", "-o", "filled.csv").exit_code == 0
    assert "right may be a team" in loopgrader("feedback", "unit1").output
    assert not list(graded.root.glob("*.zip"))
