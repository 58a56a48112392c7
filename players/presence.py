"""A bot is present while it polls for turns or plays, and for a minute after."""

from django.dispatch import Signal

from players.models import Player
from players.time import now_ms

LINGER_MS = 60_000
# Presence is written this far ahead, so a busy bot costs one write in that time.
_SLACK_MS = 5_000

arrived = Signal()  # player_id; sent when an absent player becomes present


def is_present(player: Player) -> bool:
    return player.kind == Player.Kind.HOUSE or player.present_until_ms > now_ms()


def touch(player_id: int, present_until_ms: int) -> None:
    """Note a sign of life from a player whose stored presence is `present_until_ms`."""
    now = now_ms()
    if present_until_ms >= now + LINGER_MS:
        return
    Player.objects.filter(pk=player_id).update(present_until_ms=now + LINGER_MS + _SLACK_MS)
    if present_until_ms <= now:
        arrived.send(Player, player_id=player_id)
