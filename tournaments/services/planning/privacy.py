"""Keeping the names of unlisted accounts out of public events."""

from typing import Any

from django.db.models import Exists, OuterRef, Q

from games.models import Seat
from players.models import Player
from players.services import namesakes
from tournaments.formats.registry import FORMATS, keys_with
from tournaments.models import Entry, RosterRow, Tournament


def unlist_newcomers(t: Tournament) -> None:
    """For an event that has become private: unlist the accounts that its rosters created."""
    person = Q(player=OuterRef("pk")) | Q(player__owner=OuterRef("pk"))
    newcomers = Player.objects.filter(
        Exists(
            Entry.objects.filter(person, tournament=t, pk__in=RosterRow.objects.values("entry"))
        ),
        ~Exists(Entry.objects.filter(person).exclude(tournament=t)),
        ~Exists(Seat.objects.filter(person)),
        Q(managing_club=t.club) if t.club else Q(created_by=t.organiser_id),
        is_organiser=False,
    )
    found = list(newcomers)
    Player.objects.filter(pk__in=[player.pk for player in found]).update(listed=False)
    namesakes.refresh(found)


def relabel_seats(t: Tournament) -> None:
    """A game keeps the names that it began with, which have just been hidden or shown."""
    for entry in t.entries.exclude(alias="").select_related("player"):
        seats = Seat.objects.filter(player=entry.player, game__event=t.pk)
        seats.update(label=entry.seat_label(t))


def rename_comparisons(player: Player, **_: Any) -> None:
    """A comparison is named after its bots, which would give away an unlisted or closed one."""
    events = Tournament.objects.filter(entries__player=player)
    if player.closed_at is None:
        events = events.exclude(access=Tournament.Access.PRIVATE)
    for key in keys_with("is_comparison"):
        events.filter(stages__format=key).update(name=FORMATS[key].english_label, description="")
