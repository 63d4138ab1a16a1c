"""`loopgrader due`, and what a late attempt can and cannot do to a score."""

import zipfile

import httpx
import pytest
from support.browser import jupyter_server
from support.downloads import moodle, saved_zip, worksheet
from support.graded import Page
from support.submissions import EXERCISE, FILE, GRADE, UNIT, Draft, command, hand_in
from support.term import exported, graded_cell, mark, refused, source_cells, succeed

from loopgrader.scores import load_scores

SECOND = "03_inspect_flow"
NOON = "2030-03-01 12:00 UTC"


def due(course, *arguments):
    return succeed(course, "due", UNIT, *arguments)


def scores(course):
    """Each is also what stock nbgrader adds up."""
    ours = {
        name: s.status if s.score is None else s.score
        for name, s in load_scores(course, UNIT).items()
    }
    with course.gradebook() as gradebook:
        for row in gradebook.assignment_submissions(UNIT):
            if not isinstance(ours[row.student_id], str):
                assert row.score - row.late_submission_penalty == pytest.approx(
                    ours[row.student_id]
                )
    return ours


def upload(course, day, **work):
    """At 11:00 UTC on that day of March. Each student's work is a list of notebooks."""
    files = {f"{name}/{n}.ipynb": bytes(one) for name in work for n, one in enumerate(work[name])}
    files |= {f"{name}/timestamp.txt": f"2030-03-{day:02} 11:00 UTC" for name in work}
    succeed(course, "import", UNIT, saved_zip(course.root.parent / "d.zip", files))


def test_each_day_begun_costs_its_share_after_the_grace(graded):
    """Both came on 2 March at 12:00 UTC."""
    said = due(graded, "2030-03-01 07:00 America/Lima", "--per-day", "10%")
    assert "ana: from 20 to 18" in said and "2030-03-01 12:00:00 UTC (Friday" in said
    assert scores(graded) == {"ana": 18, "ben": 7.2}
    due(graded, "2030-03-01", "06:59", "UTC-5")
    assert scores(graded) == {"ana": 16, "ben": 6.4}
    due(graded, "2030-03-02 11:45 UTC", "--grace", "15")
    assert scores(graded) == {"ana": 20, "ben": 8}
    due(graded, "2030-01-01 00:00 UTC")
    assert scores(graded) == {"ana": 0, "ben": 0}
    due(graded, "none")
    assert scores(graded) == {"ana": 20, "ben": 8}


def test_an_extension_is_a_date_and_may_come_before_the_work(graded):
    (graded.root / "class.csv").write_text("id,name\ncam,Sample Three", "utf-8")
    succeed(graded, "roster", "class.csv")
    due(graded, NOON, "--per-day", "10")
    assert "cam (Sample Three): 2030-03-04" in due(
        graded, "2030-03-04 12:00", "--student", "sample three"
    )
    assert scores(graded)["cam"] == "no_submission"
    succeed(graded, "release")
    upload(graded, 5, cam=[Draft(graded)])
    succeed(graded, *GRADE)
    assert scores(graded)["cam"] == 9
    for day, score in (("02-20", 9), ("03-06", 10), ("03-01", 9)):
        due(graded, f"2030-{day} 12:00 UTC")
        assert scores(graded)["cam"] == score
    due(graded, "none", "--student", "cam")
    assert scores(graded)["cam"] == 6


def test_what_is_refused_changes_nothing(graded):
    def cause(*arguments):
        return refused(graded, "due", UNIT, *arguments)

    assert "deadline first" in cause(NOON, "--student", "ana")
    assert "need a deadline" in cause("--per-day", "10")
    assert "has no time of day" in cause("2030-03-01 Europe/Madrid")
    assert "four digits" in cause("30-03-01 12:00 UTC")
    assert "has no deadline" in due(graded)
    due(graded, NOON)
    assert "no extension" in cause("2030-02-01 12:00 UTC", "--student", "ana")
    assert "Nobody in the class" in cause(NOON, "--student", "anna")


def test_a_late_attempt_never_costs_points(small):
    whole, part, second = (
        Draft(small),
        Draft(small).undo("final_answer"),
        Draft(small, exercise=SECOND),
    )
    upload(small, 1, same=[whole], better=[part], worse=[whole], partial=[whole])
    upload(small, 2, same=[whole], better=[whole], worse=[part], partial=[second])
    succeed(small, *GRADE)
    assert scores(small) == {"same": 10, "better": 10, "worse": 8, "partial": 20}
    due(small, NOON, "--per-day", "10")
    assert scores(small) == {"same": 10, "better": 9, "worse": 10, "partial": 19}
    due(small, "--per-day", "50")
    assert scores(small) == {"same": 10, "better": 8, "worse": 10, "partial": 15}
    for student in ("better", "worse"):
        due(small, "2030-03-09 12:00 UTC", "--student", student)
    assert scores(small) == {"same": 10, "better": 10, "worse": 10, "partial": 15}
    due(small, "2030-02-28 12:00 UTC", "--per-day", "10")
    assert scores(small) == {"same": 9, "better": 10, "worse": 10, "partial": 17}
    said = succeed(small, *GRADE)
    assert f"worse: an earlier attempt counts in {EXERCISE}" in said and "4 unchanged" in said
    succeed(small, "feedback", UNIT)
    assert "An earlier attempt counts" in Page(small.feedback_page("worse", UNIT)).text(EXERCISE)


def test_manual_scores_stay_with_the_work_that_earned_them(small):
    with source_cells(small) as cells:
        cells.append(graded_cell("essay", "Why?", 5, essay=True))
    succeed(small, "release")
    whole = Draft(small).write("essay", "Because.")
    part = Draft(small).write("essay", "Because.").undo("final_answer")
    due(small, NOON, "--per-day", "50")
    upload(small, 1, ana=[part], ben=[whole])
    succeed(small, *GRADE)
    mark(small, "ana", "final", manual_score=1)
    for student in ("ana", "ben"):
        mark(small, student, "essay", manual_score=4)
    upload(small, 2, ana=[whole], ben=[Draft(small).write("essay", "No idea.")])
    succeed(small, *GRADE)
    assert scores(small) == {"ana": 8 + 1 + 4, "ben": 10 + 4}
    mark(small, "ana", "final", manual_score=None)
    mark(small, "ana", "essay", manual_score=5)  # It is the same essay in both.
    mark(small, "ben", "essay", manual_score=1)
    due(small, "--per-day", "0")
    assert scores(small) == {"ana": 10 + 5, "ben": 10 + 4}
    due(small, "--per-day", "50")
    assert scores(small) == {"ana": 8 + 1 + 5, "ben": 10 + 4}


def test_work_that_the_exchange_replaced_still_counts(graded):
    due(graded, "2030-03-02 13:00 UTC", "--per-day", "10")
    hand_in(graded, "ana", Draft(graded, None))
    hand_in(graded, "ana", b"2030-03-03 12:00:00 UTC", "timestamp.txt")
    succeed(graded, *GRADE)
    assert scores(graded)["ana"] == 20


def test_moodles_times_and_drafts_come_from_the_worksheet(small, tmp_path):
    names = {101: "Ana Uno", 102: "Ben Dos", 103: "Cam Tres"}
    work = {moodle(n, FILE, name): bytes(Draft(small)) for n, name in names.items()}
    download = saved_zip(tmp_path / "d.zip", work)
    rows = [
        (101, "Ana Uno", "a@x.org", "Friday, 1 March 2030, 11:59 PM"),
        (102, "Ben Dos", "b@x.org", "Saturday, 2 March 2030, 12:30 AM", "Submitted - 31 mins late"),
        (103, "Cam Tres", "c@x.org", "Friday, 1 March 2030, 9:00 AM", "Draft (not submitted)"),
    ]
    sheet = worksheet(tmp_path / "s.csv", *rows)
    due(small, "2030-03-01 23:59 UTC", "--per-day", "10")
    assert "no time is known for 3" in succeed(small, "import", UNIT, download)
    succeed(small, *GRADE)
    assert set(exported(small).values()) == {("time_unknown", None)}
    succeed(small, "import", UNIT, download, "--sheet", sheet)
    due(small, "2030-03-01 23:59 America/Lima")
    assert scores(small) == {"101": 10, "102": 9, "103": "draft"}
    assert "3 unchanged" in succeed(small, "import", UNIT, download)
    said = succeed(
        small, "import", UNIT, download, "--sheet", sheet, "--accept-drafts", "--timezone", "UTC"
    )
    assert "102 (Ben Dos) is late in Moodle and on time here" in said
    assert scores(small) == {"101": 10, "102": 10, "103": 10}


def test_each_download_keeps_its_own_worksheets_time(small, tmp_path):
    def bring(day, draft, *row):
        files = {moodle(101, FILE): bytes(draft)}
        download = saved_zip(tmp_path / "d.zip", files, when=(2030, 3, day, 20, 0, 0))
        sheet = worksheet(tmp_path / "s.csv", (101, "Sample One", "a@x.org", *row))
        return succeed(small, "import", UNIT, download, "--sheet", sheet)

    due(small, NOON, "--per-day", "10")
    bring(1, Draft(small).undo("final_answer"), "2030-03-01 09:00")
    assert "a draft; the work" in bring(2, Draft(small, None), "2030-03-02 08:00", "Draft")
    assert "Download the worksheet again" in bring(3, Draft(small), "2030-03-01 09:00")
    succeed(small, *GRADE)
    assert scores(small) == {"a@x.org": "time_unknown"}
    bring(3, Draft(small), "2030-03-02 09:00")
    bring(5, Draft(small), "2030-03-05 09:00")
    succeed(small, *GRADE)
    assert scores(small) == {"a@x.org": 9}


def test_a_current_moodles_zip_has_each_files_time(small, tmp_path):
    work = {
        zipfile.ZipInfo(moodle(n, FILE, f"Sample {n}"), (2030, 3, n, 20, 0, 0)): bytes(Draft(small))
        for n in (1, 2)
    }
    succeed(small, "import", UNIT, saved_zip(tmp_path / "d.zip", work))
    succeed(small, *GRADE)
    due(small, "2030-03-01 23:59 America/Lima", "--per-day", "10")
    assert scores(small) == {"1": 10, "2": 9}
    sheet = worksheet(tmp_path / "s.csv", (1, "Sample 1", "", "-", "Draft"), (2, "Sample 2", ""))
    said = succeed(small, "export", UNIT, "--into", sheet, "-o", "filled.csv")
    assert "Sample 1 (1): a draft in Moodle" in said and "'Grade': 1 of 2" in said


@pytest.mark.long
def test_stock_autograde_gives_the_same_penalty(small):
    with small.gradebook() as gradebook:
        gradebook.add_student("ana")
    due(small, NOON, "--per-day", "10", "--grace", "30")
    due(small, "2030-03-02 12:00 UTC", "--student", "ana")
    hand_in(small, "ana", Draft(small))
    hand_in(small, "ana", b"2030-03-04 12:20:00 UTC", "timestamp.txt")
    command(small, "nbgrader", "autograde", UNIT)
    assert scores(small) == {"ana": 8}


@pytest.mark.slow
def test_what_formgrader_saves_changes_the_stored_penalty(graded, tmp_path):
    due(graded, NOON, "--per-day", "10")
    with graded.gradebook() as gradebook:
        grade = gradebook.find_grade("final", EXERCISE, UNIT, "ben").id
    date = {"duedate_notimezone": "2030-02-28T12:00", "duedate_timezone": "+0000"}
    with (
        jupyter_server(graded.root, tmp_path / "home") as server,
        httpx.Client(timeout=120, trust_env=False) as web,
    ):
        for path, body, score in (
            (f"grade/{grade}", {"manual_score": 2}, 9),
            (f"assignment/{UNIT}", date, 8),
        ):
            web.put(server.url(f"formgrader/api/{path}"), json=body).raise_for_status()
            assert scores(graded)["ben"] == score
