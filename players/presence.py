"""A player is present while their token polls for turns or plays, and for a minute after."""

from collections.abc import Mapping

from django.db import transaction
from django.dispatch import Signal

from players.models import Player
from web.time import now_ms

LINGER_MS = 60_000
# The stored presence of a hosted bot, which is always there.
ALWAYS_MS = 1 << 60
# Presence is written this far ahead, so a busy bot costs one write in that time.
_SLACK_MS = 5_000

arrived = Signal()  # player_ids; sent when absent players become present

# The stored presence of each player who has shown a sign of life that is not yet written.
_noted: dict[int, int] = {}


def is_present(player: Player) -> bool:
    return player.controller != Player.Controller.CLIENT or player.present_until_ms > now_ms()


def touch(player_id: int, present_until_ms: int) -> None:
    """Store a sign of life from a player whose stored presence is `present_until_ms`."""
    if _is_due(present_until_ms):
        _write({player_id: present_until_ms})


def note(player_id: int, present_until_ms: int) -> None:
    """`touch`, left to the next `write_noted`, so that a poll never queues for a write."""
    if _is_due(present_until_ms):
        _noted[player_id] = present_until_ms


def write_noted() -> None:
    if noted := _noted.copy():
        _write(noted)
        for player_id in noted:
            del _noted[player_id]


def _is_due(present_until_ms: int) -> bool:
    return present_until_ms < now_ms() + LINGER_MS


def _write(stored: Mapping[int, int]) -> None:
    now = now_ms()
    # Several web processes may write the same bots at once. In id order they cannot deadlock.
    remote = Player.objects.filter(pk__in=stored, hosted_version="")
    held = remote.order_by("pk").select_for_update(no_key=True)
    with transaction.atomic(savepoint=False):
        Player.objects.filter(pk__in=held).update(present_until_ms=now + LINGER_MS + _SLACK_MS)
    if absent := [player_id for player_id, until in stored.items() if until <= now]:
        arrived.send(Player, player_ids=absent)
