"""Submission times, written so that doubt about a zone never makes a student late."""

import re
from datetime import UTC, datetime, timedelta, timezone
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from looplab.errors import UserError
from looplab.text import decoded

TIMESTAMP = "timestamp.txt"
EXAMPLE = "2030-03-01 23:59:00 UTC"
_FURTHEST_AHEAD = timedelta(hours=14)


def find_zone(name: str) -> ZoneInfo:
    known = {zone.casefold(): zone for zone in available_timezones()}
    if name.casefold() not in known:
        raise UserError(f"{name!r} is not a time zone. Name one like Europe/Madrid or UTC.")
    return ZoneInfo(known[name.casefold()])


def submitted_at(folder: Path) -> datetime | None:
    """In UTC, or None if nothing says. Raises `ValueError` unless the file holds a clear date."""
    path = folder / TIMESTAMP
    text = decoded(path.read_bytes()).strip() if path.is_file() else ""
    return parse_time(text).replace(tzinfo=None) if text else None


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
    from dateutil import parser  # type: ignore[import-untyped]

    # To dateutil, as to POSIX, "UTC+1" would be west of Greenwich.
    text = re.sub(r"(UTC|GMT)(?=[+-])", " ", text.strip())
    named = re.search(r"\s([A-Za-z]+/[A-Za-z_/-]+)$", text)
    text = text[: named.start()] if named else text
    try:
        one, other = (
            parser.parse(text, default=default, dayfirst=dayfirst, tzinfos=_zone_of)
            for default, dayfirst in (
                (datetime(2000, 1, 1), False),
                (datetime(2004, 3, 3), not text[:4].isdigit()),
            )
        )
        if one != other:
            raise ValueError(text)
        zone = one.tzinfo or (find_zone(named[1]) if named else UTC)
        moment: datetime = one.replace(tzinfo=zone)
        return moment.astimezone(UTC)
    except (OverflowError, UserError) as error:
        raise ValueError(text) from error


def _zone_of(abbreviation: str | None, seconds: int | None) -> timezone | None:
    if seconds is not None:
        return timezone(timedelta(seconds=seconds))
    if abbreviation is None:
        return None
    if offsets := _offsets(datetime.now(UTC).year).get(abbreviation):
        return timezone(max(offsets))
    raise ValueError(abbreviation)


def settle(submitted: str, abbreviation: str, zone: ZoneInfo | None) -> tuple[str, bool]:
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
    offsets = _offsets(clock.year).get(abbreviation, set())
    offset = max(offsets, default=_FURTHEST_AHEAD)
    # No space before the offset: nbgrader would take "+0100" for 100 seconds.
    return str(clock.replace(tzinfo=timezone(offset))), len(offsets) == 1


@cache
def _offsets(year: int) -> dict[str, set[timedelta]]:
    """What each abbreviation stands for somewhere: CST is Chicago, Havana and Shanghai."""
    offsets: dict[str, set[timedelta]] = {}
    for name in available_timezones():
        zone = ZoneInfo(name)
        for month in (1, 7):
            moment = datetime(year, month, 15, tzinfo=zone)
            offsets.setdefault(str(moment.tzname()), set()).add(moment.utcoffset() or timedelta())
    return offsets
