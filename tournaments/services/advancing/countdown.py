"""The clock of a timed event, which is kept in `ends_at`. The caller holds the event's lock."""

from datetime import timedelta

from tournaments.models import Stage, Tournament
from tournaments.services.validation import invalid
from web.time import now

_FIELDS = ["ends_at", "countdown_stopped_at"]


def length_of(stage: Stage) -> timedelta:
    """Nothing, unless the stage is timed."""
    return timedelta(minutes=stage.options["minutes"] if stage.rules.is_timed else 0)


def start(t: Tournament, stage: Stage) -> None:
    if stage.rules.is_timed:
        t.ends_at = now() + length_of(stage)
        t.save(update_fields=_FIELDS)


def stop(t: Tournament) -> None:
    if t.stage().rules.is_timed and t.time_left:
        t.countdown_stopped_at = now()
        t.save(update_fields=_FIELDS)


def go_on(t: Tournament) -> None:
    if t.countdown_stopped_at:
        t.ends_at, t.countdown_stopped_at = now() + t.time_left, None
        t.save(update_fields=_FIELDS)


def run_out(t: Tournament) -> None:
    """The time is up now, unless it was already."""
    if t.time_left:
        t.ends_at, t.countdown_stopped_at = now(), None
        t.save(update_fields=_FIELDS)


def lengthen(t: Tournament, by: timedelta) -> None:
    """Follow a change of the option `minutes`. The caller saves the event."""
    if by and t.started_at and t.ends_at:
        t.ends_at += by
        if not t.time_left:
            detail = "The event has already run for that long. Give more minutes, or end it now."
            raise invalid("stages", detail)
