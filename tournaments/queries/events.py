import hashlib
from typing import Any

from django.db.models import Q, QuerySet

from players import visibility
from players.models import Membership, Player
from players.models.player import AFFILIATION
from tournaments.models import Entry, Team, Tournament

# The entries that make up the size of an event's field. Once it is over, those who withdrew along
# the way count too, as they have a place.
IN_THE_FIELD = Q(status=Entry.Status.ACTIVE) | Q(
    status=Entry.Status.WITHDRAWN, missed_check_in=False, tournament__status__in=Tournament.OVER
)


def events_of(player: Player, viewer: Any) -> QuerySet[Entry]:
    """A player's entries in the events that the viewer may see, newest first."""
    visible = Tournament.objects.visible_to(viewer)
    entries = Entry.objects.filter(player=player, tournament__in=visible)
    return entries.select_related("tournament__variant").order_by("-tournament__created_at")


def acquaintances_of(viewer: Player) -> list[QuerySet[Any, Any]]:
    """The accounts that the viewer knows from events, as `players.visibility` asks.

    An organiser knows their entrants, and all who are in one private event know each other.
    So do the players and the captain of one team.
    A helper knows the entrants but not whose their bots are, and the club's members whom they
    may have to check in.
    """
    own = Player.objects.filter(Q(pk=viewer.pk) | Q(owner=viewer.pk))
    entered = Tournament.objects.filter(
        Q(pk__in=Entry.objects.filter(player__in=own).values("tournament"))
        | Q(pk__in=Team.objects.filter(captain=viewer.pk).values("tournament"))
    )
    private = entered.filter(access=Tournament.Access.PRIVATE)
    fellows = Entry.everyone.filter(tournament__in=private)
    their_helpers = Tournament.helpers.through.objects.filter(tournament__in=private)
    playing = Entry.objects.filter(player=viewer.pk).values("team")
    teams = Team.objects.filter(Q(captain=viewer.pk) | Q(pk__in=playing))
    return [
        fellows.values("player"),
        Entry.objects.filter(team__in=teams).values("player"),
        teams.exclude(captain=None).values("captain"),
        private.values("organiser"),
        their_helpers.values("player"),
        *_known_from_running(viewer),
    ]


def _known_from_running(viewer: Player) -> list[QuerySet[Any, Any]]:
    managed = Entry.everyone.filter(tournament__in=Tournament.objects.managed_by(viewer))
    helped = Tournament.objects.helped_by(viewer)
    coming = Tournament.objects.filter(helpers=viewer).exclude(status__in=Tournament.OVER)
    return [
        Entry.everyone.filter(tournament__in=helped).values("player"),
        managed.filter(player__owner__isnull=False).values("player__owner"),
        helped.values("organiser"),
        Tournament.helpers.through.objects.filter(tournament__in=helped).values("player"),
        Membership.objects.filter(club__in=coming.values("club")).values("player"),
    ]


def entered_as(viewer: Any, name: str) -> Q:
    """The accounts that an event shows to the viewer under this name, as `players.lookup` asks."""
    visible = Tournament.objects.visible_to(viewer)
    entries = Entry.objects.filter(alias__iexact=name, tournament__in=visible)
    return Q(pk__in=entries.exclude(pk__in=_nameless_to(viewer)).values("player"))


def anonymous_bots(viewer: Any) -> Q:
    """The bots whose owners the viewer must not learn, as `players.visibility` asks."""
    return Q(pk__in=_nameless_to(viewer).values("player"))


def _nameless_to(viewer: Any) -> QuerySet[Entry]:
    """The bots that a roster entered, in events that show the viewer only the bots' own names."""
    hiding = Tournament.objects.hiding_names_from(viewer)
    return Entry.objects.filter(tournament__in=hiding, player__kind=Player.Kind.BOT).exclude(
        alias=""
    )


def affiliation_of(entry: Entry | Team) -> dict[str, str]:
    """Country, club, title and federation id. They would give away an account that is hidden."""
    if isinstance(entry, Team) or entry.player.is_hidden:
        return dict.fromkeys(AFFILIATION, "")
    return {field: getattr(entry.player, field) for field in AFFILIATION}


def hidden_entrants(event: Tournament) -> str:
    """A cache key that differs between two viewers just when the names shown to them do."""
    names = "names" * (event.hides_names and event.managed_by(visibility.viewer()))
    if event.audience:
        return names
    unlisted = Entry.everyone.filter(tournament=event, player__listed=False).order_by("player")
    shown_as = unlisted.values_list("player", "player__is_junior", "player__chosen_alias")
    hidden = [row for row in shown_as if not visibility.knows(row[0])]
    return names + (hashlib.sha256(repr(hidden).encode()).hexdigest()[:16] if hidden else "")
