"""Blocking a challenger.

A blocked player's challenge is made as usual, but its party is muted: they are not shown it, so it
lapses like any other that gets no answer. Events pair without asking, and know nothing of blocks.
"""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import F, Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games import alerts
from games.models.actor import Actor
from games.models.block import Block
from games.models.challenge import Challenge, Party
from games.queries import lobby
from games.queries.blocks import blocked_by
from players.models import Player
from players.notifications import telling
from web.refusals import Refusal, bad_field
from web.wording import number

MOST_BLOCKS = 1000


def block(player: Player, name: str) -> Block:
    """Harmless to repeat."""
    other = _challenger(player, name) or Player.objects.named(name)
    if other.kind == Player.Kind.HOUSE:
        raise bad_field("player", _("A house player never challenges anyone."))
    if other.pk == player.person_id or player.pk in (other.pk, other.owner_id):
        raise bad_field("player", _("You cannot block yourself or your own bots."))
    with transaction.atomic():
        # Writing the player's row makes two requests take turns, so the limit holds.
        Player.objects.filter(pk=player.pk).update(name=F("name"))
        made, new = player.blocks.get_or_create(blocked=other)
        if new and player.blocks.count() > MOST_BLOCKS:
            detail = ngettext(
                "You can block {count} player. Unblock one first.",
                "You can block {count} players. Unblock one first.",
                MOST_BLOCKS,
            )
            raise Refusal(409, "too_many_blocks", detail.format(count=number(MOST_BLOCKS)))
        _mute_again(player)
    return made


@transaction.atomic
def unblock(player: Player, name: str) -> None:
    """Harmless to repeat. Their challenges that are still open show again."""
    if player.blocks.filter(blocked__in=Player.objects.called(name)).delete()[0]:
        _mute_again(player)


def mute(parties: Sequence[Party]) -> None:
    """Mute, among a new challenge's unsaved parties, those who have blocked another of them."""
    maker, players = parties[0], [party.player_id for party in parties if party.player_id]
    for party in parties[1:]:
        # The maker speaks for their own bots.
        if party.player is None or party.player.person_id == maker.player_id:
            continue
        if blocked_by(party.player.pk).filter(pk__in=players).exists():
            party.muted, party.joined = True, False  # A hosted bot has joined unasked.


def forget_player(player: Player) -> None:
    Block.objects.filter(Q(player=player) | Q(blocked=player)).delete()


def _challenger(player: Player, name: str) -> Player | None:
    """An unlisted account shows its name to those whom it challenges, so they can block it."""
    received = Party.objects.filter(player=player, invited=True).values("challenge")
    makers = Party.objects.filter(challenge__in=received, order=0).values("player")
    return Player.objects.called(name).filter(pk__in=makers, closed_at=None).first()


def _mute_again(player: Player) -> None:
    actor = Actor(player.pk)
    asking = lobby.involving(actor, muted_too=True, joined=False)
    unwanted = Challenge.objects.filter(pk__in=asking, parties__player__in=blocked_by(player.pk))
    mine = Party.objects.filter(player=player, challenge__in=asking)
    mine.filter(challenge__in=unwanted).update(muted=True)
    mine.exclude(challenge__in=unwanted).update(muted=False)
    muted = mine.filter(muted=True).values_list("challenge", flat=True)
    telling.take_back(telling.about("challenge", *muted).filter(player=player))
    alerts.wake([actor])
