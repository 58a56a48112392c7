"""What the pages of events and of series share about categories and prizes."""

from typing import Any

from django.http import HttpRequest

from tournaments.models import Series, Tournament
from tournaments.queries.season.categories import JUNIOR, USUAL_PRIZES, Categories, Category
from tournaments.views.frame import number_in


def about_cut(categories: Categories[Any], category: Category | None) -> dict[str, Any]:
    return {
        "category": category and categories.spelled(category),
        "withheld": categories.withheld and category not in (None, JUNIOR),
        "has_juniors": JUNIOR in categories.members,
    }


def prize_list(request: HttpRequest, owner: Tournament | Series, rows: list[Any]) -> dict[str, Any]:
    categories = Categories(owner, rows, request.user)
    places = number_in(request.GET, "places") or USUAL_PRIZES
    prizes = categories.prizes(places)
    return {
        "prizes": prizes,
        "places": places,
        "withheld": categories.withheld and any(p.category not in (None, JUNIOR) for p in prizes),
    }
