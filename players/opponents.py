"""Who may play whom outside an event. A junior meets only the house and their clubs' members.

A bot counts as its owner, on either side.
"""

from collections.abc import Sequence

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from players.models import Membership, Player
from web.refusals import Refusal

_JUNIORS = Q(is_junior=True) | Q(owner__is_junior=True)


def out_of_reach(player: Player | None) -> QuerySet[Player]:
    """The accounts that this player, or a guest, may not play."""
    if player is None:
        return Player.objects.filter(_JUNIORS)
    if player.kind == Player.Kind.HOUSE:
        return Player.objects.none()
    person = player.owner or player
    members = Membership.objects.filter(club__memberships__player=person).values("player")
    outside = Player.objects.exclude(
        Q(pk=person.pk)
        | Q(owner=person)
        | Q(pk__in=members)
        | Q(owner__in=members)
        | Q(kind=Player.Kind.HOUSE)
    )
    return outside if person.is_junior else outside.filter(_JUNIORS)


def counts_as_junior(player: Player) -> bool:
    # A junior's bots are unlisted, which saves looking up the owner of most bots.
    return not player.listed and (player.owner or player).is_junior


def may_meet(players: Sequence[Player | None]) -> bool:
    """Whether they may all be in one game. None is a guest."""
    juniors = [player for player in players if player and counts_as_junior(player)]
    if juniors and None in players:
        return False
    everyone = [player.pk for player in players if player]
    return not any(out_of_reach(junior).filter(pk__in=everyone).exists() for junior in juniors)


def require_may_meet(players: Sequence[Player | None]) -> None:
    if not may_meet(players):
        detail = _("Outside events, a junior plays only members of their club, and the computer.")
        raise Refusal(403, "outside_the_club", detail)
