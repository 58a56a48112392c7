"""Times as an organiser writes and reads them: on the wall clock of the event's zone."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from web.wording import when


class InvalidTime(ValueError):
    pass


def to_utc(moment: datetime, zone: ZoneInfo) -> datetime:
    """Read a time without an offset in `zone`, unless a clock change skips or repeats it."""
    if not 2000 <= moment.year <= 2200:
        raise InvalidTime("Give a time between the years 2000 and 2200.")
    if moment.tzinfo is not None:
        return moment.astimezone(UTC)
    early, late = (moment.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
    if early.utcoffset() == late.utcoffset():
        return early.astimezone(UTC)
    wall = f"{moment:%H:%M} on {moment.day} {moment:%B %Y}"
    if early.astimezone(UTC) > late.astimezone(UTC):
        raise InvalidTime(f"{wall} does not exist in {zone.key}: the clocks go forward then.")
    raise InvalidTime(
        f"{wall} happens twice in {zone.key}: the clocks go back then. "
        "Choose another time, or give its offset from UTC."
    )


def show(moment: datetime, zone: ZoneInfo) -> str:
    return when(moment, "appointment", zone)
