"""When work came in, by the platform's sheet or by the dates in Moodle's zip."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta, tzinfo

from loopgrader.coursedir import Course
from loopgrader.gradebook.lateness import LatePolicy
from loopgrader.intake.attempts import Shelf, summed_up
from loopgrader.intake.layouts import Upload
from loopgrader.journal import Journal
from loopgrader.submissions.dates import Written
from loopgrader.submissions.people import Listed
from loopgrader.submissions.receipt import Attempt, Platform, read_receipt
from loopgrader.submissions.timestamps import settle, utc_of

_LONGEST_PACKING = timedelta(minutes=30)


def time_by_zip(uploads: list[Upload]) -> None:
    """A current Moodle dates each file by its upload, and an older one by the download."""
    dated = [(upload, time) for upload in uploads if (time := _clock(upload.uploaded))]
    times = [time for _upload, time in dated]
    for upload in uploads:
        upload.timed_by = "nothing"
    if times and max(times) - min(times) > _LONGEST_PACKING:
        for upload, time in dated:
            upload.submitted, upload.timed_by = str(time), "zip"


def _clock(text: str) -> datetime | None:
    """A zip that has no date for a file gives it 1980."""
    try:
        return datetime.fromisoformat(text) if text > "1981" else None
    except ValueError:
        return None


def time_by_sheet(upload: Upload, row: Listed, platform: Platform) -> None:
    """A time that came with the work stays, since a sheet has only the latest attempt's."""
    upload.draft = row.draft
    if row.submitted and (platform == "moodle" or not upload.submitted):
        upload.submitted, upload.timed_by = row.submitted, "sheet"


def is_of_other_files(history: list[Attempt], upload: Upload, digests: dict[str, str]) -> bool:
    """Whether the sheet's time is that of another download, so that the sheet is out of date."""
    timed = [a for a in history if (a.clock or a.timestamp)[:19] == upload.submitted[:19]]
    is_other = [a.order != upload.order and a.digests != digests for a in timed]
    return upload.timed_by == "sheet" and bool(timed) and all(is_other)


def doubts_about(
    row: Listed, timestamp: str, policy: LatePolicy, extension: timedelta | None
) -> Iterator[str]:
    """Where the platform's view of a deadline is not ours."""
    handed_in = utc_of(timestamp)
    if not (policy.due and handed_in):
        return
    if row.extended and not extension:
        yield "has an extension in Moodle and none here: give it with `loopgrader due --student`"
    elif row.late and handed_in + timedelta(minutes=1) <= policy.due:
        yield "is late in Moodle and on time here: check the deadline, and --timezone"
    elif row.late is False and policy.seconds_late(handed_in, extension):
        yield "is on time in Moodle and late here: check the deadline, and --timezone"


def clock_change(submitted: str, zone: tzinfo | None) -> Iterator[str]:
    clock = _clock(submitted)
    if zone and clock and not clock.tzinfo:
        readings = len(Written(clock, None, "", True).offsets(zone))
        if readings == 0:
            yield f"has the time {clock}, which {zone} skips that day: check --timezone"
        elif readings > 1:
            yield f"has the time {clock}, which comes twice in {zone}: the first is taken"


def follow_the_zone(course: Course, journal: Journal, assignment: str, zone: tzinfo) -> int:
    """Read again the times that are taken to be in the deadline's zone. Returns how many moved."""
    moved = 0
    for student in course.students_with_work(assignment):
        current = course.submitted(student, assignment)
        if old := read_receipt(current):
            history = [
                replace(one, timestamp=settle(one.clock, "", zone)[0]) if one.clock else one
                for one in old.attempts
            ]
            if history != old.attempts:
                shelf = Shelf(current, course.attempts(student, assignment), journal)
                shelf.record(old, summed_up(old, history))
                moved += 1
    return moved
