from typing import Any

from django.db.models import QuerySet

from players.models import Player
from tournaments.models import Entry, Tournament


def events_of(player: Player, viewer: Any) -> QuerySet[Entry]:
    """A player's entries in the events that the viewer may see, newest first."""
    visible = Tournament.objects.visible_to(viewer)
    entries = Entry.objects.filter(player=player, tournament__in=visible)
    return entries.select_related("tournament__variant").order_by("-tournament__created_at")
