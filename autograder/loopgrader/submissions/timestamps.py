"""Submission times, written so that doubt about a zone never makes a student late."""

from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from loopgrader.submissions.dates import earliest_zone, in_utc, meanings, read_written
from looplab.errors import UserError
from looplab.text import decoded

TIMESTAMP = "timestamp.txt"
EXAMPLE = "2030-03-01 23:59:00 UTC"


def submitted_at(folder: Path) -> datetime | None:
    """In UTC, or None if nothing says. Raises `ValueError` unless the file holds a clear date."""
    path = folder / TIMESTAMP
    return utc_of(decoded(path.read_bytes()).strip() if path.is_file() else "")


def utc_of(timestamp: str) -> datetime | None:
    return in_utc(parse_time(timestamp)) if timestamp else None


def read_timestamp(text: str, where: str) -> str:
    """The time in a `timestamp.txt` that came with the work."""
    try:
        return str(parse_time(text)) if text.strip() else ""
    except ValueError as error:
        raise UserError(
            f"{where!r} holds no time, or an ambiguous one. Write it like {EXAMPLE}, or delete it."
        ) from error


def parse_time(text: str) -> datetime:
    """In UTC, which is also assumed. Raises `ValueError` rather than guess a day, month or zone.

    nbgrader's `parse_utc` takes any third word for a zone: it reads "1:00 PM" as one at night.
    """
    with suppress(ValueError, OverflowError):  # What `import` writes is read at once.
        if (moment := datetime.fromisoformat(text)).tzinfo:
            return moment.astimezone(UTC)
    written, year = read_written(text), datetime.now(UTC).year
    zone = written.zone or UTC
    if written.abbreviation:
        if written.abbreviation not in meanings(year):
            raise ValueError(text)
        zone = earliest_zone(written.abbreviation, year)[0]
    try:
        return written.clock.replace(tzinfo=zone).astimezone(UTC)
    except OverflowError as error:
        raise ValueError(text) from error


def settle(submitted: str, abbreviation: str, zone: tzinfo | None) -> tuple[str, bool]:
    """The text for `timestamp.txt`, and whether the time is certain.

    A clock time in an unknown zone is taken as the earliest moment that it can have been.
    """
    try:
        clock = datetime.fromisoformat(submitted)
    except ValueError:
        return "", True
    if clock.tzinfo:
        return str(clock), True
    if zone:
        # In the hour that repeats when summer time ends, this is the earlier reading.
        return str(clock.replace(tzinfo=zone)), True
    earliest, is_certain = earliest_zone(abbreviation, clock.year)
    # No space before the offset: nbgrader would take "+0100" for 100 seconds.
    return str(clock.replace(tzinfo=earliest)), is_certain
