"""The words for what an event tells its people. Most take the event's id as their subject."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils.text import get_text_list

from players import visibility
from tournaments import times
from tournaments.models import Entry, Tournament


def visible_event(event_id: str) -> Tournament | None:
    return visibility.once_per_viewer(_visible_event, event_id)


def _visible_event(event_id: str) -> Tournament | None:
    return Tournament.objects.visible_to(visibility.viewer()).filter(pk=event_id).first()


def when(moment: datetime, t: Tournament) -> str:
    """In the zone that the reader chose, or else the event's: a letter has no browser to ask."""
    return times.show(moment, ZoneInfo(visibility.viewer().time_zone or t.time_zone))


def entries_in(lineup: Sequence[int | None]) -> list[Entry]:
    found = Entry.everyone.select_related("player").in_bulk(filter(None, lineup))
    return [found[pk] for pk in lineup if pk in found]


def opponents_in(lineup: Sequence[int | None]) -> str:
    me = visibility.viewer().pk
    return get_text_list([e.label for e in entries_in(lineup) if e.player_id != me], "and")
