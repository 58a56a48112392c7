"""Whom a block covers: the account that was named, and that person's bots."""

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet

from games.models.block import Block
from players import visibility
from players.models import Player


def blocks_of(player: Player) -> QuerySet[Block]:
    return player.blocks.select_related("blocked").order_by("-pk")


def blocked_by(player_id: int) -> QuerySet[Player]:
    named = Block.objects.filter(player=player_id).values("blocked")
    return Player.objects.filter(Q(pk__in=named) | (Q(owner__in=named) & _has_known_owner()))


def kept_from(player_id: int) -> QuerySet[Player]:
    """Those whom the player has blocked, and those who have blocked the player."""
    owner = Player.objects.filter(_has_known_owner(), pk=player_id).values("owner")
    against = Block.objects.filter(Q(blocked=player_id) | Q(blocked__in=owner))
    return blocked_by(player_id) | Player.objects.filter(pk__in=against.values("player"))


def _has_known_owner() -> Q:
    """Otherwise a student could learn whose a contest's bot is, by blocking each classmate."""
    return ~visibility.anonymous_to(AnonymousUser())
