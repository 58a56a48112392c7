"""Links to download games in the formats that can hold them, and an imported game's event."""

from typing import Any

from django import template
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from games import rules
from games.models import Game, Variant
from games.models.imported import ImportedGame
from games.records.formats import WRITERS
from games.storage.state import GameState

register = template.Library()


@register.inclusion_tag("games/download_links.html")
def game_downloads(game: GameState) -> dict[str, Any]:
    """A format without moves is not offered, as results are of use only in bulk."""
    if game.status == Game.Status.PLAYING or not game.moves:
        return {}
    links = [
        (writer.title, reverse("game-record", args=[game.id, suffix]))
        for suffix, writer in WRITERS.items()
        if writer.holds(game.variant) and not writer.results_only
    ]
    return {"lead": _("Download this game:"), "links": links}


@register.inclusion_tag("games/download_links.html")
def event_downloads(event_id: str, variant: Variant) -> dict[str, Any]:
    return {"lead": _("Download the games:"), "links": _exports(variant.rules, tournament=event_id)}


@register.inclusion_tag("games/imported_from.html")
def imported_from(game: GameState) -> dict[str, Any]:
    if game.source != Game.Source.IMPORTED:
        return {}
    row = ImportedGame.objects.select_related("event").filter(pk=game.id).first()
    links = row and row.event_id and _exports(game.variant, imported_event=row.event_id)
    return {"imported": row, "lead": _("Download this event:"), "links": links}


def _exports(variant: rules.Variant, **query: Any) -> list[tuple[str, str]]:
    return [
        (writer.title, f"{reverse('games-export', args=[suffix])}?{urlencode(query)}")
        for suffix, writer in WRITERS.items()
        if writer.holds(variant)
    ]
