"""The days on which a repeating event falls."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

from dateutil import rrule

PERIODS = {
    "week": "Every week",
    "month_weekday": "Every month, on the same weekday",
    "month_date": "Every month, on the same date",
}
_SHORTEST_MONTH = 28
_NTH = {1: "first", 2: "second", 3: "third", 4: "fourth", -1: "last"}


def on_the_clock(wall: datetime, zone: ZoneInfo) -> datetime:
    """The moment at which the zone's clocks show `wall`.

    As in RFC 5545, 3.3.5, a time that comes twice is the first, and one that the clocks jump over
    is read with the offset from before the jump.
    """
    return wall.replace(tzinfo=zone, fold=0).astimezone(UTC)


@dataclass(frozen=True)
class Rule:
    every: str
    first_day: date
    at: time
    until: date | None = None
    skipped: frozenset[date] = frozenset()

    def start_on(self, day: date, zone: ZoneInfo) -> datetime:
        return on_the_clock(datetime.combine(day, self.at), zone)

    def days_after(self, day: date) -> Iterator[date]:
        """Skipped ones too."""
        for moment in self._rrule().xafter(datetime.combine(day, time.max)):
            if self.until and moment.date() > self.until:
                return
            yield moment.date()

    def days_ahead(self, last_day: date, now: datetime, zone: ZoneInfo) -> Iterator[date]:
        """The days after `last_day` whose start is still to come, skipped ones too."""
        return (day for day in self.days_after(last_day) if self.start_on(day, zone) > now)

    def next_day(self, last_day: date, now: datetime, zone: ZoneInfo) -> date | None:
        ahead = self.days_ahead(last_day, now, zone)
        return next((day for day in ahead if day not in self.skipped), None)

    def describe(self) -> str:
        day, at = self.first_day, f"{self.at:%H:%M}"
        if self.every == "week":
            return f"Every {day:%A} at {at}."
        if self.every == "month_weekday":
            return f"On the {_NTH[self._nth]} {day:%A} of each month at {at}."
        if day.day > _SHORTEST_MONTH:
            return f"On day {day.day} of each month, or the last day of a shorter one, at {at}."
        return f"On day {day.day} of each month at {at}."

    @property
    def _nth(self) -> int:
        """Most months lack a fifth Tuesday, so that is taken to mean the last."""
        return -1 if self.first_day.day > _SHORTEST_MONTH else (self.first_day.day + 6) // 7

    def _rrule(self) -> rrule.rrule:
        day = self.first_day
        if self.every == "week":
            return rrule.rrule(rrule.WEEKLY, day)
        if self.every == "month_weekday":
            return rrule.rrule(
                rrule.MONTHLY, day, byweekday=rrule.weekday(day.weekday(), self._nth)
            )
        # The latest of these that the month has, so that the 31st does not pass February over.
        dates = range(min(day.day, _SHORTEST_MONTH), day.day + 1)
        return rrule.rrule(rrule.MONTHLY, day, bymonthday=dates, bysetpos=-1)
