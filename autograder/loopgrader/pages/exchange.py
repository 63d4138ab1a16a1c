"""What `nbgrader release_feedback` and `fetch_feedback` need beside a student's page."""

from pathlib import Path

from loopgrader.coursedir import PAGE, Course
from loopgrader.submissions.timestamps import TIMESTAMP
from loopgrader.submissions.work import SECRET
from looplab.disk import digest_of, write_whole
from looplab.notebooks.companions import read_own

_MARK = b'<meta name="generator" content="loopgrader">'


def own_pages(folder: Path) -> list[Path]:
    """Not those of `nbgrader generate_feedback`."""
    return [p for p in folder.glob("*.html") if p.name == PAGE or _MARK in p.read_bytes()]


def prepare_for_exchange(course: Course, student: str, assignment: str, page: bytes) -> None:
    """A student fetches by notebook, so each one that they submitted gets a copy of the page."""
    submitted, folder = course.submitted(student, assignment), course.feedback(student, assignment)
    secret = read_own(submitted / SECRET)
    copies = {folder / f"{path.stem}.html" for path in submitted.glob("*.ipynb") if secret}
    own = set(own_pages(folder))
    for path in own - copies - {folder / PAGE}:
        path.unlink()
    for path in copies:
        if path in own or not path.exists():
            write_whole(path, page)
    # One folder without these would stop the release for the class. Nobody can guess the stand-in.
    stand_in = digest_of(text.encode() for text in (course.secret, student, assignment)).encode()
    write_whole(folder / SECRET, secret or stand_in)
    write_whole(folder / TIMESTAMP, read_own(submitted / TIMESTAMP) or b"")
