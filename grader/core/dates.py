"""Dates as people and spreadsheets write them. Nothing depends on the host's zone or language."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*")
_TIME = re.compile(
    r"(?:t|\bat\s+|\b)(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"\s*(?:(?P<half>[ap])\.?m\.?)?\s*(?P<utc>z|utc|gmt)?"
    r"\s*(?:(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?)?$"
)
_END_OF_DAY = time(23, 59)
_UNREADABLE = "is not a date such as 2027-03-14 23:59"


def parse_time(text: str) -> datetime:
    """A date with a time of day, naive unless it gives an offset. Raises `ValueError`."""
    day, clock = _split(text)
    if clock is None:
        raise ValueError("has no time of day")
    return datetime.combine(day, clock)


def parse_due(text: str) -> datetime:
    """Like `parse_time`, but a date alone means the end of that day."""
    day, clock = _split(text)
    return datetime.combine(day, _END_OF_DAY if clock is None else clock)


def readings(moment: datetime, zone: tzinfo | None) -> list[datetime]:
    """The instants, in UTC and in order, that a time may mean: two when the clocks change."""
    if moment.tzinfo:
        return [moment.astimezone(UTC)]
    if zone is None:
        raise ValueError("has no time zone. Set `timezone` under [deadline]")
    return sorted({moment.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1)})


def instant(moment: datetime, zone: tzinfo | None) -> datetime:
    """The one instant that a time means. Raises `ValueError` if it could be either of two."""
    first, *others = readings(moment, zone)
    if others:
        raise ValueError("falls in a change of the clocks. Add its offset, such as +01:00")
    return first


def _split(text: str) -> tuple[date, time | None]:
    text = _WEEKDAY.sub("", text.strip().lower())
    if match := _TIME.search(text):
        return _date(text[: match.start()]), _time(match)
    return _date(text), None


def _time(match: re.Match[str]) -> time:
    hour = int(match["hour"])
    if match["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(_UNREADABLE)
        hour = hour % 12 + 12 * (match["half"] == "p")
    try:
        return time(hour, int(match["minute"]), int(match["second"] or 0), tzinfo=_offset(match))
    except ValueError:
        raise ValueError(_UNREADABLE) from None


def _offset(match: re.Match[str]) -> tzinfo | None:
    if not match["sign"]:
        return UTC if match["utc"] else None
    offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
    return timezone(offset if match["sign"] == "+" else -offset)


def _date(text: str) -> date:
    parts = re.findall(r"[^\W\d]+|\d+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))
    dates = set()
    for order in _orders(text, parts) if len(parts) == 3 else ():
        with suppress(ValueError):
            year, month, day = (parts[order.index(field)] for field in "ymd")
            dates.add(date(_year(year), _month(month), int(day[:3])))
    if not dates:
        raise ValueError(_UNREADABLE)
    if len(dates) > 1:
        choices = " or ".join(
            f"{d.day} {_MONTHS[d.month - 1].title()} {d.year}" for d in sorted(dates)
        )
        raise ValueError(f"is ambiguous. Write {choices}")
    return dates.pop()


def _orders(text: str, parts: list[str]) -> tuple[str, ...]:
    """Dots, and a month's name in the middle, put the day first. Slashes leave it open."""
    if len(parts[0]) == 4 and parts[0].isdigit():
        return ("ymd",)
    if parts[1].isalpha() or re.match(r"\W*\d+\.\s*\d+\.", text):
        return ("dmy",)
    return ("dmy", "mdy", "ymd")


def _year(text: str) -> int:
    if not re.fullmatch(r"(20)?\d\d", text):
        raise ValueError(text)
    return 2000 + int(text[-2:])


def _month(text: str) -> int:
    for number, name in enumerate(_MONTHS, 1):
        if len(text) >= 3 and name.startswith(text):
            return number
    return int(text[:3])
