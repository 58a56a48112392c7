from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from ratings.filters import PageFilter, RatingFilter
from ratings.models.ledger import PROVISIONAL_GAMES
from ratings.queries.leaderboard import busiest_variant, leaders, ranked
from ratings.queries.variants import variants_by_games
from ratings.views.links import page_links

ROWS_PER_PAGE = 50


def leaderboard(request: HttpRequest) -> HttpResponse:
    wanted, page = RatingFilter.read(request.GET), PageFilter.read(request.GET)["page"]
    variants = variants_by_games()
    variant = wanted.get("variant") or busiest_variant() or variants[0]
    kind = wanted.get("kind", "")
    rows = ranked(leaders(variant, kind), (page - 1) * ROWS_PER_PAGE, ROWS_PER_PAGE + 1)
    kinds = {"": "Humans and bots", "human": "Humans", "bot": "Bots"}
    if kind == "imported" or leaders(variant, "imported").exists():
        kinds["imported"] = "Imported"
    context = {
        "variants": variants,
        "variant": variant,
        "kinds": kinds,
        "kind": kind,
        "rows": rows[:ROWS_PER_PAGE],
        "provisional_games": PROVISIONAL_GAMES,
        **page_links(request, page, more=len(rows) > ROWS_PER_PAGE),
    }
    return render(request, "ratings/leaderboard.html", context)


urlpatterns = [path("leaderboard/", leaderboard, name="leaderboard")]
