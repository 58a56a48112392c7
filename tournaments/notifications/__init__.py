"""The words for what an event tells its people. Most take the event's id as their subject."""

from collections.abc import Iterable
from datetime import datetime
from zoneinfo import ZoneInfo

from django.db.models import QuerySet

from players import visibility
from players.models import Notification
from players.notifications.batch import fetch
from tournaments import times
from tournaments.models import Entry, Tournament
from tournaments.models.entry import namesakes_in
from web.wording import listed


def visible_events() -> QuerySet[Tournament]:
    return visibility.once_per_viewer(_visible_events)


def _visible_events() -> QuerySet[Tournament]:
    return Tournament.objects.visible_to(visibility.viewer())


def event_of(notification: Notification) -> Tournament | None:
    """For a kind whose subject is an event."""
    return fetch(notification, visible_events())


def when(moment: datetime, t: Tournament) -> str:
    """In the zone that the reader chose, or else the event's: a letter has no browser to ask."""
    return times.show(moment, ZoneInfo(visibility.viewer().time_zone or t.time_zone))


def labelled(entry_ids: Iterable[int | None]) -> dict[int, Entry]:
    """Entries of any number of events, ready for `Entry.label`."""
    found = Entry.everyone.select_related("player").in_bulk(set(filter(None, entry_ids)))
    alike = namesakes_in(*{entry.tournament_id for entry in found.values()})
    for entry in found.values():
        entry.namesakes = alike
    return found


def opponents_among(entries: Iterable[Entry]) -> str:
    me = visibility.viewer().pk
    return listed(entry.label for entry in entries if entry.player_id != me)
