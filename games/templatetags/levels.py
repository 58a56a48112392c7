"""A house player's level, on other apps' pages."""

from typing import Any

from django import template

from games.house import LEVELS
from players.models import Player

register = template.Library()


@register.inclusion_tag("games/house_level.html")
def house_level(player: Player) -> dict[str, Any]:
    return {"level": LEVELS.get(player.name), "levels": len(LEVELS)}
