"""Reading clubs, and who belongs to them."""

from typing import Any

from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from clubs.models import Application
from players import lookup
from players.models import Club, Membership, Player
from players.rosters.names import name_key
from web.refusals import Refusal, or_404


def all_clubs(search: str = "") -> QuerySet[Any]:
    """Each with its `.size`, which counts unlisted members too."""
    found = Club.objects.filter(name__icontains=search.strip()[:100])
    return found.annotate(size=Count("memberships")).order_by("name", "pk")


def find_club(slug: str) -> Club:
    return or_404(all_clubs().filter(slug=slug).first(), _("There is no such club."))


def members_for(viewer: Any, club: Club) -> QuerySet[Membership]:
    """Those whom the viewer may know, by name."""
    known = Player.objects.visible_to(viewer).filter(is_active=True)
    members = club.memberships.filter(player__in=known).select_related("player")
    return members.order_by("player__label_look", "pk")


def member_meant(club: Club, text: str, field: str = "player") -> Player:
    found = _member_called(club, text, field)
    if found is None:
        raise Refusal(400, "not_a_member", f"No member is called {text[:60]!r}.", field=field)
    return found


def person_meant(club: Club, text: str) -> Player:
    """A member goes before a namesake outside the club."""
    return _member_called(club, text, "player") or lookup.meant(text)


def _member_called(club: Club, text: str, field: str) -> Player | None:
    """By account name, or else by the name that is shown."""
    members = Player.objects.filter(memberships__club=club, is_active=True)
    found = list(members.filter(pk__in=[one.pk for one in lookup.candidates(text)]))
    if not found:
        alike = members.filter(lookup.matching(text))
        found = [p for p in alike if not p.is_hidden and name_key(p.label) == name_key(text)]
    if len(found) > 1:
        detail = f"Several members are called {text[:60]!r}. Give the account name."
        raise Refusal(400, "ambiguous_player", detail, field=field)
    return found[0] if found else None


def waiting_in(club: Club) -> QuerySet[Application]:
    """The requests and invitations that have no answer yet, the oldest first."""
    waiting = club.applications.exclude(kind=Application.Kind.DECLINED)
    return waiting.filter(player__is_active=True).select_related("player").order_by("pk")


def acquaintances_of(viewer: Player) -> list[QuerySet[Any, Any]]:
    """The accounts that the viewer knows from clubs, as `players.visibility` asks.

    Members know each other. Staff also know the club's accounts, and whoever asks to join.
    """
    own = Membership.objects.filter(player=viewer.person_id)
    run = own.filter(player=viewer.pk, role__in=Membership.STAFF).values("club")
    asking = Application.objects.filter(club__in=run, kind=Application.Kind.REQUEST)
    return [
        Membership.objects.filter(club__in=own.values("club")).values("player"),
        Player.objects.filter(managing_club__in=run).values("pk"),
        asking.values("player"),
    ]
