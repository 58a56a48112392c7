from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from ratings.filters import RatingFilter, page_of
from ratings.models.ledger import PROVISIONAL_GAMES
from ratings.queries.leaderboard import Leaderboard, busiest_variant
from ratings.queries.variants import variants_by_games

ROWS_PER_PAGE = 50


def leaderboard(request: HttpRequest) -> HttpResponse:
    wanted = RatingFilter.read(request.GET)
    variants = variants_by_games()
    variant = wanted.get("variant") or busiest_variant() or variants[0]
    kind = wanted.get("kind", "")
    kinds = {"": _("Humans and bots"), "human": _("Humans"), "bot": _("Bots")}
    if kind == "imported" or Leaderboard(variant, "imported")[:1]:
        kinds["imported"] = pgettext("players", "Imported")
    context = {
        "variants": variants,
        "variant": variant,
        "kinds": kinds,
        "kind": kind,
        "provisional_games": PROVISIONAL_GAMES,
        **page_of(Leaderboard(variant, kind), request.GET, ROWS_PER_PAGE),
    }
    return render(request, "ratings/leaderboard.html", context)


urlpatterns = [path("leaderboard/", leaderboard, name="leaderboard")]
