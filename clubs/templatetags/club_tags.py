"""Clubs on other apps' pages."""

from typing import Any

from django import template

from players.models import Player

register = template.Library()


@register.inclusion_tag("clubs/slots/player.html")
def player_clubs(player: Player) -> dict[str, Any]:
    """The page that uses this has checked that the viewer may see the player."""
    return {"memberships": player.memberships.select_related("club").order_by("club__name")}
