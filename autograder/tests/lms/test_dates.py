"""A deadline, however it is typed, means one moment or is refused with the cause."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from babel.dates import format_datetime
from hypothesis import given, settings
from hypothesis import strategies as st

from loopgrader.submissions.dates import (
    UnclearTime,
    day_comes_first,
    exact_moment,
    find_zone,
    read_written,
)


@pytest.mark.parametrize(
    "text",
    [
        "2030-01-15 23:59 America/Lima",
        "2030-01-15 23:59 (america/new_york)",
        "2030-01-15T23:59:00-05:00",
        "2030-01-15 23:59 -0500",
        "2030-01-15 23:59 −05",
        "2030/01/15 23:59 utc-5",
        "2030-01-15 23:59 GMT -05:00",
        "2030-01-15 23:59 EST",
        "2030-01-15 23:59 Etc/GMT+5",
        "2030-01-16 04:59Z",
        "2030-01-16 05:59 CET",
        "16.01.2030 1:59 America/Argentina/Buenos_Aires",
        "15/01/2030 23h59 -05:00",
        "1/15/2030 11:59pm -05:00",
        "Tuesday, January 15th, 2030 at 11:59\u202fPM -05:00",
        "martes, 15 de enero de 2030, 23:59 -05:00",
        "mar, 15 ene 2030 a las 11:59 p.\xa0m. -05:00",
    ],
)
def test_every_spelling_of_one_moment(text):
    moment = exact_moment(read_written(text))
    assert moment == datetime(2030, 1, 16, 4, 59, tzinfo=UTC)
    assert find_zone(str(moment.tzinfo)).utcoffset(moment) == moment.utcoffset()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2030-03-01 23:59", "has no zone"),
        ("02/03/2030 23:59 UTC", "day or the month first"),
        ("March 1 23:59 UTC", "lacks the year"),
        ("2030-02-30 23:59 UTC", "no date and time that exists"),
        ("Monday 1 March 2030 23:59 UTC", "is a Friday"),
        ("2030-03-01 23:59 CST", "CST may mean UTC-06:00 or"),
        ("2030-07-01 23:59 EST", "EST may mean UTC-05:00 or UTC-04:00"),
        ("2030-03-01 23:59 XYZ", "no known zone"),
        ("2030-03-01 23:59 Europe/Lima", "no known zone"),
        ("2030-03-01 23:59 -05:00 Europe/Madrid", "offset that Europe/Madrid does not have"),
        ("2030-03-31 02:30 Europe/Madrid", "does not exist"),
        ("2030-10-27 02:30 Europe/Madrid", r"comes twice.*UTC\+02:00 or UTC\+01:00"),
    ],
)
def test_what_is_unclear_is_named(text, cause):
    with pytest.raises(UnclearTime, match=cause):
        exact_moment(read_written(text))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.integers(0, 3 * 365 * 24 * 60),
    st.sampled_from(["en_US", "en_GB", "es_ES", "es_MX", "es_PE"]),
    st.sampled_from(["EEEE, d MMMM y, h:mm a", "EEE, d 'de' MMMM 'de' y, HH:mm", "d MMM y H:mm"]),
)
def test_dates_as_each_locale_writes_them(minutes, locale, pattern):
    clock = datetime(2029, 1, 1) + timedelta(minutes=minutes)
    text = format_datetime(clock, pattern, locale=locale)
    assert read_written(text).clock == clock


def test_one_date_tells_the_order_of_a_column():
    assert day_comes_first(["02/03/2030", "25/03/30 9:00"]) is True
    assert day_comes_first(["02/03/2030", "2030-03-25"]) is None
    assert read_written("02/03/30 9:00", day_first=False).clock == datetime(2030, 2, 3, 9)
    with pytest.raises(UnclearTime, match="day first in 25/03/2030, and the month in 03/25/2030"):
        day_comes_first(["25/03/2030", "03/25/2030"])


def test_the_zone_of_the_deadline_serves_an_extension():
    lima = ZoneInfo("America/Lima")
    assert exact_moment(read_written("2030-03-01 12:00"), lima).astimezone(UTC).hour == 17
