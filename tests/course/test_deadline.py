import tomllib
from datetime import UTC, datetime

import pytest
from pydantic import ValidationError

from grader.core.dates import parse_due, parse_time
from grader.course.deadline import Deadline


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-14 13:05",
        "2027-03-14T13:05:00.000",
        "2027/3/14 1:05 pm",
        "14/03/2027 13:05",
        "3/14/27 1:05 PM",
        "14. 3. 2027 13:05",
        "14-Mar-27 13:05",
        "Sunday, 14 March 2027, 1:05\N{NARROW NO-BREAK SPACE}PM",
        "March 14th, 2027 at 1:05 p.m.",
    ],
)
def test_spellings(text):
    assert parse_time(text) == datetime(2027, 3, 14, 13, 5)


@pytest.mark.parametrize("time", ["12:05Z", "12:05 AM -12:00", "13:05:00+01:00", "07:05 -0500"])
def test_offsets(time):
    assert parse_time(f"2027-03-14 {time}") == datetime(2027, 3, 14, 12, 5, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("01/02/2027 10:00", "ambiguous. Write 2 January 2027 or 1 February 2027"),
        ("27/03/14 10:00", "ambiguous"),
        ("2027-03-14", "no time of day"),
        ("2027-02-30 10:00", "not a date"),
        ("2027-03-14 13:05 PM", "not a date"),
        ("2027-03-14 10:00 CST", "not a date"),
        ("0001-01-01 00:00", "not a date"),
        ("46460.5", "not a date"),
    ],
)
def test_unclear_times(text, message):
    with pytest.raises(ValueError, match=message):
        parse_time(text)


def test_a_due_date_ends_with_its_day_unless_midnight_is_given():
    assert parse_due("02/02/2027") == datetime(2027, 2, 2, 23, 59)
    assert parse_due("2027-02-02 00:00") == datetime(2027, 2, 2)


@pytest.mark.parametrize(
    "table",
    [
        "due = 2027-03-14T23:59:00+01:00",
        'due = 2027-03-14\ntimezone = "Europe/Prague"',
        'due = "2027-03-14 23:59"\ntimezone = "europe/prague"',
    ],
)
def test_toml(table):
    deadline = Deadline.model_validate(tomllib.loads(table))
    assert deadline.due_at == datetime(2027, 3, 14, 22, 59, tzinfo=UTC)
    assert Deadline.model_validate_json(deadline.model_dump_json()) == deadline


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"timezone": None}, "no time zone"),
        ({"timezone": "Prague"}, "not a time zone"),
        ({"timezone": "localtime"}, "not a time zone"),
        ({"due": "2027-03-28 02:30"}, "change of the clocks"),
        ({"due": "2027-10-31 02:30"}, "change of the clocks"),
        ({"due": 20270314}, "valid datetime"),
        ({"penalty": 10}, "Extra inputs"),
    ],
)
def test_bad_tables(change, message):
    with pytest.raises(ValidationError, match=message):
        Deadline(**{"due": "2027-03-14", "timezone": "Europe/Prague"} | change)


@pytest.mark.parametrize(
    ("due", "submitted", "days"),
    [
        ("2027-03-27", "2027-03-27 23:59:59+01:00", 0),
        ("2027-03-27", "2027-03-28 00:00+01:00", 1),
        ("2027-03-27", "2027-03-28 23:59+02:00", 1),
        ("2027-03-27", "2027-03-29 00:00+02:00", 2),  # 23 hours on
        ("2027-10-30", "2027-10-31 23:59+01:00", 1),  # 25 hours on
        ("2027-10-30", "2027-11-30 00:00+01:00", 31),
        ("2027-10-31 02:30+02:00", "2027-10-31 02:10+01:00", 1),
    ],
)
def test_days_late_are_calendar_days(due, submitted, days):
    deadline = Deadline(due=due, timezone="Europe/Prague")
    assert deadline.days_late(parse_time(submitted), deadline.due_at) == days


def test_grace_and_cap():
    deadline = Deadline(
        due="2027-03-14 12:00Z", grace_minutes=5, percent_per_day=20, max_percent=50
    )
    times = [parse_time(f"2027-03-14 12:0{minute}Z") for minute in (5, 6)]
    assert [deadline.days_late(time, deadline.due_at) for time in times] == [0, 1]
    assert [deadline.percent_off(days) for days in (0, 2, 3)] == [0, 40, 50]
