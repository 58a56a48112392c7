"""Challenges, for the frame around every page."""

from django import template

from games import lobby
from games.state import Actor
from players.models import Player

register = template.Library()


@register.filter
def challenges_waiting(player: Player) -> int:
    return lobby.involving(Actor(player.pk), joined=False).count()
