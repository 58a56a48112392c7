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


def acquaintances_of(viewer: Player) -> Q:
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
    known = (
        Q(pk__in=fellows.values("player"))
        | Q(pk__in=Entry.objects.filter(team__in=teams).values("player"))
        | Q(pk__in=teams.exclude(captain=None).values("captain"))
        | Q(pk__in=private.values("organiser"))
        | Q(pk__in=their_helpers.values("player"))
    )
    # Most people run no event, and asking is much cheaper than building that filter.
    return known | _known_from_running(viewer) if _may_run_events(viewer) else known


def _may_run_events(viewer: Player) -> bool:
    if viewer.is_organiser:
        return True
    roles = Membership.objects.filter(player=viewer.pk).helping().values("player")
    appointed = Tournament.helpers.through.objects.filter(player=viewer.pk).values("player")
    own = Tournament.objects.filter(organiser=viewer.pk).order_by().values("organiser")
    return roles.union(appointed, own, all=True).exists()


def _known_from_running(viewer: Player) -> Q:
    managed = Entry.everyone.filter(tournament__in=Tournament.objects.managed_by(viewer))
    helped = Tournament.objects.helped_by(viewer)
    helpers = Tournament.helpers.through.objects.filter(tournament__in=helped)
    coming = Tournament.objects.filter(helpers=viewer).exclude(status__in=Tournament.OVER)
    return (
        Q(pk__in=Entry.everyone.filter(tournament__in=helped).values("player"))
        | Q(pk__in=managed.filter(player__owner__isnull=False).values("player__owner"))
        | Q(pk__in=helped.values("organiser"))
        | Q(pk__in=helpers.values("player"))
        | Q(pk__in=Membership.objects.filter(club__in=coming.values("club")).values("player"))
    )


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
