"""Whom a name that is typed at the door may mean. Hidden accounts are never among them."""

from django.db.models import Q, QuerySet

from players import lookup, visibility
from players.models import Membership, Player
from tournaments.models import Entry, Tournament, Venue


def regulars(t: Tournament) -> QuerySet[Player]:
    """The people who are expected: entrants, members, and those whom the organiser has had."""
    earlier = Q(tournament__organiser=t.organiser_id, tournament__venue=Venue.BOARD)
    expected = (
        Q(pk=t.organiser_id)
        | Q(created_by=t.organiser_id)
        | Q(pk__in=t.helpers.values("pk"))
        | Q(pk__in=t.entries.values("player"))
        | Q(pk__in=Entry.objects.filter(earlier).values("player"))
        | Q(pk__in=Membership.objects.filter(club=t.club_id or 0).values("player"))
    )
    return _people().filter(expected)


def welcome(t: Tournament) -> QuerySet[Player]:
    """Anyone can take a pupil's name, so a private event takes no stranger at the door."""
    return regulars(t) if t.access == Tournament.Access.PRIVATE else _people()


def likely(t: Tournament, name: str) -> QuerySet[Player]:
    """The regulars, and anyone else who is welcome and has this very name."""
    namesakes = [player.pk for player in lookup.candidates(name)]
    return regulars(t) | welcome(t).filter(pk__in=namesakes)


def _people() -> QuerySet[Player]:
    visible = Player.objects.visible_to(visibility.viewer())
    return visible.filter(kind=Player.Kind.HUMAN, is_active=True)
