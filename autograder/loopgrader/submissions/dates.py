"""Dates and zones as people, platforms and spreadsheets write them, in English or Spanish."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from looplab.errors import UserError
from looplab.text import fold

_NUMERIC_DATE = re.compile(r"(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?![\d:])")
_TIME_OF_DAY = re.compile(r"(?i)\d:\d\d|\d ?(h|[ap]m\b)|\dT\d{4}")
_ZONE_NAME = re.compile(r"[\s(\[]+([A-Za-z]+/[A-Za-z][\w/+-]*)[)\]]?\Z")
_OFFSET = re.compile(r"(?i)(?:UTC|GMT)? ?([+-])(\d\d?)(?::?([0-5]\d))?")
_FURTHEST_AHEAD = timedelta(hours=14)


class UnclearTime(ValueError):
    """Its text gives the cause, and completes a sentence that begins with the time."""


class UnclearOrder(UnclearTime):
    """Of day and month."""


@dataclass(frozen=True)
class Written:
    clock: datetime
    """Without a zone."""
    zone: tzinfo | None
    abbreviation: str
    """Such as CST, if nothing else gives the zone."""
    has_time_of_day: bool

    def offsets(self, zone: tzinfo) -> list[timedelta]:
        """None in the hour that summer time skips. Two in the one that it repeats."""
        first, second = (zone.utcoffset(self.clock.replace(fold=n)) or timedelta() for n in (0, 1))
        return [first] if first == second else [first, second] if first > second else []


def find_zone(name: str) -> tzinfo:
    """By its name or its offset. The zone's `str` finds it again."""
    if found := _OFFSET.fullmatch(_plain(name)):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        if offset <= _FURTHEST_AHEAD:
            return timezone(-offset if found[1] == "-" else offset)
    if known := _zone_names().get(fold(name.strip()).replace(" ", "_")):
        return ZoneInfo(known)
    raise UserError(f"{name!r} is not a time zone. Name one like Europe/Madrid or UTC.")


@cache
def _zone_names() -> dict[str, str]:
    return {zone.casefold(): zone for zone in available_timezones()}


def read_written(text: str, day_first: bool | None = None) -> Written:
    """Raises `UnclearTime` rather than guess a part of the date."""
    text = _plain(text)
    named = _ZONE_NAME.search(text)
    try:
        zone = find_zone(named[1]) if named else None
    except UserError:
        raise UnclearTime("names no known zone, such as Europe/Madrid") from None
    text = text[: named.start()] if named else text
    text = _NUMERIC_DATE.sub(lambda date: _year_first(date, day_first), text)
    moment, abbreviation = _parsed(text)
    clock, has_time = moment.replace(tzinfo=None), bool(_TIME_OF_DAY.search(text))
    written = Written(clock, moment.tzinfo or zone, "" if zone else abbreviation, has_time)
    if zone and moment.tzinfo and moment.utcoffset() not in written.offsets(zone):
        raise UnclearTime(f"has an offset that {zone} does not have at that time")
    return written


def _plain(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFKD", text).split()).replace("−", "-").replace("–", "-")
    text = "".join(c for c in text if unicodedata.category(c) not in ("Mn", "Cf"))
    return re.sub(r"(?i)(?<=[\d ])([ap])\. ?m\b\.?", r"\1m", text)


def _year_first(date: re.Match[str], day_first: bool | None) -> str:
    first, second = int(date[1]), int(date[3])
    if day_first is None and first != second and max(first, second) <= 12:
        raise UnclearOrder("could have the day or the month first")
    day, month = (
        (first, second) if day_first or (day_first is None and first > 12) else (second, first)
    )
    if month > 12:
        raise UnclearTime(f"has no month {month}")
    return f"{'20' * (len(date[4]) == 2)}{date[4]}-{month:02}-{day:02}"


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """In a column of dates, one such as 25/03/2030 tells it for all."""
    dates = filter(None, map(_NUMERIC_DATE.search, texts))
    orders = {int(d[1]) > 12: d[0] for d in dates if max(int(d[1]), int(d[3])) > 12}
    if len(orders) > 1:
        raise UnclearTime(f"has the day first in {orders[True]}, and the month in {orders[False]}")
    return next(iter(orders), None)


def _parsed(text: str) -> tuple[datetime, str]:
    from dateutil import parser  # type: ignore[import-untyped]

    # To dateutil, as to POSIX, "UTC+1" would be west of Greenwich.
    text = re.sub(r"(?i)(UTC|GMT) ?(?=[+-])", " ", text)
    text = re.sub(r"(?i)\b(utc|gmt)\b", "UTC", text)
    # In "mar, 5 de marzo" the first is a Tuesday.
    text = re.sub(r"(?i)\Amar\.?,? (?=\d+ (de )?[a-z]{3})", "martes ", text)
    abbreviations = [""]

    def zone_of(abbreviation: str | None, seconds: int | None) -> timezone | None:
        if seconds is None:
            abbreviations.append(abbreviation or "")
        return None if seconds is None else timezone(timedelta(seconds=seconds))

    try:
        one, other = (
            parser.parse(text, _vocabulary(), default=default, tzinfos=zone_of)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
    except (ValueError, OverflowError):
        raise UnclearTime("is no date and time that exists") from None
    if one != other:
        raise UnclearTime("lacks the year, the month or the day")
    if {_vocabulary().weekday(word) for word in re.findall(r"[A-Za-z]+", text)} - {
        None,
        one.weekday(),
    }:
        raise UnclearTime(f"names the wrong weekday: {one:%Y-%m-%d} is a {one:%A}")
    return one, abbreviations[-1]


@cache
def _vocabulary() -> Any:
    from babel.dates import get_day_names, get_month_names
    from dateutil.parser import parserinfo  # type: ignore[import-untyped]

    months, days = get_month_names(locale="es"), get_day_names(locale="es")

    def spellings(name: str) -> set[str]:
        return {fold(name), fold(name)[:3]}

    words = {
        "JUMP": [*parserinfo.JUMP, "de", "del", "el", "a", "la", "las", "hrs", "horas"],
        "MONTHS": [(*en, *spellings(months[n])) for n, en in enumerate(parserinfo.MONTHS, 1)],
        "WEEKDAYS": [
            (*en, *spellings(days[n]) - {"mar"}) for n, en in enumerate(parserinfo.WEEKDAYS)
        ],
        "AMPM": ["am", "pm"],  # Alone, "a" is Spanish.
    }
    return type("Bilingual", (parserinfo,), words)()


@cache
def meanings(year: int) -> dict[str, dict[str, timedelta]]:
    """What each abbreviation stands for, by zone: CST is Chicago, Havana and Shanghai."""
    found: dict[str, dict[str, timedelta]] = defaultdict(dict)
    for name in sorted(available_timezones()):
        for month in (1, 7):
            moment = datetime(year, month, 15, tzinfo=ZoneInfo(name))
            found[str(moment.tzname())][name] = moment.utcoffset() or timedelta()
    return dict(found)


def earliest_zone(abbreviation: str, year: int) -> tuple[timezone, bool]:
    """The one in which a clock time is earliest, and whether the abbreviation has no other."""
    offsets = set(meanings(year).get(abbreviation, {}).values())
    return timezone(max(offsets, default=_FURTHEST_AHEAD)), len(offsets) == 1


def exact_moment(written: Written, otherwise: tzinfo | None = None) -> datetime:
    """With its zone. Raises `UnclearTime` unless it can mean one moment only."""
    zone = _zone_meant(written) if written.abbreviation else written.zone or otherwise
    if zone is None:
        raise UnclearTime("has no zone. Add one such as America/Lima, -05:00 or UTC")
    offsets = written.offsets(zone)
    if not offsets:
        raise UnclearTime(f"does not exist in {zone}, where the clocks go forward over it")
    if len(offsets) > 1:
        choices = " or ".join(str(timezone(offset)) for offset in offsets)
        raise UnclearTime(f"comes twice in {zone}, as the clocks go back. Write it with {choices}")
    return written.clock.replace(tzinfo=zone)


def _zone_meant(written: Written) -> tzinfo:
    """People also write EST for New York's clock in summer, when Panama's is still EST."""
    zones = meanings(written.clock.year).get(written.abbreviation)
    if not zones:
        raise UnclearTime("names no known zone, such as Europe/Madrid")
    readings = set(zones.values())
    for name, literal in zones.items():
        offsets = written.offsets(ZoneInfo(name))
        readings.update(() if literal in offsets else offsets)
    if len(readings) > 1:
        choices = " or ".join(str(timezone(offset)) for offset in sorted(readings))
        raise UnclearTime(
            f"is ambiguous: on that day {written.abbreviation} may mean {choices}. Write the "
            "offset, or a zone's name such as America/Chicago"
        )
    return timezone(readings.pop())


def in_utc(moment: datetime) -> datetime:
    """As the gradebook keeps times: without a zone."""
    return moment.astimezone(UTC).replace(tzinfo=None)
