"""Tournaments on other apps' pages."""

from typing import Any

from django import template
from django.middleware.csrf import get_token
from django.template import Context

from games.models import Game
from games.state import GameState
from players.models import Player
from tournaments.models import Leg, Stage, Tournament
from tournaments.queries.events import events_of
from tournaments.queries.matches import next_matches
from tournaments.views.listing import revision_for, with_field_sizes

register = template.Library()

_ON_HOME = 5
_ON_PROFILE = 10


@register.inclusion_tag("tournaments/slots/next_matches.html", takes_context=True)
def my_next_matches(context: Context, watching: str = "") -> dict[str, Any]:
    """`watching` is a game that has ended, though its match may not have heard yet."""
    request = context["request"]
    revision = revision_for(request.user) if request.user.is_authenticated else ""
    rows = next_matches(request.user) if revision else []
    return {
        "request": request,
        "csrf_token": get_token(request) if rows else "",
        "revision": revision,
        "watching": watching,
        "next_rows": [row for row in rows if row.live_game != watching],
    }


@register.inclusion_tag("tournaments/slots/running.html", takes_context=True)
def running_events(context: Context) -> dict[str, Any]:
    visible = Tournament.objects.visible_to(context["request"].user)
    current = visible.filter(status__in=[Tournament.Status.OPEN, *Tournament.LIVE])
    # A duel is its owner's experiment, and there may be many.
    shown = current.exclude(stages__format=Stage.Format.DUEL).order_by("-status", "-created_at")
    return {"events": with_field_sizes(shown[:_ON_HOME])}


@register.inclusion_tag("tournaments/slots/player.html", takes_context=True)
def player_events(context: Context, player: Player) -> dict[str, Any]:
    entries = list(events_of(player, context["request"].user)[: _ON_PROFILE + 1])
    return {"entries": entries[:_ON_PROFILE], "more": len(entries) > _ON_PROFILE, "player": player}


@register.inclusion_tag("tournaments/slots/event_link.html", takes_context=True)
def event_link(context: Context, game: Game | GameState) -> dict[str, Any]:
    visible = Tournament.objects.visible_to(context["request"].user)
    event = visible.filter(pk=game.event).first() if game.event else None
    leg = event and Leg.objects.select_related("match__stage").filter(game=game.id).first()
    return {"tournament": event, "leg": leg}
