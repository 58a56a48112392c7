"""Tournaments on other apps' pages."""

from typing import Any

from django import template
from django.core.cache import cache
from django.template import Context

from games.models import Game
from games.storage.state import GameState
from players.models import Player
from tournaments.formats.registry import keys_with
from tournaments.models import MatchGame, Stage, Tournament
from tournaments.models.entry import namesakes_in
from tournaments.queries.events import events_of
from tournaments.queries.matches import MatchRow, match_rows, next_matches
from tournaments.queries.standings import Place, final_places
from tournaments.templatetags.tournament_display import format_banner
from tournaments.views import match_wording
from tournaments.views.frame import STALE_SECONDS
from tournaments.views.listing import with_field_sizes

register = template.Library()

_ON_HOME = 5
_ON_PROFILE = 10
_PLACES_SECONDS = 7 * 86_400


@register.simple_tag(takes_context=True)
def my_next_matches(context: Context) -> list[MatchRow]:
    me = context["request"].user
    rows = next_matches(me) if me.is_authenticated else []
    namesakes = namesakes_in(*{row.match.tournament_id for row in rows})
    for row in rows:
        for entry in filter(None, row.entries):
            entry.namesakes = namesakes
    return rows


@register.inclusion_tag("tournaments/slots/running.html", takes_context=True)
def running_events(context: Context) -> dict[str, Any]:
    visible = Tournament.objects.visible_to(context["request"].user)
    current = visible.filter(status__in=[Tournament.Status.OPEN, *Tournament.LIVE])
    # A comparison is its owner's experiment, and there may be many.
    shown = current.exclude(stages__format__in=keys_with("is_comparison")).order_by(
        "-status", "-created_at"
    )
    return {"events": with_field_sizes(shown[:_ON_HOME])}


@register.inclusion_tag("tournaments/slots/player.html", takes_context=True)
def player_events(context: Context, player: Player) -> dict[str, Any]:
    found = events_of(player, context["request"].user).prefetch_related("tournament__stages")
    entries = list(found[: _ON_PROFILE + 1])
    shown = entries[:_ON_PROFILE]
    return {
        "entries": [(entry, _places(entry.tournament).get(entry.pk)) for entry in shown],
        "more": len(entries) > _ON_PROFILE,
        "player": player,
    }


def _places(event: Tournament) -> dict[int, Place]:
    """Final places by entry. A correction or a disqualification brings a new revision."""
    if event.status != Tournament.Status.FINISHED:
        return {}
    key = f"final-places:{event.pk}:{event.revision}"
    places: dict[int, Place] | None = cache.get(key)
    if places is None:
        places = final_places(event)
        # Ratings are worked out after the games, and bring no new revision.
        by_rating = event.stage().rules.ranks_by_rating
        cache.set(key, places, STALE_SECONDS if by_rating else _PLACES_SECONDS)
    return places


@register.simple_tag(takes_context=True)
def event_banner(context: template.RequestContext, game: Game | GameState) -> str:
    stages = Stage.objects.filter(
        tournament=game.event,
        tournament__in=Tournament.objects.visible_to(context.request.user).filter(pk=game.event),
        format__in=keys_with("banner"),
    )
    stage = stages.select_related("tournament__variant").first()
    return format_banner(context, stage.tournament, stage) if stage else ""


@register.inclusion_tag("tournaments/slots/event_link.html", takes_context=True)
def event_link(context: Context, game: Game | GameState) -> dict[str, Any]:
    visible = Tournament.objects.visible_to(context["request"].user)
    event = visible.filter(pk=game.event).first() if game.event else None
    match_game = (
        event and MatchGame.objects.select_related("match__stage").filter(game=game.id).first()
    )
    if not match_game:
        return {"tournament": event}
    [row] = match_rows([match_game.match])
    me = context["request"].user
    mine = [entry for entry in row.entries if entry and entry.player_id == me.pk]
    return {
        "tournament": event,
        "row": row,
        "game_title": match_wording.game_title(row.match, match_game.number),
        "sentences": match_wording.state_of(row),
        "next_game": row.live_game if row.live_game != game.id else None,
        "entry": mine[0] if mine else None,
    }
