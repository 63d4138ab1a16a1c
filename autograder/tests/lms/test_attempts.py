"""The latest attempt wins, nothing is lost, and no time is invented."""

from datetime import datetime
from itertools import permutations
from zoneinfo import ZoneInfo

import pytest
from nbgrader.coursedir import CourseDirectory
from support.downloads import FIRST, attempt, moodle, saved_folder, saved_zip, snapshot, zipped

from loopgrader.intake.importing import import_download
from loopgrader.submissions.dates import find_zone
from looplab.errors import UserError

NAMES = {
    "moodle": moodle(101, FIRST),
    "canvas": "one_101_{number}_a.ipynb",
    "blackboard": "unit1_101_attempt_2026-12-{day:02}-09-00-00_a.ipynb",
    "folders": "101/a.ipynb",
}


def current(course, file=FIRST):
    return (course.submitted("101", "unit1") / file).read_bytes()


def kept(course):
    return {path.read_bytes() for path in (course.root / "attempts").rglob("*.ipynb")}


def time_for_nbgrader(course, student="101"):
    return CourseDirectory().get_existing_timestamp(str(course.submitted(student, "unit1")))


def hand_in(course, day, files, **options):
    path = saved_zip(course.root.parent / "d.zip", files, when=(2026, 12, day, 9, 0, 0))
    return import_download(course, "unit1", path, **options)


@pytest.mark.parametrize("platform", NAMES)
@pytest.mark.parametrize("days", list(permutations([8, 9, 10]))[::2])
def test_downloads_in_any_order_end_with_the_latest(course, platform, days):
    for day in (*days, 8):
        name = NAMES[platform].format(day=day, number=day)
        outcome = hand_in(course, day, {name: attempt(course, day)})
    assert current(course) == attempt(course, 10)
    assert kept(course) == {attempt(course, 8), attempt(course, 9)}
    assert "newer work stays" in outcome.students[0].notes[0]


def test_an_unpacked_download_seen_before_does_not_come_back(course, tmp_path):
    for mark in (1, 2, 1):
        files = {moodle(101, FIRST): attempt(course, mark)}
        import_download(course, "unit1", saved_folder(tmp_path / "d", files))
    assert current(course) == attempt(course, 2)


def test_a_student_may_go_back_to_an_earlier_version(course):
    for day, mark in [(1, "a"), (2, "b"), (3, "a")]:
        hand_in(course, day, {moodle(101, FIRST): attempt(course, mark)})
    assert current(course) == attempt(course, "a")
    assert attempt(course, "b") in kept(course)


def test_resubmitting_one_notebook_keeps_the_others(course):
    second = f"{list(course.assignment('unit1').exercises)[1]}.ipynb"
    files = {
        "unit1_101_attempt_2026-12-01-09-00-00_a.ipynb": attempt(course, 1),
        "unit1_101_attempt_2026-12-01-09-00-00_b.ipynb": attempt(course, 1, second),
        "unit1_101_attempt_2026-12-02-09-00-00_a.ipynb": attempt(course, 2),
        "unit1_101_attempt_2026-12-09-09-00-00_thanks.pdf": b"%PDF",
    }
    hand_in(course, 20, files, zone=ZoneInfo("UTC"))
    assert current(course) == attempt(course, 2)
    assert current(course, second) == attempt(course, 1, second)
    assert kept(course) == {attempt(course, 1)}
    assert time_for_nbgrader(course) == datetime(2026, 12, 2, 9)
    before = snapshot(course.root)
    hand_in(course, 21, files)
    assert snapshot(course.root) == before


def test_the_instructors_own_files_are_never_lost(course):
    target = saved_folder(course.submitted("101", "unit1"), {FIRST: b"placed by hand"}) / FIRST
    hand_in(course, 1, {moodle(101, FIRST): b"{cut"})
    target.write_bytes(b"mended by hand")
    hand_in(course, 2, {moodle(101, FIRST): b"{cut", moodle(101, "a.pdf"): b""})
    assert current(course) == b"mended by hand"
    hand_in(course, 3, {moodle(101, FIRST): attempt(course, 3)})
    assert current(course) == attempt(course, 3)
    assert kept(course) == {b"placed by hand", b"mended by hand"}


@pytest.mark.parametrize(
    ("clock", "zone", "utc", "uncertain"),
    [
        ("9:05:00 PM CET", None, datetime(2026, 12, 14, 20, 5), 0),
        ("21:05:00 o'clock GMT", None, datetime(2026, 12, 14, 21, 5), 0),
        ("9:05:00 PM CST", None, datetime(2026, 12, 14, 13, 5), 1),
        ("9:05:00 PM CST", "america/chicago", datetime(2026, 12, 15, 3, 5), 0),
        ("4:05:00 PM CET", None, datetime(2026, 12, 14, 7, 5), 1),
        ("", None, datetime(2026, 12, 14, 7, 5), 1),
    ],
)
def test_blackboard_times(course, clock, zone, utc, uncertain):
    prefix = "Unit_1_s_one_attempt_2026-12-14-21-05-00"
    receipt = (
        "Name: Sample One (s_one)\r\nAssignment: Unit_1\r\n"
        f"Date Submitted: Monday, December 14, 2026 {clock}\r\n\r\nComments:\r\n21:05:00 JST"
    )
    files = {f"{prefix}.txt": receipt, f"{prefix}_a.ipynb": attempt(course, 1)}
    hand_in(course, 20, files)
    outcome = hand_in(course, 20, files, zone=zone and find_zone(zone))
    assert time_for_nbgrader(course, "s_one") == utc
    assert outcome.uncertain_times == uncertain
    assert outcome.students[0].receipt.name == "Sample One"


def test_an_unknown_zone_is_named():
    with pytest.raises(UserError, match="'Madrid' is not a time zone"):
        find_zone("Madrid")


def test_nbgraders_timestamp_counts_unless_the_student_packed_it(course):
    work = {FIRST: attempt(course, 1), "timestamp.txt": "2026-12-14 09:05:00.000000 UTC"}
    files = {f"101/unit1/{name}": data for name, data in work.items()}
    hand_in(
        course, 1, {"101/unit2/timestamp.txt": "2027-03-01"} | files | {"102.zip": zipped(work)}
    )
    assert time_for_nbgrader(course) == datetime(2026, 12, 14, 9, 5)
    assert time_for_nbgrader(course, "102") is None
    hand_in(course, 20, {"101/a.ipynb": attempt(course, 2)})
    assert time_for_nbgrader(course) is None
