"""The opening explorer's page. It works by links alone, and its script only saves the reloads."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import path, reverse
from django.utils.translation import gettext as _

from games.models import Variant
from games.queries import wording
from games.queries.visitors import game_for
from players.pages import fresh_page
from study.canonical import DEPTH
from study.models.explorer import Source
from study.queries.explorer import walking
from study.queries.explorer.exploration import (
    SOURCES,
    Continuation,
    Example,
    Exploration,
    explore,
    read_sources,
)
from study.queries.positions import Position, position_at
from web.forms import refusal_as_json
from web.refusals import Refusal

ROWS = 12  # until all are asked for
MARKS = 6


class Row(NamedTuple):
    move: Continuation
    share: float
    query: str


@fresh_page
def page(request: HttpRequest) -> HttpResponse:
    context = _context(request) | {"variants": Variant.objects.all()}
    return render(request, "study/explorer/page.html", context)


@fresh_page
def panel(request: HttpRequest) -> HttpResponse:
    """All that changes on the page, for its script."""
    try:
        context = _context(request)
    except Refusal as refusal:
        return refusal_as_json(refusal)
    html = render_to_string("study/explorer/panel.html", context)
    return JsonResponse(
        {"position": context["position"].as_json(), "html": html} | context["setup"]
    )


@fresh_page
def from_game(request: HttpRequest, id: str) -> HttpResponse:
    game = game_for(request, id)
    if game.playing:
        raise Refusal(409, "still_playing", _("A game's opening can be explored once it is over."))
    return redirect(f"{reverse('explorer')}?{walking.last_shared(game).query}")


def _context(request: HttpRequest) -> dict[str, Any]:
    sources = read_sources(",".join(request.GET.getlist("sources")))
    position = position_at(request.GET)
    if stone := request.GET.get("stone"):
        position = walking.with_stone(position, stone)
    query, back = _query(position, sources), walking.back_from(position)
    context = {
        "position": position,
        "query": query,
        "back": back and _query(back, sources),
        "start": back and _query(position_at({"variant": position.variant.slug}), sources),
        "setup": {"query": query, "marks": []},
        "depth": DEPTH,
    }
    counts: dict[Source, int] = {}
    try:
        found = explore(request.user, position, sources)
    except Refusal as refusal:
        context["withheld"] = refusal.detail
    else:
        counts = found.games_by_source
        context |= _figures(found, query, everything="all" in request.GET)
    context["sources"] = [
        {"name": name, "label": each.label, "chosen": each in sources, "games": counts.get(each)}
        for name, each in SOURCES.items()
    ]
    return context


def _figures(found: Exploration, query: str, everything: bool) -> dict[str, Any]:
    rows = [
        Row(move, move.score.games / found.score.games, _query_after(query, move))
        for move in found.continuations[: None if everything else ROWS]
    ]
    marks = [
        [*row.move.cells[0], max(1, round(100 * row.share)), row is rows[0]]
        for row in rows[:MARKS]
        if row.move.cells
    ]
    return {
        "found": found,
        "side": found.position.side_names[found.seat],
        "rows": rows,
        "examples": list(map(_described, found.examples)),
        "moves_made": len(found.position.game.move_list),
        "setup": {"query": query, "marks": marks},
    }


def _query(position: Position, sources: Collection[Source]) -> str:
    names = [name for name, source in SOURCES.items() if source in sources]
    return position.query + (f"&sources={','.join(names)}" if len(names) < len(SOURCES) else "")


def _query_after(query: str, move: Continuation) -> str:
    return f"{query}&{'stone' if move.cells else 'choice'}={move.names[0]}"


def _described(example: Example) -> dict[str, Any]:
    game = example.game
    return {
        "id": game.id,
        "players": [wording.label(game, seat) for seat in range(len(game.seats))],
        "result": wording.summary(game),
        "played_at": example.played_at,
    }


urlpatterns = [
    path("study/explorer/", page, name="explorer"),
    path("study/explorer/panel/", panel, name="explorer-panel"),
    path("study/explorer/games/<str:id>/", from_game, name="explorer-game"),
]
