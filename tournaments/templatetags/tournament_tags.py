"""Tournaments on other apps' pages."""

from typing import Any

from django import template
from django.core.cache import cache
from django.middleware.csrf import get_token
from django.template import Context

from games.models import Game
from games.state import GameState
from players.models import Player
from tournaments.models import Entry, Leg, Stage, Tournament
from tournaments.queries.events import events_of
from tournaments.queries.matches import next_matches
from tournaments.queries.standings import standings
from tournaments.views.listing import revision_for, with_field_sizes

register = template.Library()

_ON_HOME = 5
_ON_PROFILE = 10
_PLACES_SECONDS = 7 * 86_400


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
    rows = [(entry, _places(entry.tournament)) for entry in entries[:_ON_PROFILE]]
    return {
        "entries": [(entry, places.get(entry.pk), len(places)) for entry, places in rows],
        "more": len(entries) > _ON_PROFILE,
        "player": player,
    }


def _places(event: Tournament) -> dict[int, int]:
    """Final places by entry. A correction or a disqualification brings a new revision."""
    if event.status != Tournament.Status.FINISHED:
        return {}
    key = f"places:{event.pk}:{event.revision}"
    places: dict[int, int] | None = cache.get(key)
    if places is None:
        # A duel has a verdict instead, and a ladder's order moves on with the ratings.
        table = [] if event.stage().is_open_ended else standings(event)
        ranked = (row for row in table if row.entry.status != Entry.Status.DISQUALIFIED)
        places = {row.entry.pk: row.rank for row in ranked}
        cache.set(key, places, _PLACES_SECONDS)
    return places


@register.inclusion_tag("tournaments/slots/event_link.html", takes_context=True)
def event_link(context: Context, game: Game | GameState) -> dict[str, Any]:
    visible = Tournament.objects.visible_to(context["request"].user)
    event = visible.filter(pk=game.event).first() if game.event else None
    leg = event and Leg.objects.select_related("match__stage").filter(game=game.id).first()
    return {"tournament": event, "leg": leg}
