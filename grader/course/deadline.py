"""The `[deadline]` table of assignment.toml, and what it means to be late."""

from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import Field, field_validator, model_validator

from grader.core.dates import instant, parse_due
from grader.core.settings import Settings


class Deadline(Settings):
    """When work is due. Lateness costs nothing unless `percent_per_day` is set."""

    due: datetime = Field(strict=True, description="A date alone means 23:59 on that day.")
    timezone: str | None = Field(
        default=None, description="The zone of every time without an offset: Europe/Prague."
    )
    percent_per_day: float = Field(
        default=0, ge=0, le=100, description="Of the maximum score, for each day begun."
    )
    max_percent: float = Field(default=100, ge=0, le=100, description="The largest penalty.")
    grace_minutes: int = Field(
        default=0, ge=0, le=100_000, description="Work no later than this is on time."
    )

    @field_validator("due", mode="before")
    @classmethod
    def _read_due(cls, value: object) -> object:
        try:
            return parse_due(str(value)) if isinstance(value, str | date) else value
        except ValueError as error:
            raise ValueError(f"`{value}` {error}") from None

    @field_validator("timezone")
    @classmethod
    def _read_timezone(cls, name: str | None) -> str | None:
        if name is None:
            return None
        try:
            if name != "localtime":  # the grading machine's zone, which differs between machines
                return ZoneInfo(name).key
        except (KeyError, ValueError, OSError):
            for known in available_timezones() - {"localtime"}:
                if known.lower() == name.strip().lower():
                    return known
        raise ValueError(f"`{name}` is not a time zone such as Europe/Prague or America/New_York")

    @model_validator(mode="after")
    def _is_one_instant(self) -> Self:
        try:
            instant(self.due, self.zone)
        except ValueError as error:
            raise ValueError(f"due `{self.due}` {error}") from None
        return self

    @property
    def zone(self) -> tzinfo | None:
        return ZoneInfo(self.timezone) if self.timezone else None

    @property
    def due_at(self) -> datetime:
        return instant(self.due, self.zone)

    def local(self, moment: datetime) -> datetime:
        """An instant as the course's clocks show it."""
        return moment.astimezone(self.zone or self.due.tzinfo)

    def days_after(self, moment: datetime, days: float) -> datetime:
        """Calendar days: 23:59 stays 23:59 across a change of the clocks."""
        return (self.local(moment) + timedelta(days=days)).astimezone(UTC)

    def days_late(self, submitted: datetime, due: datetime) -> int:
        """The days begun since `due`. All of the minute 23:59 is in time for 23:59."""
        submitted = submitted.astimezone(UTC).replace(second=0, microsecond=0)
        if submitted <= due.astimezone(UTC) + timedelta(minutes=self.grace_minutes):
            return 0
        days = max(1, (submitted - due).days - 1)
        while submitted > self.days_after(due, days):
            days += 1
        return days

    def percent_off(self, days_late: int) -> float:
        return min(self.max_percent, days_late * self.percent_per_day)
