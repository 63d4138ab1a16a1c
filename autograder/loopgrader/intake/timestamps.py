"""Submission times, written so that doubt about a zone never makes a student late."""

from datetime import UTC, datetime, timedelta, timezone
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from loopgrader.errors import UserError

_FURTHEST_AHEAD = timedelta(hours=14)


def find_zone(name: str) -> ZoneInfo:
    known = {zone.casefold(): zone for zone in available_timezones()}
    if name.casefold() not in known:
        raise UserError(f"{name!r} is not a time zone. Name one like Europe/Madrid or UTC.")
    return ZoneInfo(known[name.casefold()])


def read_timestamp(text: str, where: str) -> str:
    """The time in one of nbgrader's own files, read as nbgrader reads it."""
    from nbgrader.utils import parse_utc

    try:
        return str(parse_utc(text.strip()).replace(tzinfo=UTC)) if text.strip() else ""
    except (ValueError, OverflowError) as error:
        raise UserError(f"{where!r} holds no time. Mend it, or delete it.") from error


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
