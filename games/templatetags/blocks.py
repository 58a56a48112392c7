"""Blocking, on other apps' pages."""

from typing import Any

from django import template
from django.template import Context

from players.models import Player

register = template.Library()


@register.inclusion_tag("games/block_button.html", takes_context=True)
def block_button(context: Context, player: Player) -> dict[str, Any]:
    me = context["request"].user
    if not me.is_authenticated or player.person_id == me.pk or player.kind == Player.Kind.HOUSE:
        return {}
    return {"player": player, "blocked": me.blocks.filter(blocked=player).exists()}
